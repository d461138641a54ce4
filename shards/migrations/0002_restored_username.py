from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("shards", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="restored_username",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="Stands for the user after a restore.",
            ),
        ),
    ]
