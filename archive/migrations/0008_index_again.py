from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0007_turn_worker_remove_job_archive_job_state_e90f5a_idx_and_more")
    ]

    operations = [
        migrations.RunSQL(
            "INSERT INTO archive_unindexedpage (page_id) SELECT id FROM archive_page"
            " WHERE read_at IS NOT NULL AND id NOT IN (SELECT page_id FROM archive_unindexedpage)",
            migrations.RunSQL.noop,
        )
    ]
