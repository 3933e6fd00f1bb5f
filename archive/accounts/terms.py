"""The terms on which people contribute to a collection."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from archive.models import Collection

STANDARD = _(
    "You give your work freely. The archive may keep, correct and publish it, and let others "
    "reuse it.\n\n"
    "You copy or pass on the scans only if the archive allows it.\n\n"
    "Your answers are kept with your username. The collection’s archivists can see how accurate "
    "they are; other volunteers cannot."
)


@dataclass(frozen=True)
class Consent:
    """What a person agreed to on joining."""

    terms: str
    credited: bool = False


def terms_of(collection: Collection) -> str:
    return collection.terms or str(STANDARD)
