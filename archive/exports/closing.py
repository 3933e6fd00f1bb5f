"""What is amiss in a batch that is about to be closed. None of it stops a release."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.exports import numbering
from archive.exports.numbering import Break
from archive.exports.selection import Selection
from archive.models import Batch, Content, Job, Value
from archive.models.pages import SECOND_SCAN
from recognition.record_templates import Field

ACT_NUMBERS = ("number", "act_number", "entry_number")
MOST_NAMED = 30


@dataclass(frozen=True)
class Finding:
    text: str
    page_id: int


@dataclass(frozen=True)
class Check:
    title: str
    findings: list[Finding]

    @property
    def named(self) -> list[Finding]:
        return self.findings[:MOST_NAMED]

    @property
    def more(self) -> int:
        return len(self.findings) - len(self.named)

    @property
    def sentence(self) -> str:
        more = [_("and %d more") % self.more] if self.more else []
        return f"{self.title}: {'; '.join([each.text for each in self.named] + more)}."


def checks(batch: Batch) -> list[Check]:
    """Act numbers are checked only where a template has them."""
    done = Q(read_at__isnull=False, misfit="") | Q(holds_no_records=True)
    failed = Q(job__state=Job.State.FAILED)
    open_fields = Q(tally__to_check__gt=0) | Q(tally__disputed__gt=0)
    return [
        Check(_("Pages with open fields"), _pages(batch, open_fields)),
        Check(_("Pages not read"), _pages(batch, ~done & ~failed)),
        Check(_("Pages that failed"), _pages(batch, failed)),
        _folios(batch),
        *(
            Check(
                _("Gaps and repeats in “%s”") % field.shown_label,
                _act_numbers(batch, each.pk, field),
            )
            for each in Selection.of_batch(batch).templates
            for field in each.current.definition.enabled_fields
            if field.id in ACT_NUMBERS or (field.type == "number" and field.sorted)
        ),
    ]


def _pages(batch: Batch, which: Q) -> list[Finding]:
    return [Finding(*row) for row in batch.pages.filter(which).values_list("name", "pk")]


def _folios(batch: Batch) -> Check:
    """A page that a person has set aside as filmed twice is no repeat."""
    pages = batch.pages.exclude(folio="").exclude(SECOND_SCAN)
    if folios := list(pages.values_list("pk", "folio")):
        return Check(_("Gaps and repeats in the folios"), _worded(numbering.in_folios(folios)))
    breaks = numbering.in_names(batch.pages.values_list("pk", "name"))
    return Check(_("Gaps and repeats in the pages’ names"), _worded(breaks))


def _act_numbers(batch: Batch, template: int, field: Field) -> list[Finding]:
    pages = batch.pages.filter(version__template=template)
    values = Value.objects.filter(
        field__record__page__in=pages,
        field__record__removed=False,
        field__key=field.id,
        content=Content.TEXT,
    ).order_by("field__record__page__position", "field__record__position")
    return _worded(numbering.in_folios(values.values_list("field__record__page", "written")))


def _worded(breaks: list[Break]) -> list[Finding]:
    repeated, one, several = (
        _("%(first)s is repeated"),
        _("%(first)s is missing"),
        _("%(first)s to %(last)s are missing"),
    )
    return [
        Finding(
            (repeated if b.repeated else one if b.first == b.last else several) % vars(b), b.page_id
        )
        for b in breaks
    ]
