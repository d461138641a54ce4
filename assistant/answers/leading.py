"""The answer that a reranker allows: the best few words of canon first, or that it has none."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.answers.answer import Answer, Card, Citation, Part, Shown, without_marks
from assistant.answers.cards import card_of, entity_named
from assistant.answers.filler import is_bare_label, is_filler
from assistant.answers.question import ASKING
from assistant.answers.retrieval import Retrieved, as_passages
from assistant.search.excerpts import Excerpt
from assistant.search.matching import Asked
from campaigns.models import Standing
from knowledge.models import FactKind
from prose.stems import stems

MOST_QUOTES, CONSIDERED = 3, 12
# Canon answers if one of the best excerpts reaches this. Its logit gains for having the detail that
# is asked for, and loses if the question has a name, since a name alone pleases the reranker.
ENOUGH, DETAIL_BONUS, NAME_COST = -2.5, 3, 4
# For "Odo's dad" in other words, the reranker must be sure: "son of" scores fairly for a wife too.
OTHER_WORDS_COST = 3
# Once canon has answered, a little less will do for the other quotes.
WORTH_QUOTING = ENOUGH - 1
# From here up, silence still shows the closest words.
CLOSE = ENOUGH - 1.5
MOST_RELATIONSHIPS = 8
# How far below the first another logit may be, and the share of its words that must be new.
RUNNER_UP, NEW_WORDS = 6, 0.35
# The heading is left out of the text of a quote that is longer than this with it.
FIRST_LINE = 280


def leading_answer(retrieved: Retrieved, asked: Asked) -> Answer:
    tie = retrieved.tie
    read = [
        it for it in retrieved.excerpts if not (is_filler(it) or (tie and tie.is_mistaken_in(it)))
    ]
    fitting = [it for it in read[:CONSIDERED] if not asked.is_about_someone_else(it)]
    best = _telling([it for it in fitting if not _is_another_row(it, fitting[0], asked)])
    is_answered = not asked.names_a_stranger and any(_strength(it, asked) >= ENOUGH for it in best)
    if retrieved.card:
        return card_answer(retrieved, retrieved.card, best if is_answered else [])
    quoted = [it for it in best if is_answered and _strength(it, asked) >= WORTH_QUOTING]
    if tie and not (quoted and asked.detail_in(quoted[0]) == 1):
        quoted = _distinct([*filter(tie.is_told_in, read), *quoted])
    if retrieved.relationships:
        return _relationships(retrieved, [it for it in quoted if not it.fact])
    if quoted:
        answer = Answer()
        _quote(answer, retrieved, quoted)
        return answer
    answer = _silence(retrieved, asked)
    # One relative is never nearly another, and a stranger is near nobody.
    if not (asked.names_a_stranger or (tie and tie.is_role)):
        _quote(answer, retrieved, [it for it in best if _strength(it, asked) >= CLOSE][:1])
        answer.parts[1:] = [replace(part, kind="closest") for part in answer.parts[1:]]
    return answer


def _relationships(retrieved: Retrieved, prose: Sequence[Excerpt]) -> Answer:
    """Prose follows them, since it may say more: which of a family owns the inn."""
    answer, found = Answer(), retrieved.relationships
    _quote(answer, retrieved, found[:MOST_RELATIONSHIPS])
    if (more := len(found) - MOST_RELATIONSHIPS) > 0 and retrieved.tie:
        text = without_marks(f"And {more} more, on the page of {retrieved.tie.known}.")
        answer.parts.append(Part("remark", text))
    _quote(answer, retrieved, prose[: max(0, MOST_QUOTES - len(found))])
    return answer


def _strength(excerpt: Excerpt, asked: Asked) -> float:
    detail = asked.detail_in(excerpt)
    cost = NAME_COST * bool(asked.names) + OTHER_WORDS_COST * (asked.is_possessive and not detail)
    return excerpt.score + DETAIL_BONUS * detail - cost


def card_answer(retrieved: Retrieved, card: Card, others: Sequence[Excerpt]) -> Answer:
    """Who they are, then how they stand, then what else canon says of them."""
    answer, opening = Answer(card=card), retrieved.introduction
    others = [it for it in others if not _is_on_the_card(it, card)]
    quoted = _distinct([opening, *others] if opening else others)
    _quote(answer, retrieved, quoted[:1], on=card.name)
    if not quoted:
        answer.parts.append(Part("remark", f"Canon does not describe {card.name} yet."))
    if card.details or card.aliases:
        answer.parts.append(Part("details", without_marks(card.summary)))
    _quote(answer, retrieved, quoted[1:], on=card.name)
    return answer


def _is_on_the_card(excerpt: Excerpt, card: Card) -> bool:
    is_detail = excerpt.fact and excerpt.fact.kind in (FactKind.STATUS, FactKind.RELATIONSHIP)
    return bool(is_detail) and stems(excerpt.window.words) <= stems(
        f"{card.summary} located location"
    )


def _is_another_row(excerpt: Excerpt, first: Excerpt, asked: Asked) -> bool:
    """A table's other rows share its heads, and so look like answers too."""
    return bool(excerpt.window.cells) and asked.held_by(excerpt) < asked.held_by(first)


