from typing import Any

from django.db import migrations


def mark_opened(apps: Any, _editor: Any) -> None:
    with_pages = apps.get_model("archive", "Page").objects.values("upload")
    apps.get_model("archive", "Upload").objects.filter(pk__in=with_pages).update(opened=True)


class Migration(migrations.Migration):
    dependencies = [("archive", "0016_alter_formermember_details")]
    operations = [migrations.RunPython(mark_opened, migrations.RunPython.noop)]
