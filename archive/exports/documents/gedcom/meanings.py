"""What a template's fields mean in a family tree, where the template itself does not say."""

from collections import defaultdict
from dataclasses import dataclass
from typing import get_args

from archive.exports.documents.gedcom import words
from archive.exports.documents.gedcom.words import meaning_in
from recognition.entities.values import allowed_values
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate, Whose
from recognition.text import fold

SUBJECT, OWN_EVENT, NOTHING = "subject", "event", "other"
COUPLE = ("groom", "bride")
_OF_THE_RECORD = {"act", "event"}
Sorted = dict[str, dict[str, list[Field]]]  # by whose they are, and then by fact
_BY_WORD_LIST = {"relationships": "relationship", "occupations": "occupation"}


@dataclass(frozen=True)
class Meanings:
    template: RecordTemplate
    event: str  # empty where it is unknown
    fields: Sorted


def meanings_of(template: RecordTemplate) -> Meanings:
    fields: Sorted = defaultdict(dict)
    # What the template states goes before what is only suggested.
    for field in sorted(template.enabled_fields, key=lambda field: not field.fact):
        whose = field.whose or _whose(field)
        fact = field.fact or _fact(field, whose, template)
        others = fields[whose].setdefault(fact, [])
        if field.fact or not any(other.type == field.type for other in others):
            others.append(field)
    partners = _partners(fields)
    if len(partners) == 1 and "name" in fields[SUBJECT]:  # “Name”, and then “Wife”
        fields.setdefault("spouse", fields.pop(partners[0]))
    return Meanings(template, template.event or _event(template, fields), dict(fields))


def _partners(fields: Sorted) -> list[str]:
    return [whose for whose in COUPLE if "name" in fields.get(whose, ())]


def _whose(field: Field) -> str:
    if {"godfather", "godmother"} <= set(field.persons):
        return "godparent"
    if field.persons:
        first = field.persons[0]
        return first if first in get_args(Whose) else NOTHING if first == NOTHING else SUBJECT
    partner = meaning_in(field.label, words.PARTNERS)
    relative = meaning_in(field.label, words.RELATIVES | words.STRANGERS)
    if partner and relative in ("father", "mother"):
        return f"{partner}_{relative}"
    return relative or partner or SUBJECT


def _fact(field: Field, whose: str, template: RecordTemplate) -> str:
    if field.type in NAME_TYPES:
        return "name"
    if field.type == "age":
        return "age"
    if field.type in ("date", "place"):
        own = whose == SUBJECT and set(field.persons) <= _OF_THE_RECORD
        named = meaning_in(field.label, words.EVENTS | words.NATIONALITY)
        return named or (OWN_EVENT if own else NOTHING)
    if values := allowed_values(field, template):
        if len(values) > 1 and all(fold(value) in words.SEXES for value in values):
            return "sex"
        if all(fold(value) in words.EVENTS for value in values) and field.type == "choice":
            return OWN_EVENT
        if [words.RELATIONSHIPS.get(fold(value)) for value in values] == ["head"]:
            return "relationship"
    if field.type == "text" and meaning_in(field.label, words.EVENTS) == "residence":
        return "residence"
    if field.categories == ("occupation",):
        return "occupation"
    suggested = _BY_WORD_LIST.get(field.word_list) or meaning_in(field.label, words.FACTS)
    return NOTHING if suggested == "household" and field.type != "number" else suggested or NOTHING


def _event(template: RecordTemplate, fields: Sorted) -> str:
    own = fields[SUBJECT]
    if any(field.type == "choice" for field in own.get(OWN_EVENT, ())):
        return ""
    if _partners(fields):
        return "marriage"
    if "relationship" in own:
        return "census"
    titled = {words.REGISTERS.get(word, "") for word in fold(template.title).split()} - {""}
    if len(titled) == 1:
        return titled.pop()
    if any(field.type == "date" for field in own.get(OWN_EVENT, ())):
        return ""
    # A register is kept for the latest event that it dates. Any record may give a date of birth.
    dated = {fact for fact, each in own.items() if any(field.type == "date" for field in each)}
    latest = next((e for e in ("burial", "death", "marriage", "baptism") if e in dated), "")
    return latest or ("birth" if "birth" in dated and "age" not in own else "")
