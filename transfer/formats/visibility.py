"""What a note's properties say about who may read it."""

from collections.abc import Mapping, Sequence

from shards.readers.labels import is_secret_label, marks_a_draft
from transfer.formats.bundle import Visibility
from transfer.formats.vocabulary import PROPERTIES, fold, look_up, words

YES = words("true, yes, y, on, 1, x, oui, ja, sí, wahr, vrai, да")
NO = words("false, no, n, off, 0, non, nein, falsch, faux, нет")
EVERYONE = words("public, player, players, party, all, everyone")
GIVEAWAYS = words("true identity, real identity, secret identity, true name, real name, twist")


def is_secret_field(label: str) -> bool:
    """Also true of a property nested under a secret one, such as `gm.motive`."""
    return any(is_secret_label(part) or fold(part) in GIVEAWAYS for part in label.split("."))


def answer(value: str) -> bool | None:
    word = fold(value)
    return True if word in YES else False if word in NO else None


def marked_visibility(properties: Mapping[str, Sequence[str]]) -> Visibility | None:
    """Where marks disagree, secret wins."""
    marks: set[Visibility] = set()
    for label, values in properties.items():
        meaning = look_up(PROPERTIES, label)
        for value in values:
            if meaning == "publish" and answer(value) is not None:
                marks.add("public" if answer(value) else "secret")
            elif meaning == "visibility" and fold(value) in EVERYONE:
                marks.add("public")
            says_secret = meaning in ("visibility", "kind") and is_secret_label(value)
            if (
                says_secret
                or marks_a_draft(label, value)
                or (is_secret_label(label) and answer(value))
            ):
                marks.add("secret")
    return "secret" if "secret" in marks else "public" if marks else None
