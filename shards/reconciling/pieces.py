"""Laying a source's new passages over its old ones, sentence by sentence. Nothing is written."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from prose.alignment import Kinship, align
from prose.sameness import cut_hash
from prose.splicing import Span, bare_spans, line_start
from shards.models import Shard, Status
from shards.store import NewShard

# Sentences may share a passage only if this gives the same for their old shards. None is new text.
Fate = Callable[[Shard | None], Hashable]


@dataclass
class Piece:
    """A new passage, or the part of one whose sentences share a fate."""

    draft: NewShard
    origin: Shard | None = None  # the old shard that most of it was
    is_untouched: bool = False
    news: list[str] = field(default_factory=list)  # its sentences that are new or reworded


@dataclass(eq=False)
class _Sentence:
    text: str
    span: Span = (0, 0)
    origin: Shard | None = None
    is_news: bool = True


def written_text(shard: Shard) -> str:
    """What the source says, which is not the shard's text once the GM has edited a file's."""
    return shard.content.as_arrived or shard.text


def has_own_edit(shard: Shard) -> bool:
    """Of an edit made before `as_arrived` was kept, only the hash tells."""
    return bool(shard.content.as_arrived) or cut_hash(shard.text) != shard.content.cut_hash


def stays_whole(shard: Shard) -> bool:
    """Other texts are kept in step with this one, so it is neither split nor joined."""
    content = shard.content
    is_pending = content.replaces_id and shard.status != Status.APPROVED
    return bool(shard.lineage or content.as_arrived or is_pending)


def pieces_of(
    old: Sequence[Shard], drafts: Sequence[NewShard], fate: Fate, *, typed: bool
) -> list[Piece]:
    """In reading order. What the GM has `typed` does not join a rejected passage."""
    twins = _untouched(old, drafts)
    sentences = {at: _sentences(draft.text) for at, draft in enumerate(drafts) if at not in twins}
    for secret in (False, True):
        theirs = [(at, draft) for at, draft in enumerate(drafts) if draft.secret == secret]
        _trace([it for it in old if it.secret == secret], theirs, twins, sentences, typed)
    pieces = []
    for at, draft in enumerate(drafts):
        if at in twins:
            pieces.append(Piece(draft, twins[at], is_untouched=True))
        else:
            _spread(draft.text, sentences[at], typed)
            pieces += _split(draft, sentences[at], fate)
    pieces = _gathered(pieces)
    for position, piece in enumerate(pieces):
        piece.draft.position = position
    return pieces


def _sentences(text: str) -> list[_Sentence]:
    return [_Sentence(text[a:b], (a, b)) for a, b in bare_spans(text) or [(0, len(text))]]


def _untouched(old: Sequence[Shard], drafts: Sequence[NewShard]) -> dict[int, Shard]:
    by_text: dict[tuple[str, bool], deque[Shard]] = defaultdict(deque)
    for shard in old:
        by_text[shard.content.cut_hash, shard.secret].append(shard)
    twins = {}
    for at, draft in enumerate(drafts):
        if same := by_text[draft.cut_hash, draft.secret]:
            twins[at] = same.popleft()
    return twins


def _trace(
    old: Sequence[Shard],
    drafts: Sequence[tuple[int, NewShard]],
    twins: dict[int, Shard],
    sentences: dict[int, list[_Sentence]],
    typed: bool,
) -> None:
    """Give each sentence its origin. An untouched passage stands in both lists as a landmark."""
    landmarks = {shard.pk: [_Sentence(f"_{shard.pk}_")] for shard in twins.values()}
    were = [
        (shard, sentence)
        for shard in old
        for sentence in landmarks.get(shard.pk) or _sentences(written_text(shard))
    ]
    are = [
        (draft, sentence)
        for at, draft in drafts
        for sentence in (landmarks[twins[at].pk] if at in twins else sentences[at])
    ]
    kins = align([it.text for _, it in were], [it.text for _, it in are])
    is_same_text = typed or any(kin.kinship != Kinship.IN_ITS_PLACE for kin in kins.values())
    for at, kin in kins.items():
        (shard, was), (draft, sentence) = were[kin.old], are[at]
        if kin.kinship == Kinship.IN_ITS_PLACE and not (
            shard.content.headings == [*draft.headings] and (is_same_text or draft.headings)
        ):
            continue
        sentence.is_news = sentence.text != was.text
        if not (typed and _is_rejected(shard) and kin.kinship != Kinship.SAME):
            sentence.origin = shard


def _is_rejected(shard: Shard | None) -> bool:
    return shard is not None and shard.status == Status.REJECTED


def _spread(text: str, sentences: list[_Sentence], typed: bool) -> None:
    """A new sentence goes with its paragraph. A new paragraph does not, so nobody is told it."""
    for order in (sentences, sentences[::-1]):
        for neighbour, sentence in pairwise(order):
            first, second = sorted((neighbour.span, sentence.span))
            is_close = "\n\n" not in text[first[1] : second[0]]
            if not sentence.origin and is_close and not (typed and _is_rejected(neighbour.origin)):
                sentence.origin = neighbour.origin
    if not typed:
        # A file's paragraph in the middle of a passage is reviewed as a change to that passage.
        last: dict[int, int] = {}
        for at, sentence in enumerate(sentences):
            if origin := sentence.origin:
                for between in sentences[last.get(origin.pk, at) : at]:
                    between.origin = between.origin or origin
                last[origin.pk] = at


def _split(draft: NewShard, sentences: list[_Sentence], fate: Fate) -> list[Piece]:
    runs = [list(run) for _, run in groupby(sentences, lambda sentence: fate(sentence.origin))]
    cuts = [
        max(line_start(draft.text, below[0].span[0]), above[-1].span[1])
        for above, below in pairwise(runs)
    ]
    pieces = []
    for run, start, end in zip(runs, [0, *cuts], [*cuts, None], strict=True):
        shares = Counter(sentence.origin for sentence in run if sentence.origin)
        text = draft.text[start:end].strip() if cuts else draft.text
        news = [sentence.text for sentence in run if sentence.is_news]
        origin = shares.most_common(1)[0][0] if shares else None
        pieces.append(Piece(replace(draft, text=text), origin, news=news))
    return pieces


def _gathered(pieces: list[Piece]) -> list[Piece]:
    firsts: dict[int, Piece] = {}
    kept = []
    for piece in pieces:
        is_whole = piece.origin is not None and stays_whole(piece.origin)
        first = firsts.setdefault(piece.origin.pk, piece) if piece.origin and is_whole else piece
        if first is piece:
            kept.append(piece)
        else:
            first.draft.text += f"\n\n{piece.draft.text}"
            first.news += piece.news
    return kept
