from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_invites")]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="restored_username",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="Stands for the user after a restore.",
            ),
        ),
    ]
