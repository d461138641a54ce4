"""Taking retracted words out of a shard, its versions and its source, and putting them back."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Q

from campaigns.models import Campaign
from campaigns.sources import revisions_of
from knowledge.facts import PROSE, access_fact, edit_fact
from knowledge.models import Change, ChangeStep, FactKind
from prose.merging import merged
from prose.quotes import holds_quote
from prose.sameness import cut_hash, same_words
from prose.splicing import Span, bare_sentences, bare_spans, without_spans
from shards.evidence import move_quotes, quotes_in
from shards.models import Shard, ShardRole, Status
from shards.placements import copy_placements
from shards.reconciling.source_text import still_secret
from shards.review import withdraw
from shards.rewording import Rewriter, is_written_passage
from shards.staging import shards_for_review
from shards.store import add_shards, update_shards
from shards.versions import statement_like

_SHORTENABLE = (*PROSE, FactKind.SECRET, FactKind.PRIVATE_STATE, FactKind.FIELD)


@dataclass(frozen=True)
class Strike:
    shard: Shard
    spans: tuple[Span, ...]

    @property
    def words(self) -> str:
        return " ".join(self.shard.text[start:end] for start, end in self.spans)

    @property
    def remainder(self) -> str:
        text = without_spans(self.shard.text, self.spans).strip()
        return text if bare_spans(text) and _can_be_shortened(self.shard) else ""


def strikes_for(shard: Shard, parts: Sequence[str]) -> list[Strike]:
    """The words go from the shard, and from its other versions wherever those have kept them."""
    strikes = [Strike(shard, _spans_of(shard.text, parts))]
    if _can_be_shortened(shard):
        gone = [sentence for part in parts for sentence in bare_sentences(part)]
        for other in _other_versions(shard):
            spans = bare_spans(other.text)
            same = [it for it in spans if any(same_words(other.text[slice(*it)], s) for s in gone)]
            strikes += [Strike(other, tuple(same))] if same else []
    return strikes


def strike(change: Change, strikes: Sequence[Strike]) -> tuple[list[ChangeStep], Rewriter]:
    """Each step's shard holds the words that go, and is still canon, for the caller to reject."""
    campaign, rewriter, steps = change.campaign, Rewriter(change.campaign, change.user), []
    for each in strikes:
        shard, left = each.shard, each.remainder
        step = ChangeStep(campaign=campaign, change=change, effect=ChangeStep.Effect.RETRACTED)
        if left:
            step.shard = _set_apart(each)
            step.cut_from, step.before, step.after = shard, shard.text, left
            _reword(rewriter, shard, left)
            is_in_source = is_written_passage(shard) and not shard.content.as_arrived
        else:
            step.shard = shard
            if is_in_source := rewriter.edit_source(shard, ""):
                # It is no longer a part of its source, whose next edit would delete it.
                update_shards(campaign, [shard.pk], role=ShardRole.STATEMENT)
        if is_in_source:
            step.source_version = rewriter.source(shard.source_id or 0).version + 1
        steps.append(step)
    return steps, rewriter


def put_back(campaign: Campaign, steps: Sequence[ChangeStep], *, user: User | None) -> None:
    """The steps' shards are canon again. They rejoin what they were cut from, as it is now."""
    rewriter, shards = Rewriter(campaign, user), shards_for_review(campaign)
    for step in steps:
        home = shards.exclude(status=Status.REJECTED).filter(pk=step.cut_from_id or 0).first()
        if home:
            text = merged(step.after, step.before, home.text).text
            if home.role == ShardRole.FACT:
                _reword(rewriter, home, text)
            else:
                home.content.cut_hash = cut_hash(home.content.as_arrived or text)
                rewriter.rewrite(home, text)
            move_quotes(step.shard_id, home.pk)
            withdraw(campaign, [step.shard_id], gm=user)
        elif step.source_version:
            update_shards(campaign, [step.shard_id], role=ShardRole.PASSAGE)
    edits = {(step.shard.source_id, step.source_version) for step in steps if step.source_version}
    for source_id, version in edits:
        source = rewriter.source(source_id or 0)
        after, before = revisions_of(source).filter(version__lte=version)[:2]
        text = merged(after.text, before.text, source.text).text
        rewriter.set_text(source, still_secret(text, before.text, unless_open_in=source.text))
    rewriter.save()


def _can_be_shortened(shard: Shard) -> bool:
    return (
        shard.role != ShardRole.FACT or access_fact(shard.campaign, shard.pk).kind in _SHORTENABLE
    )


def _spans_of(text: str, parts: Sequence[str]) -> tuple[Span, ...]:
    """A part is looked for as a whole sentence first, since a longer one may contain it."""
    sentences, found = bare_spans(text), set()
    for part in parts:
        whole = [it for it in sentences if [text[slice(*it)]] == bare_sentences(part)]
        found.update(whole or [(text.index(part), text.index(part) + len(part))])
    spans: list[Span] = []
    for start, end in sorted(found):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return tuple(spans)


def _other_versions(shard: Shard) -> list[Shard]:
    """Those of its story, and a file's newer text that waits to replace it."""
    kin = Q(lineage=shard.lineage or 0)
    waiting = Q(content__replaces=shard) | Q(content__replaces__lineage=shard.lineage or 0)
    shards = shards_for_review(shard.campaign).filter(kin | waiting)
    return list(shards.exclude(pk=shard.pk).exclude(status=Status.REJECTED))


def _set_apart(each: Strike) -> Shard:
    """The words as a shard of their own, with their readers and what rests on them."""
    old, campaign = each.shard, each.shard.campaign
    (apart,) = add_shards(campaign, [statement_like(old, each.words)])
    copy_placements(campaign, old.pk, apart.pk)
    lost = [pk for pk, quote in quotes_in(old.pk) if not holds_quote(each.remainder, quote)]
    move_quotes(old.pk, apart.pk, of=lost)
    return apart


def _reword(rewriter: Rewriter, shard: Shard, text: str) -> None:
    if shard.role == ShardRole.FACT:
        fact = access_fact(shard.campaign, shard.pk)
        edit_fact(fact, user=rewriter.user, value=text.removeprefix(f"{fact.label}: "))
    else:
        rewriter.reword(shard, text)
