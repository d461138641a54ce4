"""Keeps shards in step with the sources and campaigns that they come from."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.dispatch import receiver

from campaigns import signals
from campaigns.jobs.queue import enqueue
from campaigns.models import Campaign, Source, SourceKind
from campaigns.sources import WRITTEN_KINDS
from campaigns.storage import delete_after_commit
from shards.cutting import cut_markdown
from shards.evidence import names_used_by, users_of_names
from shards.models import Origin, Upload
from shards.passages import add_first_passages, sync_passages
from shards.readers.document import Passage
from shards.reindexing import reindex
from shards.review import withdraw
from shards.staging import of_resource, shards_for_review
from shards.store import update_shards
from shards.vectors import catch_up


@receiver(signals.source_changed)
def cut_written_source(
    source: Source, user: User | None, importing: bool = False, **_: Any
) -> None:
    if source.kind in WRITTEN_KINDS:
        # An edit changes canon in place, which a file that awaits review must not do.
        as_edit = source.pre_approved or not importing
        sync_passages(
            source, cut_markdown(source.text), user=user, as_edit=as_edit, importing=importing
        )


@receiver(signals.sources_imported)
def cut_imported_sources(
    campaign: Campaign, sources: list[Source], user: User | None, **_: Any
) -> None:
    add_first_passages(campaign, [(s, cut_markdown(s.text)) for s in sources], user=user)


@receiver(signals.source_deleting)
def delete_source_shards(source: Source, user: User | None, **_: Any) -> None:
    campaign, inside = source.campaign, of_resource(source.pk)
    ids = set(shards_for_review(campaign).filter(inside).values_list("id", flat=True))
    # A name outlives its source while a fact from elsewhere uses it.
    kept = ids & names_used_by(list(users_of_names(list(ids)) - ids))
    update_shards(campaign, kept, source=None, origin=Origin.CONTEXT)
    withdraw(campaign, ids - kept, gm=user)
    for upload in Upload.objects.of(campaign).filter(inside):
        delete_after_commit(upload.key, upload.incoming_key)


@receiver([signals.campaign_created, signals.campaign_changed])
def index_campaign(campaign: Campaign, language_changed: bool = False, **_: Any) -> None:
    about, _created = Source.objects.of(campaign).get_or_create(
        campaign=campaign, kind=SourceKind.ABOUT, defaults={"title": "About the campaign"}
    )
    description = [
        replace(passage, headings=passage.headings or ("Campaign description",))
        for passage in cut_markdown(campaign.description)
    ]
    sync_passages(about, [Passage(campaign.name, ("Campaign title",)), *description])
    if language_changed:
        enqueue(reindex, campaign, key="language", vectors=False)


@receiver(signals.sweeping)
def fill_in_vectors(**_: Any) -> None:
    catch_up()
