"""Whom to name where the index is published."""

from django.db.models import Exists, OuterRef

from archive.models import Answer, Collection
from recognition.text import fold


def credited(collection: Collection) -> list[str]:
    own = Answer.objects.counted().filter(collection=collection, author=OuterRef("user"))
    members = collection.memberships.filter(Exists(own), credited=True).select_related("user")
    return sorted((each.user.get_full_name() or str(each.user) for each in members), key=fold)
