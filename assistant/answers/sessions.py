"""Questions about one session. "Last session" is a time, and its words are in no passage."""

import re
from dataclasses import dataclass

from django.db.models import Max, Q

from campaigns.models import Standing
from campaigns.moments import end_of, moment_at, session_of
from campaigns.viewpoints import Viewpoint
from shards.models import Shard

SESSION = re.compile(
    r"\b(?:(?:in|during|at|of) )?(?:the |our )?"
    r"(?:(?:last|previous|latest) session|session (?P<number>\d{1,4}))\b",
    re.I,
)
# With only these words left, the question is about the whole session.
WHOLE = re.compile(
    r"(?:\W*\b(?:what|happened|did|we|the|party|players|do|went|on|recap|summari[sz]e|remind|tell"
    r"|me|us|about|please)\b)*\W*",
    re.I,
)
SINCE = re.compile(
    r"(?:\W*\b(?:what|s|has|have|happened|did|i|we|miss|missed|is|new|catch|fill|me|us|up|in|recap"
    r"|summari[sz]e|everything|please)\b)*\W*\b(?:since|after) session (\d{1,4})\W*",
    re.I,
)


@dataclass(frozen=True)
class SessionQuestion:
    where: Q
    # What is asked about the session, or nothing if it is the whole of it.
    topic: str


def session_asked_since(question: str) -> int | None:
    """The 3 of "What happened since session 3?"."""
    found = SINCE.fullmatch(question)
    return int(found[1]) if found else None


def session_question(viewpoint: Viewpoint, question: str) -> SessionQuestion | None:
    """None unless the question names a session of which the viewpoint knows something."""
    found = SESSION.search(question)
    if found is None:
        return None
    canon = Shard.objects.canon(viewpoint)
    played = Q(standing=Standing.HAPPENED)
    number = (
        int(found["number"])
        if found["number"]
        else session_of(canon.filter(played).aggregate(latest=Max("moment"))["latest"])
    )
    if number is None:
        return None
    where = Q(moment__range=(moment_at(number, 0), end_of(number)))
    topic = " ".join(SESSION.sub(" ", question).split())
    if WHOLE.fullmatch(topic):
        topic, where = "", where & played
    return SessionQuestion(where, topic) if canon.filter(where).exists() else None
