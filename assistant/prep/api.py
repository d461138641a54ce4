from collections.abc import Iterable

from django.http import HttpRequest
from ninja import Query

from assistant.prep import recaps
from assistant.prep.accounts import Account, accounts_since
from assistant.prep.cast import Figure
from assistant.prep.hooks import Hook
from assistant.prep.lines import Line
from assistant.prep.sheet import prep_sheet
from campaigns.api.base import Id, Number, Schema, ViewQuery, gm_access, member_access, new_router
from campaigns.models import Session
from campaigns.sessions import access_session

router = new_router("Prep")


class LineOut(Schema):
    shard_id: Id
    text: str


class AccountOut(Schema):
    session: int
    markdown: str
    lines: list[LineOut]


class HookOut(Schema):
    source_id: Id
    title: str
    last_session: int | None
    lines: list[LineOut]


class NamedOut(Schema):
    id: Id
    name: str
    kind: str


class FigureOut(NamedOut):
    status: str | None
    state: list[LineOut]
    knows: list[LineOut]
    secrets: list[LineOut]


class SheetQuery(Schema):
    session: Number | None = None


class SheetOut(Schema):
    session: int
    last_time: AccountOut | None
    hooks: list[HookOut]
    entities: list[FigureOut]
    also_named: list[NamedOut]


class RecapIn(Schema):
    text: str
    reveal: bool = False
    based_on: int | None = None


class RecapOut(Schema):
    draft: AccountOut
    # What the GM saved, or else the draft.
    text: str
    source_id: Id | None
    version: int
    revealed: bool


class CatchUpQuery(ViewQuery):
    since: Number = 0


class CatchUpOut(Schema):
    sessions: list[AccountOut]


def _lines(lines: Iterable[Line]) -> list[LineOut]:
    return [LineOut(shard_id=str(line.shard.pk), text=line.text) for line in lines]


def _account(account: Account) -> AccountOut:
    return AccountOut(
        session=account.session, markdown=account.markdown, lines=_lines(account.lines)
    )


def _hook(hook: Hook) -> HookOut:
    return HookOut(
        source_id=str(hook.source.pk),
        title=hook.source.title,
        last_session=hook.last_session,
        lines=_lines(hook.lines),
    )


def _figure(figure: Figure) -> FigureOut:
    return FigureOut(
        **NamedOut.model_validate(figure.entity).model_dump(),
        status=figure.status or None,
        state=_lines(line for _, line in figure.state),
        knows=_lines(figure.knows),
        secrets=_lines(figure.secrets),
    )


def _recap(session: Session) -> RecapOut:
    saved, draft = recaps.saved_recap(session), recaps.drafted_recap(session)
    return RecapOut(
        draft=_account(draft),
        text=saved.text if saved else draft.markdown,
        source_id=str(saved.pk) if saved else None,
        version=saved.version if saved else 0,
        revealed=recaps.is_revealed(saved),
    )


@router.get("/{campaign_id}/prep")
def get_prep_sheet(request: HttpRequest, campaign_id: str, query: Query[SheetQuery]) -> SheetOut:
    sheet = prep_sheet(gm_access(request, campaign_id).campaign, query.session)
    return SheetOut(
        session=sheet.number,
        last_time=_account(sheet.last_time) if sheet.last_time else None,
        hooks=[_hook(hook) for hook in (*sheet.hooks, *sheet.other_hooks)],
        entities=[_figure(figure) for figure in sheet.figures],
        also_named=[NamedOut.model_validate(known) for known in sheet.others],
    )


@router.get("/{campaign_id}/sessions/{number}/recap")
def get_recap(request: HttpRequest, campaign_id: str, number: int) -> RecapOut:
    return _recap(access_session(gm_access(request, campaign_id).campaign, number))


@router.post("/{campaign_id}/sessions/{number}/recap")
def save_recap(request: HttpRequest, campaign_id: str, number: int, body: RecapIn) -> RecapOut:
    access = gm_access(request, campaign_id)
    session = access_session(access.campaign, number)
    recaps.save_recap(session, user=access.user, **body.model_dump())
    return _recap(session)


@router.get("/{campaign_id}/catch-up")
def catch_up(request: HttpRequest, campaign_id: str, query: Query[CatchUpQuery]) -> CatchUpOut:
    viewpoint = query.resolve(member_access(request, campaign_id))
    return CatchUpOut(sessions=[_account(it) for it in accounts_since(viewpoint, query.since)])
