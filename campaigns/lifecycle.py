"""Creating, changing and deleting a campaign."""

from django.contrib.auth.models import User
from django.db import OperationalError, transaction
from psycopg.errors import DeadlockDetected

from campaigns import signals
from campaigns.errors import CampaignDeleted
from campaigns.languages import language_code
from campaigns.limits import checked_line, checked_text
from campaigns.models import Campaign, Dataset, Job, Member, Role
from campaigns.storage import delete_folder, storage_folders

DESCRIPTION_CHARACTERS = 20_000
DELETION_TRIES = 4


def _checked_description(text: str) -> str:
    return checked_text(text, what="The description", limit=DESCRIPTION_CHARACTERS).strip()


@transaction.atomic
def create_campaign(
    gm: User, *, name: str, description: str = "", language: str = "en"
) -> Campaign:
    campaign = Campaign.objects.create(
        name=checked_line(name, what="The campaign's name"),
        description=_checked_description(description),
        language=language_code(language),
    )
    Member.objects.create(campaign=campaign, user=gm, role=Role.GM)
    for kind in (Dataset.Kind.WORLD, Dataset.Kind.MAIN):
        Dataset.objects.create(campaign=campaign, kind=kind)
    signals.campaign_created.send(Campaign, campaign=campaign)
    return campaign


@transaction.atomic
def update_campaign(
    campaign: Campaign,
    *,
    name: str | None = None,
    description: str | None = None,
    language: str | None = None,
) -> Campaign:
    old_language = campaign.language
    if name is not None:
        campaign.name = checked_line(name, what="The campaign's name")
    if description is not None:
        campaign.description = _checked_description(description)
    if language is not None:
        campaign.language = language_code(language)
    campaign.save(update_fields=["name", "description", "language"])
    signals.campaign_changed.send(
        Campaign, campaign=campaign, language_changed=campaign.language != old_language
    )
    return campaign


@transaction.atomic
def delete_campaign(campaign: Campaign) -> None:
    """Remove the campaign's rows, and then its files."""
    folders = storage_folders(campaign.pk)
    for tries_left in reversed(range(DELETION_TRIES)):
        try:
            _delete_rows(campaign)
            break
        except OperationalError as error:
            if not (tries_left and isinstance(error.__cause__, DeadlockDetected)):
                raise

    def delete_files() -> None:
        for folder in folders:
            delete_folder(folder)

    transaction.on_commit(delete_files, robust=True)


@transaction.atomic
def _delete_rows(campaign: Campaign) -> None:
    """A writer that holds a row and has yet to ask for the campaign's can deadlock with this."""
    # A running job locks its own row before the campaign's. Any other writer does the opposite.
    Job.objects.filter(campaign=campaign, status=Job.Status.RUNNING).delete()
    # Before Django gathers the rows to delete, so that none can be added meanwhile.
    if not Campaign.objects.filter(pk=campaign.pk).select_for_update().values_list("id"):
        raise CampaignDeleted
    campaign.delete()
