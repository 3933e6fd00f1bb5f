"""What is shown of a match."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.models import UNCHECKED, UNSETTLED, Basis, Content, Page, Record, Value
from archive.review.framing import snippet
from archive.search.acts import halves
from archive.search.indexing import kind_of
from archive.search.ranking import Match, Reason
from archive.search.spotting import Spot
from archive.search.variants import How
from archive.search.visibility import Viewer
from recognition.record_templates import Field
from recognition.results import Box

MOST_DETAILS = 6
WIDEST_CROP = 14  # in its own heights


@dataclass(frozen=True)
class Detail:
    label: str
    text: str
    matched: bool


@dataclass(frozen=True)
class Hit:
    record: Record
    field: int | None  # the first that matched
    written: Spot | None  # where its word is written out
    title: str
    role: str  # the label of a whole name, such as the father's
    details: list[Detail]
    reasons: list[str]
    standing: tuple[str, str]  # a tint and its words, for the least sure field that matched
    crop: Box
    ditto_source: Spot | None
    may_edit: bool
    is_public: bool  # it has a page that anyone can read
    as_outsider: bool  # the viewer is no member of its collection


def hits(viewer: Viewer, matches: Sequence[Match]) -> list[Hit]:
    related = Record.objects.select_related("page__batch__collection", "page__version")
    records = related.in_bulk([match.record for match in matches])
    acts = {pk: [half.pk for half in halves(record)] for pk, record in records.items()}
    pks = [pk for act in acts.values() for pk in act]
    seen = list(viewer.records(pks).values_list("pk", flat=True))
    public = set(Viewer(None).records(pks).values_list("pk", flat=True))
    of_seen = Q(field__record__among=seen)
    values = Value.objects.filter(of_seen).exclude(pk__among=viewer.withheld(of_seen))
    shown: dict[int, list[Value]] = defaultdict(list)
    values = values.select_related("field__record", "ditto_of__field__record")
    for value in values.prefetch_related("field__record__page", "ditto_of__field__record__page"):
        shown[value.field.record_id].append(value)
    return [
        _hit(
            viewer, match, records[pk], [v for half in acts[pk] for v in shown[half]], pk in public
        )
        for match in matches
        if (pk := match.record) in seen
    ]


def _hit(viewer: Viewer, match: Match, record: Record, own: list[Value], public: bool) -> Hit:
    page = record.page
    fields = [reason.field for reason in match.reasons if reason.field]
    # Where an act's halves both have a field, the one that matched or has text, else the first.
    own = sorted(own, key=lambda value: (value.pk not in fields, not _text(value)))
    values = {value.field.key: value for value in reversed(own)}
    cells = {f: values[f.id] for f in page.definition.enabled_fields if f.id in values}
    matched = [value for pk in fields for value in cells.values() if value.pk == pk]
    names = _names(cells, matched)
    others = [(f, v) for f, v in cells.items() if v not in names and _text(v)]
    others.sort(key=lambda cell: (cell[1] not in matched, not kind_of(cell[0])))
    boxes = [value.field.box for value in matched + names if value.field.record_id == record.pk]
    return Hit(
        record=record,
        field=next(iter(fields), None),
        written=_spot(matched[0].ditto_of or matched[0]) if matched else None,
        title=", ".join(filter(None, map(_text, names))),
        role=next(
            (f.shown_label for f, v in cells.items() if v in names and f.type == "full_name"), ""
        ),
        details=[Detail(f.shown_label, _text(v), v in matched) for f, v in others[:MOST_DETAILS]],
        reasons=_explained(match),
        standing=_standing(matched or list(cells.values())),
        crop=_crop(page, boxes or [record.box]),
        ditto_source=next((_spot(value.ditto_of) for value in matched if value.ditto_of), None),
        may_edit=page.batch.collection_id in viewer.member_of - {*viewer.blind_in},
        is_public=public,
        as_outsider=page.batch.collection_id not in viewer.member_of,
    )


def _spot(value: Value) -> Spot:
    return Spot(value.field.record.page, value.field.box)


def _names(cells: dict[Field, Value], matched: list[Value]) -> list[Value]:
    """The person that was found: a whole name that matched, or else the record's own."""
    whole = [value for field, value in cells.items() if field.type == "full_name"]
    parts = [value for field, value in cells.items() if field.type in ("surname", "given_names")]
    if found := [value for value in matched if value in whole]:
        return found[:1]
    return parts or whole[:1]


def _text(value: Value) -> str:
    return value.standard or ("" if value.content == Content.DITTO else value.written)


def _crop(page: Page, boxes: list[Box]) -> Box:
    """The first box, with as many of the others as lie near enough to stay legible."""
    crop = first = boxes[0]
    for box in boxes[1:]:
        wider = Box.around([crop, box])
        if wider.h < 2 * first.h and wider.w < WIDEST_CROP * wider.h:
            crop = wider
    return snippet(page, crop)


def _standing(values: list[Value]) -> tuple[str, str]:
    bases = {v.basis for value in values for v in (value, value.ditto_of) if v}
    doubted = not bases or bool(bases & {*UNSETTLED})
    return standing(doubted, Basis.ACCEPTED in bases, bool(bases & {*UNCHECKED}))


def standing(doubted: bool, unseen: bool, single_keyed: bool) -> tuple[str, str]:
    """A tint and its words, for the worst that can be said."""
    if doubted:
        return "middle", _("Not checked")
    if unseen:
        return "accepted", _("Accepted unseen")
    return ("single", _("Single-keyed")) if single_keyed else ("checked", _("Checked"))


def _explained(match: Match) -> list[str]:
    reasons = list(dict.fromkeys(filter(None, map(_reason, match.reasons))))
    if not match.in_years:
        reasons.append(_("The year is possible, but not certain."))
    return reasons or [_("Exact match.")]


def _reason(reason: Reason) -> str:
    words = {"found": reason.variant.text.title(), "typed": reason.word.title()}
    likeness = {
        How.SAME: "",
        How.FORM: _("“%(found)s” is a form of “%(typed)s”."),
        How.SOUND: _("“%(found)s” sounds like “%(typed)s”."),
        How.SPELLING: _("“%(found)s” is spelt like “%(typed)s”."),
    }[reason.variant.how]
    where = ""
    if reason.alternative:
        where = _("The machine thinks it may read “%(found)s”.")
    elif not reason.field:
        where = _("The register is from “%(found)s”.")
    return f"{where} {likeness}".strip() % words
