from django import template

from campaigns.pages import Visit
from campaigns.sessions import current_session_number
from enrichment.conflicts.statements import Contradiction
from enrichment.continuity.settling import default_session

register = template.Library()


@register.simple_tag
def replacing_from(conflict: Contradiction, visit: Visit) -> int | str:
    if "current_session" not in visit.memo:
        visit.memo["current_session"] = current_session_number(visit.campaign)
    session = default_session(conflict, visit.memo["current_session"])
    return "" if session is None else session
