"""Record templates: which fields a record has, their types, and where to find them."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from recognition.errors import InputError

PRESETS = Path(__file__).with_name("presets")
RESERVED_IDS = {"page", "row", "needs_review", "unsure", "record_id", "machine_only"}

FieldType = Literal["surname", "given_names", "full_name", "place", "date", "text"]
NAME_TYPES = ("surname", "given_names", "full_name")


class Field(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]{0,59}\Z")]
    label: str
    type: FieldType
    instructions: str = ""
    enabled: bool = True
    sorted: bool = False  # the register lists its records in this field's alphabetical order


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    width: Annotated[float, msgspec.Meta(gt=0)]  # against the other columns
    fields: tuple[str, ...] = ()  # written one after another in the cell
    heading: str = ""


class RecordTemplate(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    title: str
    kind: Literal["table"]
    language: Literal["fr", "en", "es", "la"]
    fields: Annotated[tuple[Field, ...], msgspec.Meta(min_length=1)]
    columns: Annotated[tuple[Column, ...], msgspec.Meta(min_length=1)]
    years: tuple[int, int] = (1500, 2100)

    def __post_init__(self) -> None:
        ids = [field.id for field in self.fields]
        placed = [name for column in self.columns for name in column.fields]
        for name in ids + placed:
            if name in RESERVED_IDS:
                raise ValueError(f"the field id `{name}` is reserved for a column of the index")
            if ids.count(name) != 1:
                raise ValueError(f"`fields` must define `{name}` exactly once")
            if placed.count(name) != 1:
                raise ValueError(f"`columns` must place `{name}` exactly once")
        if not 1000 <= self.years[0] <= self.years[1] <= 2999:
            raise ValueError("`years` must be a first and a last year, from 1000 to 2999")

    @property
    def enabled_fields(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.enabled)

    def field(self, field_id: str) -> Field:
        return next(field for field in self.fields if field.id == field_id)


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load_template(name_or_file: str | Path) -> RecordTemplate:
    path = (
        PRESETS / f"{name_or_file}.toml" if name_or_file in preset_names() else Path(name_or_file)
    )
    if not path.is_file():
        presets = ", ".join(preset_names())
        raise InputError(f"{name_or_file} is neither a file nor a preset ({presets})")
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), RecordTemplate)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error
