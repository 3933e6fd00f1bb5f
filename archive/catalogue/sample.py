"""The synthetic register behind the "try a sample" button."""

from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

import recognition
from archive.catalogue.collections import create_collection
from archive.intake.receiving import receive
from archive.models import Batch, Collection, User
from recognition.template_files import load_template

SCANS = Path(recognition.__file__).with_name("samples")
PRESET = "fr-tables-decennales"


@transaction.atomic
def load_sample(user: User) -> Batch:
    collection = Collection(
        title=_("Sample register"),
        description=_("Synthetic pages to try things on. Nobody in them ever lived."),
        is_sample=True,
    )
    create_collection(collection, load_template(PRESET), user)
    batch = collection.batches.create(
        template=collection.templates.get(), title=_("Ten-year table of births (synthetic)")
    )
    for scan in sorted(SCANS.glob("*.jpg")):
        with scan.open("rb") as content:
            receive(batch, scan.name, File(content))
    return batch
