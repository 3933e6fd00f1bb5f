"""Closing a batch freezes its index as files. Keying goes on, into the next release."""

from collections.abc import Iterator
from tempfile import TemporaryFile

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import DatabaseError, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.exports.building import built, reporter
from archive.exports.changes import mark_of
from archive.exports.closing import checks
from archive.exports.export import Export, Progress
from archive.exports.formats import FORMATS, SUMMARY
from archive.exports.selection import Selection
from archive.exports.snapshot import Snapshot, at_one_moment
from archive.jobs import claims, errands
from archive.models import Batch, Errand, Release, ReleaseFile, User
from archive.storage.checksums import digest_of
from recognition.errors import InputError

RELEASE = "release"
HELD = ("csv", "plain-csv", "xlsx", "jsonl", "gedcom551")
CHECKSUMS = "SHA256SUMS.txt"


@transaction.atomic
def start_release(batch: Batch, author: User) -> Errand:
    """A batch has one in the making at most, so a second click makes no second release."""
    Batch.objects.select_for_update().get(pk=batch.pk)
    last = closings_of(batch).last()
    if last and last.busy:
        return last
    return errands.start(kind=RELEASE, collection=batch.collection, batch=batch, author=author)


def closings_of(batch: Batch) -> QuerySet[Errand]:
    return batch.errands.filter(kind=RELEASE).order_by("pk")


def freeze(errand: Errand) -> None:
    assert errand.batch
    files: list[ReleaseFile] = []
    try:
        release = _write(errand.batch, reporter(errand), files)
        with claims.finishing(errand):
            release.author = errand.author
            release.save()
            release.files.add(*files, bulk=False)
            Errand.objects.filter(pk=errand.pk).update(result={"release": release.pk})
    except DatabaseError:
        raise  # the commit may have gone through all the same, so the files stay
    except Exception:
        for each in files:
            each.file.delete(save=False)
        raise


def _write(batch: Batch, progress: Progress, files: list[ReleaseFile]) -> Release:
    """Each file joins `files` as it is stored, so that a failure can take it away again."""
    selection = Selection.of_batch(batch)
    Export(selection).settle(progress)
    with TemporaryFile() as spool:
        with at_one_moment():
            batch.refresh_from_db()
            number = (batch.releases.aggregate(last=Max("number"))["last"] or 0) + 1
            title = _("%(title)s, release %(number)d") % {
                "title": batch.title[:80],
                "number": number,
            }
            snapshot = Snapshot(selection, title, spool)
            amiss = [check.sentence for check in checks(batch) if check.findings]
            notes = [*snapshot.summary.sentences, *amiss]
            release = Release(batch=batch, number=number, notes=notes, mark=mark_of(batch))
        for each in _formats(snapshot, progress, notes):
            files.append(each)
    said = [title, batch.citation, timezone.now().date().isoformat(), *notes]
    files.append(_text(SUMMARY.file_name(title), "\n\n".join(filter(None, said))))
    files.append(_text(CHECKSUMS, "\n".join(f"{each.sha256}  {each.name}" for each in files)))
    return release


def _formats(snapshot: Snapshot, progress: Progress, notes: list[str]) -> Iterator[ReleaseFile]:
    """A format that cannot hold these records is left out, with its reason among the notes."""
    for step, format in enumerate(FORMATS[name] for name in HELD):
        try:
            with built(snapshot, format, _within(step, progress)) as file:
                yield _stored(file, format.content_type)
        except InputError as error:
            notes.append(
                _("%(format)s is left out: %(why)s") % {"format": format.label, "why": error}
            )


def _within(step: int, progress: Progress) -> Progress:
    return lambda done, total: progress(step * total + done, len(HELD) * total)


def _text(name: str, text: str) -> ReleaseFile:
    return _stored(ContentFile(f"{text}\n".encode(), name), SUMMARY.content_type)


def _stored(file: "File[bytes]", content_type: str) -> ReleaseFile:
    kept = ReleaseFile(
        name=file.name or "", content_type=content_type, size=file.size, sha256=digest_of(file)
    )
    kept.file.save(kept.sha256[:16], file, save=False)
    return kept
