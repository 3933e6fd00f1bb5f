"""The order of a batch's pages: by their names, but for those that were put somewhere."""

from django.db import transaction
from django.db.models import F, Max

from archive.models import Batch, Page, Upload
from archive.review.staleness import mark_stale
from recognition.file_names import natural_key, page_name


def lock(batch: Batch) -> None:
    """Changes to the order take turns."""
    Batch._base_manager.select_for_update(no_key=True).get(pk=batch.pk)


def end_of(batch: Batch) -> int:
    last: int = batch.pages.aggregate(last=Max("position", default=0))["last"]
    return last + 1


def natural_place(batch: Batch, name: str) -> int:
    """That of the first page which its name puts after this one, found by halving."""
    by_name, key = batch.pages.filter(placed=False), natural_key(name)
    low, high = 1, (place := end_of(batch))
    middle = high - 1  # files mostly come in order
    while low < high:
        found = by_name.filter(position__gte=middle).values_list("name", "position").first()
        if found and natural_key(found[0]) <= key:
            low = found[1] + 1
        else:
            high, place = middle, found[1] if found else place
        middle = (low + high) // 2
    return place


def make_room(batch: Batch, position: int, count: int) -> None:
    """Call this with the batch locked."""
    relink_from(batch, position)
    batch.pages.filter(position__gte=position).update(position=F("position") + count)


@transaction.atomic
def move(page: Page, position: int) -> None:
    batch = page.batch
    lock(batch)
    page.refresh_from_db(fields=["position"])
    old, new = page.position, max(1, min(position, end_of(batch) - 1))
    if new == old:
        return
    relink_from(batch, old + 1)
    passed = batch.pages.filter(position__range=sorted([old, new]))
    passed.update(position=F("position") + (1 if new < old else -1))
    batch.pages.filter(pk=page.pk).update(position=new, placed=True)
    relink_from(batch, new)
    relink_from(batch, new + 1)


def part_at(upload: Upload) -> None:
    """A file that does not open comes between the rows of the pages around it."""
    relink_from(upload.batch, natural_place(upload.batch, page_name(upload.name)))


def relink_from(batch: Batch, position: int) -> None:
    """The first page with records from here on follows another one now, and so do its dittos."""
    page = batch.pages.filter(position__gte=position, holds_no_records=False).first()
    if page and page.read_at:
        mark_stale(batch.collection, pk=page.pk)
