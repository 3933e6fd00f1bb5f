"""Record templates: which fields a record has, their types, and where to find them."""

from typing import Annotated, Literal

import msgspec

from recognition import template_rules
from recognition.language import as_shown

FieldType = Literal[
    "surname",
    "given_names",
    "full_name",
    "place",
    "date",
    "age",
    "number",
    "choice",
    "ticks",
    "text",
]
NAME_TYPES = ("surname", "given_names", "full_name")
Event = Literal["birth", "baptism", "marriage", "death", "burial", "census"]
Whose = Literal[
    "subject", "father", "mother", "spouse", "groom", "groom_father", "groom_mother", "bride",
    "bride_father", "bride_mother", "godparent", "godfather", "godmother", "witness", "officiant",
]  # fmt: skip
Fact = Literal[
    "name", "sex", "age", "months", "occupation", "relationship", "household", "event", "birth",
    "baptism", "marriage", "death", "burial", "residence", "other",
]  # fmt: skip
TALLEST_ROW = 12
Area = tuple[int, int, int, int]  # left, top, right and bottom, in the sample page's pixels


class Field(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]{0,59}\Z")]
    label: str
    type: FieldType
    instructions: str = ""
    enabled: bool = True
    sorted: bool = False  # the register lists its records in this field's alphabetical order
    carries_down: bool = False  # a place left empty means the same as above
    # Commonest first. A `choice` allows no others; for the other types they are only likely.
    choices: tuple[str, ...] = ()
    word_list: Literal["", "relationships", "occupations", "counties"] = ""
    marks: tuple[str, ...] = ()  # what a clerk may add after a listed value, which is left out
    printed: bool = False  # the blank form has it already, so it is no sign of a record
    on_lines: tuple[int, ...] = ()  # of a tall row, from 1; with none, it may be on any
    after: str = ""  # what the blank form prints before it in its cell, which is left out
    # In prose, the tags of the words that fill it. A `choice` with none names the record's kind.
    categories: tuple[str, ...] = ()
    persons: tuple[str, ...] = ()  # the first of these that the act has; with none, anyone
    kin: tuple[str, ...] = ()  # persons who are likely to have the same surname
    in_margin: bool = False  # the note in the margin repeats it
    many: bool = False  # it lists everyone who fits, such as witnesses
    # What it means in a family tree. Left empty, they follow from its type, tags and label.
    whose: Literal["", Whose] = ""
    fact: Literal["", Fact] = ""

    @property
    def shown_label(self) -> str:
        return as_shown(self.label)

    @property
    def shown_instructions(self) -> str:
        return as_shown(self.instructions)

    @property
    def list_name(self) -> str:
        """The shipped list that its values are likely to be on, if any."""
        return self.word_list or ("places" if self.type == "place" else "")

    def takes(self, category: str, person: str) -> bool:
        return category in self.categories and (not self.persons or person in self.persons)


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    width: Annotated[float, msgspec.Meta(gt=0)]  # against the other columns
    fields: tuple[str, ...] = ()  # written one after another in the cell
    heading: str = ""
    tick: str = ""  # the value that a mark in this column gives to its `ticks` field

    @property
    def is_read(self) -> bool:
        return bool(self.fields) and not self.tick


class Spot(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Where a form, or a table's heading, has a field. A field may have several."""

    field: str
    box: Area
    after: tuple[str, ...] = ()  # the printed words that lead to it, in each known printing
    continues: bool = False  # it carries on from the field's spot before it, and is no repeat


class Agreement(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Values that go together in a record, such as a daughter and her sex."""

    when: str
    then: str
    is_one_of: tuple[str, ...]
    contains: tuple[str, ...] = ()  # any of these words
    is_named: Literal["", "F", "M"] = ""  # or starts with a given name of this sex


class Anchor(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Printed words on the sample page, by which other pages are registered to it."""

    text: str
    box: Area


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One kind of record in prose, such as a baptism among burials."""

    name: str
    words: tuple[str, ...] = ()  # that tell it from the other kinds
    persons: tuple[str, ...] = ()  # who appear in it, and tell it too
    categories: tuple[str, ...] = ()  # of its mentions, where each mention is a record
    fields: tuple[str, ...] = ()  # those that it has; with none, all


class RecordTemplate(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    format: Literal[1]
    title: str
    kind: Literal["table", "form", "prose"]
    language: Literal["fr", "en", "es", "la"]
    fields: Annotated[tuple[Field, ...], msgspec.Meta(min_length=1)]
    years: tuple[int, int] = (1500, 2100)
    body: Area | None = None  # the table below its printed heading
    lines: Annotated[int, msgspec.Meta(ge=0, le=200)] = 0  # ruled rows; 0 finds rows from writing
    row_height: Annotated[int, msgspec.Meta(ge=1, le=TALLEST_ROW)] = 1  # in lines of writing
    columns: tuple[Column, ...] = ()
    spots: tuple[Spot, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    agreements: tuple[Agreement, ...] = ()
    remarks: tuple[str, ...] = ()  # set phrases that are written across a table and are no record
    kinds: tuple[Kind, ...] = ()
    openings: tuple[str, ...] = ()  # set phrases that start an act
    closings: tuple[str, ...] = ()  # and that come near its end
    each_mention: bool = False  # a record for each mention, and not for each act
    tags_from: Literal["both", "text", "images"] = "both"  # in both, the images check the text
    event: Literal["", Event] = ""  # what a record tells of, unless one of its fields says

    def __post_init__(self) -> None:
        template_rules.check(self)

    @property
    def shown_title(self) -> str:
        return as_shown(self.title)

    @property
    def enabled_fields(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.enabled)

    @property
    def heading_ids(self) -> frozenset[str]:
        """The fields that a table has once a page, and that every row repeats."""
        return frozenset(spot.field for spot in self.spots if self.kind == "table")

    @property
    def read_columns(self) -> list[int]:
        return [number for number, column in enumerate(self.columns) if column.is_read]

    def fields_by_tiers(self, column: int) -> dict[tuple[int, ...], list[str]]:
        """A column's fields, by the lines of the row that they share, which count from 0."""
        shared: dict[tuple[int, ...], list[str]] = {}
        for name in self.columns[column].fields:
            lines = set(self.field(name).on_lines or range(1, self.row_height + 1))
            shared.setdefault(tuple(sorted(line - 1 for line in lines)), []).append(name)
        return shared

    def field(self, field_id: str) -> Field:
        return next(field for field in self.fields if field.id == field_id)
