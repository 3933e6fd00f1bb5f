"""Noticing a page that was filmed twice. A person decides what becomes of it."""

from archive.intake.pictures import view_of
from archive.models import Fingerprint, Page
from recognition import twins
from recognition.arrays import Grey
from recognition.images import to_grey

REACH = 2000  # pages either way
CLOSE_LOOKS = 3


def find_twin(page: Page, upright: Grey) -> Page | None:
    """A page is compared once, so that a person's word stands when it is read again."""
    own = Fingerprint.objects.filter(page=page, compared=False).first()
    if not own or page.upload.copy_wanted:
        return None
    near = Fingerprint.objects.filter(
        page__batch=page.batch_id,
        page__position__range=(page.position - REACH, page.position + REACH),
        page__holds_no_records=False,
        page__upload__copy_wanted=False,
    )
    others = list(near.exclude(page=page).values_list("page", "data"))
    places = twins.likeliest(bytes(own.data), [bytes(data) for _, data in others], CLOSE_LOOKS)
    alike = (Page.objects.get(pk=others[place][0]) for place in places)
    return next((one for one in alike if twins.same_page(upright, to_grey(view_of(one)))), None)


def note_twin(page: Page, twin: Page | None) -> None:
    if twin:
        first, second = sorted([page, twin], key=lambda each: each.position)
        Page.objects.filter(pk=second.pk, twin=None).update(twin=first)
    Fingerprint.objects.filter(page=page).update(compared=True)
