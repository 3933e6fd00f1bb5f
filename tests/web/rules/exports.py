from django.core.files.base import ContentFile

from archive.models import Role

RULES = {Role.ARCHIVIST: "export batch-export batch-csv export-file releases release-file"}


def subjects(page, archivist):
    release = page.batch.releases.create(number=page.batch.releases.count() + 1)
    return {
        "exports": page.collection.errands.create(
            kind="export",
            state="done",
            options={"format": "xlsx"},
            result={"name": "a.xlsx", "size": 1},
            output=ContentFile(b"a", "a.xlsx"),
        ),
        "release-files": release.files.create(name="a", size=1, file=ContentFile(b"a", "a")),
    }
