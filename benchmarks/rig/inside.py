"""Setting the scene and reading the outcome, in a process that has an installation's settings."""

import hashlib
import json
import os
import sys
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "archive.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.test import Client  # noqa: E402

from archive.catalogue.collections import create_collection  # noqa: E402
from archive.models import Collection, Job, Page, Role, Upload, User  # noqa: E402
from archive.processing.storing import load_result, store_records  # noqa: E402
from archive.serving import schema  # noqa: E402
from benchmarks.rig.pages import TEMPLATE  # noqa: E402
from recognition.results import Layout, PageReading, PageResult  # noqa: E402
from recognition.template_files import load_template  # noqa: E402


def seed(volunteers: int, options: dict[str, Any]) -> dict[str, Any]:
    """A collection with an empty batch, and a session for each of its people."""
    schema.update()
    archivist = User.objects.create_user("archivist", is_operator=True)
    collection = Collection(title="Births", learns=False, **options)
    create_collection(collection, load_template(TEMPLATE), archivist)
    batch = collection.batches.create(
        template=collection.templates.get(), title="Table", first_year=1893, last_year=1902
    )
    people = [User.objects.create_user(f"volunteer{number}") for number in range(volunteers)]
    for user in people:
        collection.memberships.create(user=user, role=Role.VOLUNTEER, practised=True)
    return {
        "collection": collection.pk,
        "batch": batch.pk,
        "archivist": _session(archivist),
        "volunteers": [_session(user) for user in people],
    }


def _session(user: User) -> tuple[int, str]:
    client = Client()
    client.force_login(user)
    return user.pk, client.cookies[settings.SESSION_COOKIE_NAME].value


def copy_first_page(times: int) -> None:
    """Far quicker than reading as many. The copies share its name, with a suffix."""
    from archive.processing.stages import model_for
    from recognition.pipeline import extract_records

    page = Page.objects.earliest("pk")
    layout, reading = load_result(page, Layout), load_result(page, PageReading)
    records = extract_records(layout, reading, model_for(page.collection), page.definition)
    assert page.version
    same = {name: getattr(page, name) for name in ("upload", "width", "height", "image")}
    for number in range(1, times + 1):
        copy = page.batch.pages.create(
            name=f"{page.name}~{number}", frame=number, position=page.position + number, **same
        )
        Job.objects.create(upload=page.upload, page=copy, stage=page.job.stage, state="done")
        store_records(copy, page.version, PageResult(layout, reading, records))


def reading_times() -> list[float]:
    return [page.read_at.timestamp() for page in Page.objects.all() if page.read_at]


def originals() -> dict[str, str]:
    """The SHA-256 of what storage holds for each upload."""
    found = {}
    for upload in Upload.objects.all():
        if upload.file.storage.exists(upload.file.name):
            with upload.file.open() as file:
                found[upload.name] = hashlib.sha256(file.read()).hexdigest()
    return found


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
