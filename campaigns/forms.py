"""A session's number, as every page takes it."""

from django import forms

from campaigns.errors import BadInput
from campaigns.limits import SESSION_NUMBER


def session_field(label: str | None = None) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=SESSION_NUMBER)


def session_in(written: str | None) -> int | None:
    """For a page that has no form. Nothing written is no session."""
    try:
        return session_field().clean(written)
    except forms.ValidationError as error:
        raise BadInput(f"A session number must be between 0 and {SESSION_NUMBER:,}.") from error
