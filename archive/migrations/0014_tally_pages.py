from django.db import migrations


class Migration(migrations.Migration):
    """The upkeep settles stale pages, which gives them their tallies."""

    dependencies = [("archive", "0013_suggestion_alter_answer_way_alter_task_way_and_more")]

    operations = [
        migrations.RunSQL(
            "UPDATE archive_page SET stale = TRUE"
            " WHERE read_at IS NOT NULL AND id NOT IN (SELECT page_id FROM archive_pagetally)",
            migrations.RunSQL.noop,
        )
    ]
