"""A campaign without its ids, so that it can be compared with its restored copy."""

import io
import json
import zipfile

from django.contrib.auth.models import User
from django.core.files.storage import default_storage

from assistant.search.finding import find
from campaigns.models import Campaign
from campaigns.moments import end_of
from campaigns.viewpoints import character_viewpoint, gm_viewpoint, party_viewpoint
from knowledge.directory import directory_of
from shards.models import Shard
from transfer.backup.tables import TABLES
from transfer.backup.writing import write_backup


def backup_of(campaign, user):
    file = io.BytesIO()
    write_backup(campaign, file, user=user)
    file.seek(0)
    return file


def altered(backup, change):
    """`change` gets each JSON file's rows by path, and edits them in place."""
    with zipfile.ZipFile(backup) as zipped:
        files = {path: zipped.read(path) for path in zipped.namelist()}
    rows = {
        path: list(map(json.loads, data.splitlines() if path.endswith(".jsonl") else [data]))
        for path, data in files.items()
        if not path.startswith("files/")
    }
    change(rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        for path in files:
            if path in rows:
                zipped.writestr(path, "".join(json.dumps(row) + "\n" for row in rows[path]))
            elif path.startswith("files/"):
                zipped.writestr(path, files[path])
    file.seek(0)
    return file


def rows_of(model, campaign):
    owner = "pk" if model is Campaign else "campaign"
    return model._base_manager.filter(**{owner: campaign.pk}).order_by(model._meta.pk.attname)


def contents(campaign):
    """Every row, with each foreign key as its row's rank and each file as its bytes."""
    ranks = {
        table.model: {row.pk: at for at, row in enumerate(rows_of(table.model, campaign))}
        for table in TABLES
    }

    def value(table, field, row):
        raw = getattr(row, field.attname)
        if field.related_model is User:
            return raw and getattr(row, field.name).username
        if raw and (field.is_relation or field.primary_key):
            return ranks[field.related_model or table.model][raw]
        if raw and field.name in table.files:
            with default_storage.open(raw) as file:
                return file.read()
        return bool(raw) if field.name in table.ids else raw

    return {
        table.name: [
            {field.name: value(table, field, row) for field in table.saved_fields}
            for row in rows_of(table.model, campaign)
        ]
        for table in TABLES
    }


def answers(campaign, queries):
    """What each viewpoint reads and finds, now and as of the first session."""
    characters = [it for it in directory_of(gm_viewpoint(campaign)) if it.kind == "character"]
    viewpoints = {"gm": gm_viewpoint(campaign), "party": party_viewpoint(campaign)}
    viewpoints |= {it.name: character_viewpoint(campaign, it.id) for it in characters}
    found = {}
    for name, viewpoint in viewpoints.items():
        for moment in (None, end_of(1)):
            reader = viewpoint.at(moment)
            found[name, moment] = (
                [shard.text for shard in Shard.objects.canon(reader).order_by("id")],
                [known.names for known in directory_of(reader)],
                [
                    [(hit.shard.text, round(hit.score, 4)) for hit in find(reader, query).hits]
                    for query in (queries if name in ("gm", "party") else queries[:1])
                ],
            )
    return found
