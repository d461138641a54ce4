"""The windows of some shards, each with the page and the heading that the viewpoint knows it by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.search.pages import pages_of
from campaigns.placeholders import without_placeholders
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Directory, Known, directory_of
from knowledge.models import Fact, FactKind
from knowledge.models.facts import NAMING
from prose.windows import Window, windows_of
from shards.models import Shard, ShardRole

# The label of the field that an import keeps a note's tags in.
TAGS = "Tags"


@dataclass(frozen=True)
class Excerpt:
    shard: Shard
    window: Window
    # The same words as the shard has them, markup and all.
    quote: str
    # Its page's name, and then that page's aliases.
    names: tuple[str, ...]
    heading: str
    subject: Known | None = None  # whose page it is
    fact: Fact | None = None
    score: float = 0

    @property
    def page(self) -> str:
        return self.names[0]

    @property
    def place(self) -> str:
        return " › ".join(filter(None, dict.fromkeys([self.page, self.heading, self.window.label])))

    def overlaps(self, other: "Excerpt") -> bool:
        return self.shard.pk == other.shard.pk and self.window.overlaps(other.window)


def excerpts_of(viewpoint: Viewpoint, shards: Sequence[Shard]) -> list[list[Excerpt]]:
    """For each shard, in reading order. A name, a picture and a list of tags have none."""
    pages, directory = pages_of(viewpoint), directory_of(viewpoint)
    ids = [shard.pk for shard in shards if shard.role == ShardRole.FACT]
    facts = Fact.objects.canon(viewpoint, among=ids).select_related("type").in_bulk() if ids else {}

    def cut(shard: Shard) -> Iterator[Excerpt]:
        fact = facts.get(shard.pk)
        if fact and (fact.kind in (*NAMING, FactKind.PORTRAIT) or fact.label == TAGS):
            return
        subject = directory.get(fact.entity_id if fact else pages.subject_of(shard))
        names = subject.names if fact and subject else pages.names_of(shard) or (shard.title,)
        heading = "" if fact or shard.title in names else shard.title
        text = without_placeholders(shard.text)
        for window in windows_of(text):
            quote = text[window.start : window.end]
            if window.words != shard.title:
                yield Excerpt(shard, window, quote, names, heading, subject, fact)
        if fact and (turned := _from_the_other_end(fact, directory)):
            other, window = directory.get(fact.target_id), Window(0, len(text), turned)
            yield Excerpt(shard, window, text, other.names if other else names, "", other, fact)

    return [list(cut(shard)) for shard in shards]


def _from_the_other_end(fact: Fact, directory: Directory) -> str:
    subject, other = directory.get(fact.entity_id), directory.get(fact.target_id)
    if not (fact.type and subject and other) or fact.ended:
        return ""
    return f"{other} {fact.type.inverse_label or fact.type.label} {subject}."
