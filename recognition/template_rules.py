"""How the parts of a record template must fit together."""

from typing import TYPE_CHECKING

from recognition.language import gettext
from recognition.tagging.tags import CATEGORIES, PERSONS

if TYPE_CHECKING:
    from recognition.record_templates import RecordTemplate

RESERVED_IDS = {
    "page",
    "row",
    "needs_review",
    "unsure",
    "record_id",
    "machine_only",
    "single_keyed",
}


def check(template: "RecordTemplate") -> None:
    """The first rule that is broken raises a ValueError, which msgspec passes on as its own."""
    rules = _check_prose, _check_ids, _check_choices, _check_columns, _check_lines, _check_extents
    for rule in rules:
        rule(template)


def _check_ids(template: "RecordTemplate") -> None:
    ids = [field.id for field in template.fields]
    placed = [name for column in template.columns for name in column.fields]
    spotted = [spot.field for spot in template.spots]
    for name in ids + placed + spotted + [n for kind in template.kinds for n in kind.fields]:
        if name in RESERVED_IDS:
            raise ValueError(
                gettext("the field id `{name}` is reserved for a column of the index").format(
                    name=name
                )
            )
        if ids.count(name) != 1:
            raise ValueError(
                gettext("`fields` must define `{name}` exactly once").format(name=name)
            )
        if template.kind != "prose" and (name in placed) == (name in spotted):
            raise ValueError(
                gettext("`{name}` must be placed either by `columns` or by `spots`").format(
                    name=name
                )
            )
        if placed.count(name) > 1 and template.field(name).type != "ticks":
            raise ValueError(
                gettext("`columns` must place `{name}` exactly once").format(name=name)
            )
    for name in (name for each in template.agreements for name in (each.when, each.then)):
        if name not in placed:
            raise ValueError(
                gettext("`agreements` names `{name}`, which no column holds").format(name=name)
            )


def _check_choices(template: "RecordTemplate") -> None:
    for field in template.fields:
        if field.type == "choice" and not field.choices:
            raise ValueError(
                gettext("the field `{id}` is a choice, so it needs `choices`").format(id=field.id)
            )


def _check_columns(template: "RecordTemplate") -> None:
    for number, column in enumerate(template.columns, 1):
        ticked = [template.field(name).type == "ticks" for name in column.fields]
        if (any(ticked) or column.tick) and not (ticked == [True] and column.tick):
            raise ValueError(
                gettext("column {number} needs both a `tick` and one `ticks` field").format(
                    number=number
                )
            )
    if (template.kind == "table") != any(column.fields for column in template.columns):
        raise ValueError(
            gettext("a table needs `columns` with fields in them, and a form has none")
        )


def _check_lines(template: "RecordTemplate") -> None:
    for field in template.fields:
        if not all(1 <= line <= template.row_height for line in field.on_lines):
            raise ValueError(
                gettext("“{label}” is on a line that a row of {count} does not have").format(
                    label=field.label, count=template.row_height
                )
            )
    for number in range(len(template.columns)):
        taken = [tier for tiers in template.fields_by_tiers(number) for tier in tiers]
        if len(taken) > len(set(taken)):
            raise ValueError(
                gettext(
                    "in column {number}, any two fields must be on the same lines or share none"
                ).format(number=number + 1)
            )


def _check_extents(template: "RecordTemplate") -> None:
    if template.lines and not template.body:
        raise ValueError(gettext("`lines` needs `body`"))
    for area in filter(
        None, [template.body, *(each.box for each in template.spots + template.anchors)]
    ):
        if area[0] >= area[2] or area[1] >= area[3]:
            raise ValueError(
                gettext("the box {area} must be left, top, right, bottom").format(area=list(area))
            )
    if not 1000 <= template.years[0] <= template.years[1] <= 2999:
        raise ValueError(gettext("`years` must be a first and a last year, from 1000 to 2999"))


def _check_prose(template: "RecordTemplate") -> None:
    if template.kind != "prose":
        if template.kinds or any(field.categories for field in template.fields):
            raise ValueError(gettext('`kinds` and `categories` need kind = "prose"'))
        return
    if template.columns or template.spots:
        raise ValueError(gettext("prose has no `columns` or `spots`: give each field `categories`"))
    for field in template.fields:
        _check_tags(
            gettext("the field `{id}`").format(id=field.id),
            field.categories,
            field.persons + field.kin,
        )
        names = {kind.name for kind in template.kinds}
        if not (field.categories or (field.type == "choice" and names)):
            raise ValueError(gettext("the field `{id}` needs `categories`").format(id=field.id))
        if not (field.categories or names <= set(field.choices)):
            raise ValueError(
                gettext("the field `{id}` needs each kind's name among its `choices`").format(
                    id=field.id
                )
            )
        if field.type == "ticks":
            raise ValueError(
                gettext("the field `{id}` cannot be `ticks` in prose").format(id=field.id)
            )
    for kind in template.kinds:
        _check_tags(
            gettext("the kind “{name}”").format(name=kind.name), kind.categories, kind.persons
        )


def _check_tags(owner: str, categories: tuple[str, ...], persons: tuple[str, ...]) -> None:
    for given, known in ((categories, CATEGORIES), (persons, PERSONS)):
        if unknown := [name for name in given if name not in known]:
            raise ValueError(
                gettext("{owner} cannot have “{unknown}”; use one of {known}").format(
                    owner=owner, unknown=unknown[0], known=", ".join(known)
                )
            )
