import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0007_submissions_and_form_drafts")]

    operations = [
        migrations.AddField(
            model_name="source",
            name="aliases",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                blank=True,
                db_default=[],
                default=list,
                help_text="Like its title, for the GM alone.",
                size=None,
            ),
        ),
    ]
