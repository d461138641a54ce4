from typing import Any

from django.db import migrations


def reindex_campaigns_with_links(apps: Any, schema_editor: Any) -> None:
    """Where a link leads used to be indexed as if the text said it."""
    job = apps.get_model("campaigns", "Job")
    texts = apps.get_model("shards", "ShardText")._default_manager.filter(text__contains="[[")
    for campaign_id in texts.values_list("campaign", flat=True).distinct():
        job.objects.create(
            campaign_id=campaign_id,
            kind="reindex",
            key="links",
            lane="files",
            title="Rebuilding the search index",
            arguments={"vectors": False},
        )


class Migration(migrations.Migration):
    dependencies = [("shards", "0004_withholding")]

    operations = [migrations.RunPython(reindex_campaigns_with_links, migrations.RunPython.noop)]
