"""Where someone was last seen at the table, for those who have no log entry to say so."""

import re
from collections.abc import Iterable, Sequence

from django.db.models.functions import Lower

from assistant.prep.accounts import IS_RECAP, happenings
from assistant.prep.lines import Line, sentences_of
from campaigns.moments import moment_at
from campaigns.sources import written_sources
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Known, directory_of
from prose.stems import stems
from prose.wikilinks import wikilinks
from shards.models import ShardRole

PASSAGES_READ = 300
SHORTEST, LONGEST = 6, 50  # in words
_LIKE_A_NAME = re.compile(r"[^\W\d_][^\d:/]{1,50}")


def strangers_in(gm: Viewpoint, texts: Iterable[str]) -> list[str]:
    """The names that these texts link to, and that have neither an entity nor a note."""
    links = (link for text in texts for link in wikilinks(text))
    # A link with a label is as likely to lead to a page as to a person.
    linked = dict.fromkeys(it.target for it in links if not (it.label or it.section or it.embed))
    directory = directory_of(gm)
    names = [it for it in linked if _LIKE_A_NAME.fullmatch(it) and not directory.named(it)]
    titled = written_sources(gm.campaign).annotate(key=Lower("title"))
    noted = set(titled.filter(key__in=[it.lower() for it in names]).values_list("key", flat=True))
    return [name for name in names if name.lower() not in noted]


def last_sightings(
    gm: Viewpoint, before: int, entities: Sequence[Known], strangers: Sequence[str]
) -> dict[Known | str, Line]:
    """The latest sentence of what happened before this session that names each of them."""
    told = happenings(gm).exclude(IS_RECAP).exclude(role=ShardRole.FACT)
    newest = told.filter(moment__lt=moment_at(before, 0)).order_by(
        "-moment", "-source", "-position"
    )
    directory, found = directory_of(gm), dict[Known | str, Line]()
    patterns = {name: _said_as(name) for name in strangers}
    for shard in newest[:PASSAGES_READ]:
        if len(found) == len(entities) + len(strangers):
            break
        for line in reversed(sentences_of(shard)):
            if SHORTEST <= line.words <= LONGEST:
                said = (mention.entity for mention in directory.mentions(line.text))
                named: list[Known | str] = [known for known in said if known in entities]
                named += [name for name, pattern in patterns.items() if pattern.search(line.text)]
                # One each, or those who travel together would all repeat the same sentence.
                if unseen := [it for it in named if it not in found]:
                    found[unseen[0]] = line
    return found


def _said_as(name: str) -> re.Pattern[str]:
    """In full, by a nickname in quotes, or by its first word."""
    first = name.split()[0]
    forms = [name, *re.findall(r"\s['\"‘“](\w+)['\"’”]", name)]
    forms += [first] if stems(first) else []
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, forms))})\b")
