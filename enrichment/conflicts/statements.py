"""What is compared, and what comes of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from campaigns.models import Standing
from campaigns.moments import session_of
from enrichment.text.sentences import PassageText, Sentence, sentences_of
from prose.sameness import cut_hash
from shards.models import Shard, ShardRole, Status

# The `order` of what has no shard yet.
JUST_WRITTEN = 2**63
HOUSE_RULE_LABELS = ("house rule", "house-rule", "houserule", "table rule", "homebrew", "rulings")


class Owner(StrEnum):
    SHARD = "shard"
    SUGGESTION = "suggestion"
    SCENE = "scene"


class Kind(StrEnum):
    DEAD = "dead"
    HOLDER = "holder"
    LOCATION = "location"
    STANCE = "stance"
    RULE = "rule"
    JUDGED = "judged"


HEADLINES = {
    Kind.DEAD: "The dead act",
    Kind.HOLDER: "Two holders of one item",
    Kind.LOCATION: "Two places at once",
    Kind.STANCE: "Friend and enemy at once",
    Kind.RULE: "One house rule, two numbers",
    Kind.JUDGED: "The model sees a contradiction",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement:
    """A shard, a suggestion or an open scene, as the checks see it."""

    id: int
    text: str
    title: str = ""
    owner: Owner = Owner.SHARD
    order: int = JUST_WRITTEN  # what was written later has a higher one
    standing: str = Standing.LORE
    moment: int | None = None
    is_canon: bool = False
    is_fact: bool = False
    is_house_rule: bool = False
    source_id: int | None = None
    lineage: int | None = None
    replaces: int | None = None
    resource_id: int | None = None
    origin: str = ""

    @property
    def session(self) -> int | None:
        return session_of(self.moment)

    @property
    def age(self) -> tuple[int, int]:
        return -1 if self.moment is None else self.moment, self.order

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_of([PassageText(self.id, self.text)])


@dataclass(frozen=True)
class Side:
    statement: Statement
    raw: str  # the sentence as it stands in the text
    text: str  # without markup, and with a name where one was only implied

    @property
    def hash(self) -> str:
        return cut_hash(self.text)


@dataclass(frozen=True)
class Contradiction:
    kind: Kind
    new: Side
    old: Side
    entity_id: int | None = field(default=None, kw_only=True)

    @property
    def key(self) -> str:
        """The same for the same two sentences, wherever they stand and whichever came first."""
        return cut_hash(" ".join(sorted([self.new.hash, self.old.hash])))

    @property
    def id(self) -> str:
        return f"{self.new.statement.owner}-{self.new.statement.id}-{self.key}"

    @property
    def headline(self) -> str:
        return HEADLINES[self.kind]


def statement_of(shard: Shard) -> Statement:
    source, content = shard.source, shard.content
    labels = " ".join([shard.title, *content.headings, source.title if source else ""]).lower()
    return Statement(
        id=shard.pk,
        text=shard.text,
        title=shard.title,
        order=shard.pk,
        standing=shard.standing,
        moment=shard.moment,
        is_canon=shard.status == Status.APPROVED,
        is_fact=shard.role == ShardRole.FACT,
        is_house_rule=content.context_type == "house_rule"
        or any(label in labels for label in HOUSE_RULE_LABELS)
        or "house rule" in shard.text.lower(),
        source_id=shard.source_id,
        lineage=shard.lineage,
        replaces=content.replaces_id,
        resource_id=source.resource_id if source else None,
        origin=shard.title if shard.role == ShardRole.FACT else shard.source_name or shard.title,
    )