def _telling(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """A plan does not open the answer if what happened is nearly as good a one."""
    if not excerpts:
        return []
    first = excerpts[0]
    near = _distinct([it for it in excerpts if it.score >= first.score - RUNNER_UP])
    outcomes = (it for it in near if it.shard.standing == Standing.HAPPENED)
    if first.shard.standing == Standing.PLANNED and (outcome := next(outcomes, None)):
        near.sort(key=lambda it: it is not outcome or it.score < first.score - RUNNER_UP / 3)
    return sorted(near, key=_has_ended)


def _has_ended(excerpt: Excerpt) -> bool:
    return bool(excerpt.fact and excerpt.fact.ended)


def _distinct(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """The first few, without those that only say again what an earlier one does."""
    kept: list[tuple[Excerpt, set[str]]] = []
    for excerpt in excerpts:
        own = stems(excerpt.window.words)
        least = max(1, int(NEW_WORDS * len(own)))
        if kept and is_bare_label(excerpt):
            continue
        if any(it.window.words in excerpt.window.words for it, _ in kept):
            continue
        if all(len(own - said) >= least and not excerpt.overlaps(it) for it, said in kept):
            kept.append((excerpt, own))
        if len(kept) == MOST_QUOTES:
            break
    return [excerpt for excerpt, _ in kept]


def _quote(
    answer: Answer, retrieved: Retrieved, excerpts: Sequence[Excerpt], *, on: str = ""
) -> None:
    """`on` names the page that the reader has before them already."""
    passages = as_passages([excerpt.shard for excerpt in excerpts], retrieved.viewpoint)
    for excerpt, passage in zip(excerpts, passages, strict=True):
        window = excerpt.window
        under = [excerpt.heading, window.label]
        page = "" if excerpt.page == on else excerpt.page
        if answer.citations and answer.citations[-1].passage == passage:  # which has been named
            page, under = "", [window.label]
        shown = Shown(
            place=_path(page, *under),
            words=window.words,
            telling=retrieved.asked.telling_words(excerpt) if retrieved.asked else [],
            cells=list(window.cells),
            heads=list(window.heads),
        )
        if len(shown.place) + len(window.words) > FIRST_LINE:
            under = [window.label]
        place = _path("" if page in window.words else page, *under)
        plan = "Planned: " if passage.standing == Standing.PLANNED else ""
        heads = f" ({' · '.join(filter(None, window.heads))})" if window.heads else ""
        text = without_marks(f"{plan}{place}{place and ': '}“{window.words}”{heads}")
        answer.parts.append(
            Part("quote", text + answer.cite(Citation(passage, excerpt.quote)), shown)
        )


def _path(*names: str) -> str:
    return " › ".join(filter(None, dict.fromkeys(names)))


def _silence(retrieved: Retrieved, asked: Asked) -> Answer:
    """If the question is about someone whom canon knows, it offers their page."""
    card, naming = _page_asked_about(retrieved, asked)
    lacking = [
        word.typed
        for at, word in enumerate(asked.words)
        if at not in naming and not ASKING.fullmatch(word.typed)
    ]
    if card is None or not lacking:
        return Answer.of_nothing()
    topic = "” or “".join(asked.phrases_of(lacking))
    text = without_marks(f"Nothing about “{topic}”. Here is {card.name}’s page.")
    return Answer([Part("remark", text)], card=card)


def _page_asked_about(retrieved: Retrieved, asked: Asked) -> tuple[Card | None, set[int]]:
    """Its card, and the places of the question's words that name it."""
    viewpoint = retrieved.viewpoint
    for mention in asked.mentions[:1]:
        typed = asked.query[mention.start : mention.end]
        naming = {at for at, word in enumerate(asked.words) if word.typed in typed}
        return card_of(viewpoint, mention.entity)[0], naming
    for excerpt in retrieved.excerpts[:MOST_QUOTES]:
        if not (naming := asked.naming(excerpt)):
            continue
        typed = " ".join(asked.words[at].typed for at in sorted(naming))
        if excerpt.subject and entity_named(viewpoint, typed) == excerpt.subject:
            return card_of(viewpoint, excerpt.subject)[0], naming
        if len(naming) >= len(stems(excerpt.page)):
            return Card(excerpt.page, excerpt.shard.get_absolute_url()), naming
    return None, set()
