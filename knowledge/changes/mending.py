"""Texts that were doubled or hidden while a retraction or a change left their source alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from campaigns.canon_lock import changing_canon
from campaigns.models import Campaign, Source, SourceKind
from campaigns.sources import WRITTEN_KINDS, access_source, revisions_of
from knowledge.changes.retracting import REASON
from knowledge.models import Change, ChangeStep
from prose.alignment import Kinship, align
from prose.sameness import cut_hash
from prose.splicing import bare_sentences, bare_spans, without_spans
from shards.cutting import cut_markdown
from shards.models import Rejection, Shard, ShardRole, Status
from shards.passages import sync_passages
from shards.reconciling.pieces import has_own_edit
from shards.reconciling.source_text import still_secret, with_passage_edited
from shards.sources import update_source
from shards.staging import shards_for_review
from shards.store import rewrite_shards, update_shards

Effect = ChangeStep.Effect


@dataclass(frozen=True)
class Fault:
    source: Source
    what: str
    sentences: Sequence[str]
    mend: Callable[[], None] | None


def faults_in(campaign: Campaign) -> Iterator[Fault]:
    steps = ChangeStep.objects.of(campaign).filter(
        shard__source__kind__in=(*WRITTEN_KINDS, SourceKind.RESOURCE)
    )
    left_beside = steps.filter(change__kind=Change.Kind.RETRACTED, effect=Effect.ADDED)
    still_written = steps.filter(
        effect=Effect.RETRACTED,
        shard__role=ShardRole.PASSAGE,
        shard__status=Status.REJECTED,
        shard__source__kind__in=WRITTEN_KINDS,
        shard__source__parent=None,
    )
    retractions = left_beside.filter(shard__role=ShardRole.STATEMENT, shard__lineage=None)
    sources = Source.objects.of(campaign).order_by("id")
    for source in sources.filter(pk__in=(retractions | still_written).values("shard__source")):
        yield _Retractions(source).fault()
    changed = steps.filter(effect=Effect.OUTDATED, before="", shard__role=ShardRole.PASSAGE)
    for step in changed.filter(shard__source__kind__in=WRITTEN_KINDS).order_by("id"):
        if fault := _hidden_by(step):
            yield fault


class _Retractions:
    """A source whose retracted passages were rejected whole, with what was left put beside them."""

    def __init__(self, source: Source) -> None:
        self.source, self.campaign = source, source.campaign
        steps = ChangeStep.objects.of(self.campaign).filter(change__kind=Change.Kind.RETRACTED)
        self.steps = steps.filter(shard__source=source).exclude(shard__role=ShardRole.FACT)
        shards = shards_for_review(self.campaign).filter(source=source)
        added = shards.filter(pk__in=self.steps.filter(effect=Effect.ADDED).values("shard"))
        self.remainders = list(added.filter(status=Status.APPROVED, lineage=None))
        gone = self.steps.filter(effect=Effect.RETRACTED).values("shard")
        self.rejected = list(shards.filter(pk__in=gone, role=ShardRole.PASSAGE))
        left = [it for shard in self.remainders for it in bare_sentences(shard.text)]
        self.retracted: dict[str, bool] = {}
        for text, secret in self._rejected_texts():
            said = bare_sentences(text)
            kept = {kin.old for kin in align(said, left).values() if kin.kinship == Kinship.SAME}
            self.retracted |= {it: secret for at, it in enumerate(said) if at not in kept}

    def fault(self) -> Fault:
        if any(map(has_own_edit, self.remainders)):
            what = "still says what you retracted, and what was left has been edited apart from it"
            return Fault(self.source, what, [*self.retracted], None)
        return Fault(self.source, "still says what you retracted", [*self.retracted], self.mend)

    def mend(self) -> None:
        with changing_canon(self.campaign):
            update_shards(self.campaign, [it.pk for it in self.remainders], role=ShardRole.PASSAGE)
            is_written = self.source.kind in WRITTEN_KINDS
            for shard in self.rejected:
                self._link(shard, is_written)
            self.steps.filter(effect=Effect.ADDED, shard__lineage=None).delete()
            if is_written:
                self._edit_source()

    def _rejected_texts(self) -> dict[tuple[str, bool], None]:
        """A later edit deleted the rejected passage, but its text is in the source's history."""
        texts = dict.fromkeys((shard.text, shard.secret) for shard in self.rejected)
        rejections = Rejection.objects.of(self.campaign).filter(reason=REASON)
        hashes = set(rejections.values_list("cut_hash", flat=True))
        for written in revisions_of(self.source).values_list("text", flat=True).iterator():
            passages = (it for it in cut_markdown(written) if cut_hash(it.text) in hashes)
            texts |= dict.fromkeys((it.text, it.secret) for it in passages)
        return texts

    def _link(self, rejected: Shard, is_written: bool) -> None:
        """Leave it as a retraction is made now, so that it can still be undone."""
        step = self.steps.filter(effect=Effect.RETRACTED, shard=rejected)
        step.update(source_version=self.source.version + 1 if is_written else None)
        heir = next((it for it in self.remainders if it.position == rejected.position), None)
        if heir:
            step.update(cut_from=heir, before=rejected.text, after=heir.text)
            if not is_written:
                heir.content.as_arrived = rejected.text
                heir.content.cut_hash = rejected.content.cut_hash
            struck = [it for it in bare_sentences(rejected.text) if it in self.retracted]
            rejected.content.text = " ".join(struck) or rejected.text
            rewrite_shards(self.campaign, [heir.content, rejected.content])
        if heir or is_written:
            update_shards(self.campaign, [rejected.pk], role=ShardRole.STATEMENT)

    def _edit_source(self) -> None:
        source = access_source(self.campaign, self.source.pk)
        text = source.text
        for sentence, secret in self.retracted.items():
            edited = with_passage_edited(text, sentence, "", secret=secret)
            text = text if edited is None else edited
        update_source(source, user=None, text=still_secret(text, source.text))
        _reconcile(source)


