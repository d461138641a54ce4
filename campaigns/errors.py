"""Refusals: errors whose message is written for the person who caused them.

Actions raise them. Pages, the API, commands and jobs each show the message in their own way.
"""


class Refusal(Exception):
    status = 400


class BadInput(Refusal):
    status = 400


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """Also for what the caller may not know of: hidden looks like missing."""

    status = 404


class CampaignDeleted(NotFound):
    def __init__(self, message: str = "This campaign has been deleted.") -> None:
        super().__init__(message)


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503
