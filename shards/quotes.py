"""Keeping each fact on its quote while the passages change."""

from collections.abc import Mapping, Sequence

from campaigns.models import Campaign
from prose.alignment import Kinship, align
from prose.quotes import holds_quote
from prose.splicing import bare_sentences
from shards import signals
from shards.evidence import Rewording, names_used_by, users_of_names
from shards.models import Evidence, Flag, Shard, ShardText
from shards.placements import conceal_shards
from shards.store import set_flag


def follow_quotes(
    campaign: Campaign,
    changed_ids: list[int],
    now: Sequence[ShardText],
    former_texts: Mapping[int, str] | None = None,
) -> None:
    """After passages were reworded or cut anew, find each quote among `now`, or flag its fact.

    With the passages' `former_texts`, a reworded quote becomes the words that now stand for it.
    """
    rows = Evidence.unfiltered.filter(passage__any=changed_ids).exclude(quote="")
    if not (resting := list(rows.select_related("passage", "shard__content"))):
        return
    successors = _successors(list((former_texts or {}).values()), [it.text for it in now])
    reworded = {old: new for old, (new, is_alike) in successors.items() if is_alike}
    written_over = {old: new for old, (new, _) in successors.items()}
    lost, hushed, rewordings = [], [], []
    for evidence in resting:
        same_first = sorted(now, key=lambda content: content.pk != evidence.passage_id)
        old = new = evidence.quote
        if (holder := _holder(same_first, old)) is None:
            old, new = _requoted(evidence.quote, reworded)
            holder = _holder(same_first, new)
        if holder is None:
            # Other words in its place are no quote for the fact, but they may correct it.
            old, new = _requoted(evidence.quote, written_over)
            if new != old and (holder := _holder(same_first, new)):
                rewordings.append(Rewording(evidence.shard_id, holder.pk, old, new))
            evidence.quote = ""
            lost.append(evidence.shard_id)
        else:
            was_open = evidence.passage and not evidence.passage.secret
            if holder.shard.secret and was_open and _repeats(evidence.shard, old):
                hushed.append(evidence.shard_id)
            evidence.passage_id, evidence.quote = holder.pk, new
            if new != old:
                rewordings.append(Rewording(evidence.shard_id, holder.pk, old, new))
        evidence.save(update_fields=["passage", "quote"])
    if lost:
        set_flag(campaign, lost, Flag.QUOTE_GONE)
    if hushed:
        conceal_shards(campaign, set(hushed) - names_used_by(list(users_of_names(hushed))))
    if rewordings:
        signals.quotes_reworded.send(Shard, campaign=campaign, rewordings=rewordings)


def forget_quotes(campaign: Campaign, passage_ids: list[int]) -> None:
    follow_quotes(campaign, passage_ids, [])


def _holder(contents: Sequence[ShardText], quote: str) -> ShardText | None:
    return next((content for content in contents if holds_quote(content.text, quote)), None)


def _successors(former: Sequence[str], now: Sequence[str]) -> dict[str, tuple[str, bool]]:
    """Each sentence that changed, what it became, and whether the two are alike."""
    old, new = ([it for text in texts for it in bare_sentences(text)] for texts in (former, now))
    return {
        old[kin.old]: (new[at], kin.kinship != Kinship.IN_ITS_PLACE)
        for at, kin in (align(old, new) if old else {}).items()
        if old[kin.old] != new[at]
    }


def _requoted(quote: str, reworded: Mapping[str, str]) -> tuple[str, str]:
    """The quote before and after. One that was a part of a sentence grows to the whole of it."""
    if whole := next((old for old in reworded if holds_quote(old, quote)), None):
        return whole, reworded[whole]
    requoted = quote
    for part in bare_sentences(quote):
        if old := next((old for old in reworded if holds_quote(old, part)), None):
            requoted = requoted.replace(part, reworded[old], 1)
    return quote, requoted


def _repeats(fact: Shard, quote: str) -> bool:
    """Whether a fact would go on telling words that the GM has just made secret."""
    kin = align(bare_sentences(quote), bare_sentences(fact.text)).values()
    return holds_quote(fact.text, quote) or any(it.kinship != Kinship.IN_ITS_PLACE for it in kin)
