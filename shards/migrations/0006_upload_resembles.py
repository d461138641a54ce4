import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial"), ("shards", "0005_index_links_apart")]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="resembles",
            field=models.ForeignKey(
                blank=True,
                help_text="What it may be a new version of, until the GM says.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.source",
            ),
        ),
    ]
