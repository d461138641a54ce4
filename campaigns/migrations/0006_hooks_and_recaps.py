from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_restored_username")]

    operations = [
        migrations.AddField(
            model_name="session",
            name="ending_step",
            field=models.CharField(
                blank=True,
                choices=[
                    ("wrap-up", "Wrap-up"),
                    ("triage", "Triage"),
                    ("reveals", "Reveals"),
                    ("recap", "Recap"),
                ],
                db_default="",
                default="",
                help_text="Where the GM left off after ending it.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="resolved",
            field=models.BooleanField(db_default=False, default=False, help_text="Of a plot hook."),
        ),
        migrations.AlterField(
            model_name="source",
            name="note_type",
            field=models.CharField(
                blank=True,
                choices=[
                    ("decision", "Decision"),
                    ("plot_hook", "Plot hook"),
                    ("world_building", "World building"),
                    ("recap", "Recap"),
                ],
                max_length=20,
            ),
        ),
    ]
