"""Whether one text is much like another. That is never a reason to drop it unasked.

What is alike is shown beside its neighbour. For what is the same, see `prose.sameness`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from prose.plain import plain_text
from prose.sentences import sentences
from prose.stems import content_stems, stem
from prose.words import is_everyday, is_negation, is_number, is_word, word_set, words_of
from shards.models import Status

NO_SUCH_NEIGHBOUR = "What this was to replace has changed since. Look at it again."
# Twice the stems that two sentences share, over all that they have.
ALIKE = 0.6
ALIKE_LETTERS = 0.75
MOST_SENTENCES = 8
SHARED_STEMS = 0.75
SAME_LETTERS = 90
SHARED_BY_ONE_EVENT = 3
# Deeds that change the story. A page compares texts as it is drawn, too soon to start a parser.
TURNING_POINTS = frozenset(
    map(
        stem,
        word_set(
            "kill slay slew murder assassinate die perish drown execute defeat destroy burn "
            "burnt sink sank attack ambush raid invade besiege stab shoot shot poison wound "
            "knock fight fought duel betray steal stole rob kidnap abduct capture "
            "arrest imprison rescue free save heal cure resurrect curse banish summon escape "
            "flee fled vanish disappear hire recruit join marry swear swore vow promise "
            "reveal confess admit discover learn learnt uncover warn threaten blackmail bribe "
            "accuse give gave sell sold buy bought pay paid deliver receive inherit win won "
            "meet met surrender crown appoint exile beg"
        ),
    )
)
SAME_MEANING = {
    stem(word): stem(group.split()[0])
    for group in (
        "kill slay slew slain murder",
        "steal stole stolen take took taken",
        "die perish dead",
        "buy bought purchase",
        "sell sold",
        "give gave given hand",
        "flee fled escape",
        "find found discover uncover",
        "meet met encounter",
        "hire recruit employ",
        "fear afraid scared terrified",
        "arrive reach came",
        "tell told reveal",
    )
    for word in group.split()
}


@dataclass(frozen=True)
class Neighbour:
    """A sentence of a shard or of a suggestion, which `id` names. `status` is as a shard's."""

    text: str
    status: str
    id: int
    origin: str = ""

    @property
    def is_canon(self) -> bool:
        return self.status == Status.APPROVED

    @property
    def is_replaceable(self) -> bool:
        return self.status != Status.REJECTED

    @property
    def label(self) -> str:
        return "Canon" if self.is_canon else "Waiting" if self.is_replaceable else "Turned down"

    @property
    def in_words(self) -> str:
        if self.is_canon:
            return "something in canon"
        return "another that waits" if self.is_replaceable else "something that you turned down"


def nearest(
    text: str, candidates: Iterable[Neighbour], *, names: Iterable[str] = ()
) -> Neighbour | None:
    """The one most like a sentence of `text`, if any is alike. What can be replaced comes first."""
    names, own = tuple(names), [_plain(it) for it in sentences(text)[:MOST_SENTENCES]]
    scores = {
        candidate: score
        for candidate in candidates
        if (score := max((likeness(it, _plain(candidate.text), names) for it in own), default=0))
    }
    return max(scores, key=lambda it: (it.is_replaceable, scores[it]), default=None)


def likeness(text: str, other: str, names: tuple[str, ...] = ()) -> float:
    """Up to 1, or 0 if they are not alike. Another number, name or "not" leaves them alike."""
    if text.upper() == text.lower():
        score = fuzz.ratio(text, other) / 100
        return score if score >= ALIKE_LETTERS else 0
    given = content_stems(" ".join(names))
    new, old = _gist(text) - given, _gist(other) - given
    # To be about the same people is not enough.
    if not (new & old) - _names_in(text) - _names_in(other):
        return 0
    subject = bool(names)
    score = 2 * (len(new & old) + subject) / (len(new) + len(old) + 2 * subject)
    is_telling = len(new & old) + subject > 1
    return score if score >= ALIKE or (is_telling and retells(text, other, names=names)) else 0


def adds_no_word(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """Whether two readings of one sentence are one, or the first is a part of the second."""
    told = content_stems(f"{earlier} {' '.join(names)}")
    return content_stems(text) <= told and _is_denial(text) == _is_denial(earlier)


def repeats(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """`names` are those of the entity that both texts are about, and so tell nothing apart."""
    given = content_stems(" ".join(names))
    new, old = _gist(text) - given, _gist(earlier) - given
    if not new:
        return bool(old) or text == earlier
    # A new number, name or "not" is news, however alike the rest is.
    told = _telling_words(text) - given - content_stems(earlier)
    if told or _is_denial(text) != _is_denial(earlier):
        return False
    # So is another deed: to bribe the old harbour master is not to kill him.
    if (new - old) & TURNING_POINTS and (old - new) & TURNING_POINTS:
        return False
    if len(new & old) >= SHARED_STEMS * len(new):
        return True
    is_unspaced = text.upper() == text.lower()
    return is_unspaced and fuzz.ratio(text, earlier) >= SAME_LETTERS


def retells(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """Whether two log entries of one session tell the same event, one of them at more length."""
    names = list(names)
    if repeats(text, earlier, names=names):
        return True
    given = content_stems(" ".join(names))
    new, old = _gist(text) - given, _gist(earlier) - given
    if len(old) >= 2 and repeats(earlier, text, names=names):
        return True
    # The same deed done to the same thing, with other details around it.
    told = [_telling_words(it) - given for it in (text, earlier)]
    counts = [content_stems(" ".join(filter(is_number, words_of(it)))) for it in (text, earlier)]
    others = [words - numbers for words, numbers in zip(told, counts, strict=True)]
    is_same_deed = new & old & TURNING_POINTS and len(new & old) >= SHARED_BY_ONE_EVENT
    is_same_cast = all(one <= other or other <= one for one, other in (counts, others))
    return bool(names and is_same_deed and is_same_cast) and _is_denial(text) == _is_denial(earlier)


_plain = lru_cache(maxsize=4096)(plain_text)


@lru_cache(maxsize=4096)
def _gist(text: str) -> frozenset[str]:
    """The stems that carry the meaning, with adverbs left out and plain synonyms made one."""
    words = (word for word in words_of(text) if not _is_adverb(word))
    return frozenset(SAME_MEANING.get(it, it) for it in content_stems(" ".join(words)))


@lru_cache(maxsize=4096)
def _names_in(text: str) -> frozenset[str]:
    words = words_of(text)
    opens_with_name = len(words) > 1 and (words[1][0].isupper() or not is_everyday(words[0]))
    named = [w for i, w in enumerate(words) if w[0].isupper() and (i or opens_with_name)]
    return content_stems(" ".join(named))


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and len(word) > len("ally") and is_word(word[:-2])


def _telling_words(text: str) -> frozenset[str]:
    words = words_of(text)
    telling = [w for i, w in enumerate(words) if is_number(w) or (i and w[0].isupper())]
    return content_stems(" ".join(telling))


def _is_denial(text: str) -> bool:
    return any(map(is_negation, words_of(text)))
