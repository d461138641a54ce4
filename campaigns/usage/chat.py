"""The chat model as campaigns use it: every call recorded, and the monthly cap kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from ai.calls import Call, Meter
from ai.chat import ChatModel
from ai.errors import ModelError, NoCredit, RateLimited, Unreachable
from campaigns.errors import Refusal, Unavailable
from campaigns.jobs.queue import Postpone
from campaigns.limits import storable
from campaigns.models import Campaign, ModelCall, Notification
from campaigns.notifications import notify
from campaigns.usage.settings import chat_config, saved_settings
from campaigns.usage.spending import tokens_this_month

PAUSE_SECONDS = 1800
REMIND_AFTER = timedelta(days=1)


class Paused(Postpone, ModelError):
    """The cap is spent, or the credit. A job that lets this through waits, and loses nothing."""

    retry_after = PAUSE_SECONDS


class ModelFailure(Refusal):
    status = 502


class CampaignMeter(Meter):
    def __init__(self, campaign: Campaign | None) -> None:
        self._campaign = campaign

    def before_call(self) -> None:
        cap = saved_settings().monthly_token_cap
        if self._campaign and cap is not None and tokens_this_month() >= cap:
            self._pause(
                self._campaign,
                f"This month's cap of {cap:,} tokens is spent. Work that needs the model waits "
                "until next month, or until the owner raises the cap.",
            )

    def after_call(self, call: Call) -> None:
        # A call can outlast its campaign.
        campaign = self._campaign and Campaign.objects.filter(pk=self._campaign.pk).first()
        ModelCall.objects.create(
            campaign=campaign,
            purpose=call.purpose[:50],
            model=call.model[:200],
            prompt_tokens=call.prompt_tokens,
            completion_tokens=call.completion_tokens,
            is_estimate=call.is_estimate,
            seconds=call.seconds,
            error=storable(str(call.error or "")),
        )
        if campaign and isinstance(call.error, NoCredit):
            self._pause(campaign, str(call.error))

    def _pause(self, campaign: Campaign, reason: str) -> None:
        told = Notification.objects.of(campaign).filter(text=reason)
        if not told.filter(created_at__gt=timezone.now() - REMIND_AFTER).exists():
            notify(campaign, reason, url=reverse("usage", args=[campaign.pk]), problem=True)
        raise Paused(PAUSE_SECONDS, reason)


def chat_model_for(campaign: Campaign) -> ChatModel | None:
    """None when no model is set. Call it outside transactions: calls are slow, and recorded."""
    config = chat_config()
    return ChatModel(config, CampaignMeter(campaign)) if config else None


@contextmanager
def model_errors_in_job() -> Iterator[None]:
    """Have a job wait out a pause, retry an outage, and fail readably on anything else."""
    try:
        yield
    except Paused:
        raise
    except RateLimited as error:
        raise Postpone(max(error.retry_after or 0, 1), str(error)) from error
    except Unreachable as error:
        raise Unavailable(str(error)) from error
    except ModelError as error:
        raise ModelFailure(str(error)) from error
