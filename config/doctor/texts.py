"""Sources whose canon does not say what they do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from django.utils.text import Truncator

from campaigns.models import Campaign
from campaigns.wording import counted
from config.doctor.findings import Finding, Verdict
from knowledge.changes.mending import faults_in
from prose.alignment import Kinship, align
from prose.splicing import bare_sentences
from shards.models import Flag, Shard, ShardRole, Status
from shards.reconciling.pieces import has_own_edit
from shards.review import replace_shard
from shards.staging import shards_for_review


def check_texts(campaign: Campaign) -> Iterator[Finding]:
    for fault in faults_in(campaign):
        text = f"“{fault.source.title}” {fault.what}: {_quoted(fault.sentences)}"
        repair = partial(_mend_all, campaign) if fault.mend else None
        yield Finding("texts", Verdict.PROBLEM if repair else Verdict.NOTE, text, repair)
    for old, news in _corrected_twice(campaign):
        text = f"“{old.source_name}” is in canon twice, old and corrected: {_quoted([old.text])}"
        if has_own_edit(old):
            yield Finding("texts", Verdict.NOTE, f"{text} You edited the old one, so choose.")
        else:
            yield Finding("texts", Verdict.PROBLEM, text, partial(replace_shard, old, news))


def _mend_all(campaign: Campaign) -> None:
    """Looked for afresh, since mending one fault changes the passages that the next is in."""
    for fault in faults_in(campaign):
        if fault.mend:
            fault.mend()


def _quoted(sentences: Sequence[str]) -> str:
    first = Truncator(" ".join(" ".join(sentences[:1]).split())).chars(80)
    more = f" and {counted(len(sentences) - 1, 'more sentence')}" if len(sentences) > 1 else ""
    return f"“{first}”{more}."


def _corrected_twice(campaign: Campaign) -> Iterator[tuple[Shard, list[Shard]]]:
    """Passages that a file no longer has, though later ones of it say most of their sentences."""
    canon = shards_for_review(campaign).filter(status=Status.APPROVED, role=ShardRole.PASSAGE)
    vanished = canon.filter(content__flags__contains=[Flag.VANISHED])
    by_source = defaultdict(list)
    for shard in canon.filter(source__in=vanished.values("source")):
        by_source[shard.source_id].append(shard)
    for shards in by_source.values():
        olds = [it for it in shards if Flag.VANISHED in it.content.flags]
        for old in olds:
            said = bare_sentences(old.text)
            later = (it for it in shards if it not in olds and it.pk > old.pk)
            nearby = [it for it in later if it.content.headings == old.content.headings]
            theirs = [(it, sentence) for it in nearby for sentence in bare_sentences(it.text)]
            kins = align(said, [sentence for _, sentence in theirs])
            found = [at for at, kin in kins.items() if kin.kinship != Kinship.IN_ITS_PLACE]
            if 2 * len(found) > len(said):
                yield old, list(dict.fromkeys(theirs[at][0] for at in sorted(found)))
