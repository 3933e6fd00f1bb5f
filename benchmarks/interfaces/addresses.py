"""Every URL, aimed at something drawn at random from the collection."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.files.base import ContentFile
from django.db.models import Max
from django.urls import URLPattern, URLResolver, reverse

from archive.accounts.invitations import invite
from archive.models import Collection, Page, Role, Task, User
from archive.urls import urlpatterns

BOX = {"x": 100, "y": 100, "w": 380, "h": 40}
ASKED = {
    **dict.fromkeys(["crop", "public-crop", "like-word"], BOX),
    "words": {"word": "Martin"},
    "spellings": {"field": "surname", "typed": "Mar"},
    "examples": {"typed": "Mar"},
    "api:search": {"name": "Martin"},
}


def patterns(
    among: Sequence[URLPattern | URLResolver] = urlpatterns, prefix: str = ""
) -> Iterator[tuple[str, URLPattern]]:
    for each in among:
        if isinstance(each, URLResolver):
            yield from patterns(each.url_patterns, f"{each.namespace}:")
        else:
            yield f"{prefix}{each.name}", each


class Addresses:
    def __init__(self, collection: Collection, archivist: User) -> None:
        self.rng, self.last = random.Random(0), Page.objects.aggregate(last=Max("pk"))["last"]
        page, file = Page.objects.earliest("pk"), lambda: ContentFile(b"a", "a.xlsx")
        errand = {"state": "done", "author": archivist, "batch": page.batch}
        release = page.batch.releases.create(number=page.batch.releases.count() + 1)
        self.invitation = invite(collection, Role.VOLUNTEER, archivist)
        self.fixed = {
            "collections": collection,
            "invitations": self.invitation,
            "members": collection.memberships.latest("pk"),
            "templates": page.batch.template,
            "versions": page.version,
            "notes": collection.notes.create(page=page, kind="note", text="A note"),
            "trials": page.trials.create(author=archivist),
            "errands": collection.errands.create(kind="folder", **errand),
            "exports": collection.errands.create(
                kind="export",
                options={"format": "xlsx"},
                result={"name": "a.xlsx", "size": 1},
                output=file(),
                **errand,
            ),
            "release-files": release.files.create(name="a", size=1, file=file()),
        }

    def of(self, name: str, pattern: URLPattern) -> str:
        """What the collection has none of gets the id 0, and so is not found."""
        converters: dict[str, Any] = getattr(pattern.pattern, "converters", {})
        if not converters:
            return reverse(name)
        page = Page.objects.filter(pk__gte=self.rng.randint(1, self.last)).earliest("pk")
        record = self.rng.choice(page.records.all())
        if converters.keys() & {"uuid", "record_id"}:
            return reverse(name, args=[record.uuid])
        if "token" in converters:
            return reverse(name, args=[self.invitation.token])
        subjects = self.fixed | {
            "batches": page.batch,
            "jobs": page.job,
            "pages": page,
            "records": record,
            "fields": record.fields.first(),
            "lines": page.lines.first(),
            "tasks": Task.objects.filter(page=page).first(),
        }
        parts = reverse(name, args=[0]).split("/")
        return reverse(name, args=[next((subjects[p].pk for p in parts if p in subjects), 0)])
