"""The GM's prep sheet. Its caps keep it to about two printed pages."""

from dataclasses import dataclass

from assistant.prep.accounts import Account, account_of, sessions_known_to
from assistant.prep.cast import Figure, figures_of, named_in
from assistant.prep.hooks import Hook, open_hooks
from campaigns.models import Campaign, Session, SourceKind
from campaigns.moments import moment_at
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import Known
from knowledge.state.views import next_session
from shards.models import Shard, ShardRole

LAST_TIME_WORDS = 180
MOST_HOOKS, MOST_FIGURES, MOST_OTHERS = 6, 8, 24
# A longer setup is a document of its own, and is only linked.
SETUP_CHARACTERS, SETUP_LINES = 1500, 14


@dataclass(frozen=True)
class Sheet:
    number: int
    session: Session | None
    last_time: Account | None
    setup: list[Shard]
    shows_setup: bool
    hooks: list[Hook]
    other_hooks: list[Hook]
    figures: list[Figure]
    others: list[Known]


def prep_sheet(campaign: Campaign, number: int | None = None) -> Sheet:
    """For the next session, unless one is named. With no setup, last time's people stand in."""
    number = next_session(campaign)["number"] if number is None else number
    moment_at(number)
    gm = gm_viewpoint(campaign)
    last = max((it for it in sessions_known_to(gm) if it < number), default=None)
    last_time = None if last is None else account_of(gm, last, LAST_TIME_WORDS)
    planned = Shard.objects.canon(gm).filter(
        source__kind=SourceKind.SESSION_SETUP, source__session__number=number
    )
    setup = list(planned.exclude(role=ShardRole.FACT).order_by("source_id", "position", "id"))
    written = "\n".join(shard.text for shard in setup)
    shows_setup = (
        len(written) <= SETUP_CHARACTERS
        and sum(bool(line.strip()) for line in written.splitlines()) <= SETUP_LINES
    )
    hooks = open_hooks(gm, number)
    told = [line.text for line in last_time.lines] if last_time else []
    named = named_in(gm, [shard.text for shard in setup] or told)

    shown = [line.shard.pk for hook in hooks[:MOST_HOOKS] for line in hook.lines]
    shown += [shard.pk for shard in setup if shows_setup]
    return Sheet(
        number=number,
        session=Session.objects.of(campaign).filter(number=number).first(),
        last_time=last_time if last_time and last_time.lines else None,
        setup=setup,
        shows_setup=shows_setup,
        hooks=hooks[:MOST_HOOKS],
        other_hooks=hooks[MOST_HOOKS:],
        figures=figures_of(gm, named[:MOST_FIGURES], shown),
        others=named[MOST_FIGURES : MOST_FIGURES + MOST_OTHERS],
    )
