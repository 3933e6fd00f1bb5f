from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0003_passages"),
    ]

    operations = [
        migrations.AddField(
            model_name="record",
            name="unopened",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="record",
            name="unclosed",
            field=models.BooleanField(default=False),
        ),
    ]
