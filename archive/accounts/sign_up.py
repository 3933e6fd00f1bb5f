"""Collections that anyone may join."""

from django.db.models import QuerySet

from archive.models import Collection, User


def open_collections(newcomer: User | None = None) -> QuerySet[Collection]:
    """With a newcomer, those that they have yet to join."""
    found = Collection.objects.filter(open_sign_up=True).order_by("title", "pk")
    return found.exclude(memberships__user=newcomer) if newcomer else found
