"""Starting a collection."""

from django.db import transaction

from archive.catalogue.record_templates import add_template
from archive.models import Collection, Membership, Role, User
from recognition.record_templates import RecordTemplate


@transaction.atomic
def create_collection(
    collection: Collection, template: RecordTemplate | None, founder: User
) -> None:
    collection.save()
    Membership.objects.create(user=founder, collection=collection, role=Role.ARCHIVIST)
    if template:
        add_template(collection, template, founder)