def _hidden_by(step: ChangeStep) -> Fault | None:
    """Sentences written into a passage after it was outdated, which no later version has."""
    campaign, shards = step.campaign, shards_for_review(step.campaign)
    passage = shards.get(pk=step.shard_id)
    source = access_source(campaign, passage.source_id)
    revisions, changed_at = revisions_of(source), step.change.created_at
    versions = shards.filter(lineage=passage.lineage, role=ShardRole.STATEMENT)
    if not revisions.filter(created_at__gt=changed_at).exists():
        return None
    then = revisions.filter(created_at__lte=changed_at).values_list("text", flat=True).first()
    spans = bare_spans(passage.text)
    said = [passage.text[start:end] for start, end in spans]
    known = set(align(bare_sentences(then or ""), said))
    for version in versions:
        known |= set(align(bare_sentences(version.text), said))
    if not (hidden := [at for at in range(len(said)) if at not in known]):
        return None
    text = without_spans(passage.text, [spans[at] for at in hidden]).strip()
    what = "has lines that were added after “That changed”, and cannot be found"
    return Fault(source, what, [said[at] for at in hidden], partial(_free, step, passage, text))


def _free(step: ChangeStep, passage: Shard, text: str) -> None:
    """With the passage as it was, the reconciler takes the added sentences for new ones."""
    with changing_canon(step.campaign):
        passage.content.text, passage.content.cut_hash = text, cut_hash(text)
        rewrite_shards(step.campaign, [passage.content])
        ChangeStep.objects.of(step.campaign).filter(pk=step.pk).update(before=text)
        _reconcile(access_source(step.campaign, passage.source_id))


def _reconcile(source: Source) -> None:
    source.refresh_from_db()
    sync_passages(source, cut_markdown(source.text))
