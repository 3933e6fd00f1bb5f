"""What an export says of itself. Only the audit claims an error rate."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.catalogue import progress
from archive.exports.credits import credited
from archive.exports.selection import Selection
from archive.models import Job
from archive.review.audit import Audit, audit, is_enough
from archive.review.numbers import figure, percent
from recognition.scoring.intervals import Interval


@dataclass(frozen=True)
class Summary:
    """It counts all that is selected, whichever records the options leave out."""

    title: str
    pages: int
    unread: int  # pages, less the failed
    failed: int  # pages
    unopened: int  # files that gave no pages
    stale: int  # pages whose values are being settled again
    records: int
    fields: int
    checked: int  # fields, as are the next three
    single_keyed: int
    accepted: int
    open: int  # disputed, or not finished
    error: Interval | None  # among the whole collection's finished fields
    error_unseen: Interval | None  # among those accepted unseen
    credits: tuple[str, ...]
    left_out: tuple[str, ...] = ()  # by the options, in words

    @property
    def checking(self) -> str:
        return _(
            "Records: %(records)s. Fields: %(fields)s, of which %(checked)s checked,"
            " %(single_keyed)s single-keyed, %(accepted)s accepted unseen"
            " and %(open)s not checked."
        ) % {key: figure(n) for key, n in vars(self).items() if isinstance(n, int)}

    @property
    def audited(self) -> str:
        said = [
            _("The audit finds %s of the collection’s finished fields wrong.") % _rate(self.error)
            if self.error
            else _("No error rate can be claimed yet: too little has been audited.")
        ]
        if self.error_unseen:
            said.append(_("Of those accepted unseen, %s are wrong.") % _rate(self.error_unseen))
        return " ".join(said)

    @property
    def warnings(self) -> list[str]:
        unread = ngettext(
            "%d page has not been read, and its records are missing.",
            "%d pages have not been read, and their records are missing.",
            self.unread,
        )
        failed = ngettext(
            "Reading failed on %d page, whose records may be missing.",
            "Reading failed on %d pages, whose records may be missing.",
            self.failed,
        )
        unopened = ngettext(
            "%d file could not be opened, and its pages are missing.",
            "%d files could not be opened, and their pages are missing.",
            self.unopened,
        )
        counted = [(unread, self.unread), (failed, self.failed), (unopened, self.unopened)]
        return [text % count for text, count in counted if count]

    @property
    def text(self) -> str:
        return "\n\n".join([self.title, *self.sentences]) + "\n"

    @property
    def sentences(self) -> list[str]:
        """All of it in words, for a format that has room for a note."""
        credits = [_("Keyed by %s.") % ", ".join(self.credits)] if self.credits else []
        return [self.checking, *self.left_out, self.audited, *self.warnings, *credits]


def summarise(selection: Selection, title: str = "", found: Audit | None = None) -> Summary:
    """`found` spares a second look at the audit."""
    counts = progress.of_batches(selection.batches, selection.template)
    rates = (found or audit(selection.collection)).overall
    failed = Job.objects.filter(upload__batch__in=selection.batches, state=Job.State.FAILED)
    return Summary(
        title=title or selection.title,
        pages=counts.pages,
        unread=counts.unread - counts.failed,
        failed=counts.failed,
        unopened=failed.filter(page=None).count(),
        stale=counts.stale,
        records=counts.records,
        fields=counts.fields,
        checked=counts.checked,
        single_keyed=counts.single_keyed,
        accepted=counts.accepted,
        open=counts.disputed + counts.doubted,
        error=if_enough(rates.finished),
        error_unseen=if_enough(rates.accepted),
        credits=tuple(credited(selection.collection)),
    )


def if_enough(found: Interval | None) -> Interval | None:
    return found if is_enough(found) else None


def _rate(found: Interval) -> str:
    shares = {key: percent(getattr(found, key)) for key in ("rate", "low", "high")}
    return _("%(rate)s (95%% interval %(low)s to %(high)s, from %(n)s samples)") % (
        shares | {"n": figure(found.samples)}
    )
