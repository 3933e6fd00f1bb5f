"""How one version of a record template differs from another. Fields are known by their ids."""

from dataclasses import dataclass

from msgspec.structs import replace

from recognition.record_templates import Field, RecordTemplate

Pair = tuple[Field, Field]  # before and after


@dataclass(frozen=True)
class Changes:
    added: list[Field]
    removed: list[Field]
    renamed: list[Pair]
    retyped: list[Pair]
    switched: list[Field]  # on or off
    reads_differently: bool


def compare(before: RecordTemplate, after: RecordTemplate) -> Changes:
    old, new = ({field.id: field for field in each.fields} for each in (before, after))
    kept = [(old[key], field) for key, field in new.items() if key in old]
    return Changes(
        added=[field for key, field in new.items() if key not in old],
        removed=[field for key, field in old.items() if key not in new],
        renamed=[(a, b) for a, b in kept if a.label != b.label],
        retyped=[(a, b) for a, b in kept if a.type != b.type],
        switched=[b for a, b in kept if a.enabled != b.enabled],
        reads_differently=as_read(before) != as_read(after),
    )


def as_read(template: RecordTemplate) -> RecordTemplate:
    """Less what only people and exports see. Every field is on, so a switch needs no reading."""
    fields = (
        replace(field, label=field.id, instructions="", enabled=True, whose="", fact="")
        for field in sorted(template.fields, key=lambda field: field.id)
    )
    return replace(template, title="", event="", fields=tuple(fields))
