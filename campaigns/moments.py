"""A moment is a session and a scene, packed into one number so that SQL can compare it."""

from campaigns.errors import BadInput
from campaigns.limits import SESSION_NUMBER

_SCENES = 1_000_000


def moment_at(session: int, scene: int | None = None) -> int:
    """A session alone means its end; scene 0 is its start."""
    if not 0 <= session <= SESSION_NUMBER:
        raise BadInput(f"A session number must be between 0 and {SESSION_NUMBER:,}.")
    return session * _SCENES + (_SCENES - 1 if scene is None else scene)


def end_of(session: int | None) -> int | None:
    return None if session is None else moment_at(session)


def session_of(moment: int | None) -> int | None:
    return None if moment is None else moment // _SCENES


def scene_of(moment: int | None) -> int | None:
    scene = (moment or 0) % _SCENES
    return scene if 0 < scene < _SCENES - 1 else None
