"""What is wrong with a template, and where, in words for someone who is no programmer."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, get_args, get_type_hints

from recognition.language import gettext, gettext_noop
from recognition.record_templates import (
    Agreement,
    Anchor,
    Column,
    Field,
    Kind,
    RecordTemplate,
    Spot,
)

SECTIONS = {
    "fields": Field,
    "columns": Column,
    "spots": Spot,
    "anchors": Anchor,
    "agreements": Agreement,
    "kinds": Kind,
}
MOST = {"fields": 200, "columns": 100, "spots": 400, "anchors": 400, "agreements": 200, "kinds": 20}
LARGEST_NUMBER = 1_000_000

_WANTED: dict[Any, str] = {  # by a setting's name, or else by its type
    "id": gettext_noop("up to 60 small letters, digits and underscores, starting with a letter"),
    "width": gettext_noop("a number above 0"),
    "lines": gettext_noop("a whole number from 0 to 200"),
    "years": gettext_noop("a first and a last year, such as [1850, 1900]"),
    **dict.fromkeys(
        ["box", "body"], gettext_noop("four whole numbers, [left, top, right, bottom]")
    ),
    tuple[str, ...]: gettext_noop('a list of texts, such as ["a", "b"]'),
    bool: gettext_noop("true or false, without quotation marks"),
    str: gettext_noop("text in quotation marks"),
}
_SYNTAX = {
    "Cannot overwrite|Duplicate": gettext_noop("this is given twice"),
    "Cannot declare|Cannot mutate": gettext_noop(
        "start each entry with double brackets, as in [[fields]]"
    ),
    'Illegal character|Unterminated|Expected "\'"': gettext_noop(
        "a closing quotation mark is missing"
    ),
    "Unclosed array": gettext_noop("a comma or a closing ] is missing here or just above"),
    "Unescaped": gettext_noop("write a backslash twice"),
    "Invalid value": gettext_noop(
        'put text in "straight quotation marks"; true and false have small letters'
    ),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
Data = dict[str, Any]


def in_syntax(error: str, text: str) -> str:
    lines = text.rstrip().split("\n")
    at = re.search(r"at line (\d+)", error)
    number = min(int(at[1]), len(lines)) if at else len(lines)
    advice = next(
        (gettext(words) for sign, words in _SYNTAX.items() if re.search(sign, error)),
        gettext('write one setting a line, such as label = "Surname"'),
    )
    return gettext("line {number} ({text}): {advice}").format(
        number=number, text=lines[number - 1].strip()[:60], advice=advice
    )


def in_content(error: str, data: Data) -> str:
    """`error` is msgspec's, which ends with a path such as `$.fields[2].type`."""
    problem, _, path = error.partition(" - at `$")
    entry = re.match(r"\.(\w+)\[(\d+)\]", path)
    if entry and entry[1] in SECTIONS:
        section, index = entry[1], int(entry[2])
        words = _reworded(problem, path[entry.end() :], SECTIONS[section], data[section][index])
        return f"{_place(data, section, index)}: {words}"
    if path or problem.startswith("Object "):
        return _reworded(problem, path, RecordTemplate, data)
    places = ", ".join(_places_named(problem, data))
    return f"{places}: {problem}" if places else problem


def past_limits(data: Data) -> Iterator[str]:
    """For a template whose shape is right."""
    yield from _bad_values({key: data[key] for key in data.keys() - SECTIONS})
    for section, most in MOST.items():
        if len(data.get(section, ())) > most:
            yield gettext("a template has at most {limit} {section}").format(
                limit=most, section=section
            )
        for index, entry in enumerate(data.get(section, ())):
            yield from (f"{_place(data, section, index)}: {bad}" for bad in _bad_values(entry))
    if not any(field.get("enabled", True) for field in data["fields"]):
        yield gettext("leave at least one field switched on")


def _bad_values(entry: Data) -> Iterator[str]:
    for key, values in entry.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if isinstance(value, int | float) and abs(value) > LARGEST_NUMBER:
                yield gettext("`{key}` cannot be over {limit:,}").format(
                    key=key, limit=LARGEST_NUMBER
                )
            elif isinstance(value, str) and _CONTROL.search(value):
                yield gettext("`{key}` holds an invisible control character: type it again").format(
                    key=key
                )
            elif key in ("title", "label", "choices") and not value.strip():
                yield gettext("`{key}` cannot be empty").format(key=key)


def _reworded(problem: str, path: str, struct: Any, entry: Any) -> str:
    hints = get_type_hints(struct)
    if missing := re.match(r"Object missing required field `(.*)`", problem):
        return gettext("`{missing}` is missing").format(missing=missing[1])
    if unknown := re.match(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        return gettext("there is no setting `{unknown}` here; {instead}").format(
            unknown=unknown[1], instead=_instead(unknown[1], list(hints))
        )
    key = re.match(r"\.?(\w*)", path)[1]  # type: ignore[index]
    if not key or (struct is RecordTemplate and key in SECTIONS):
        return gettext("start each entry with double brackets, as in [[{key}]]").format(
            key=key or "fields"
        )
    allowed = [str(each) for each in get_args(hints[key]) if isinstance(each, str | int)]
    if allowed:
        return gettext("`{key}` cannot be “{entry}”; {instead}").format(
            key=key, entry=entry[key], instead=_instead(str(entry[key]), allowed)
        )
    wanted = _WANTED.get(key) or _WANTED.get(hints[key], gettext_noop("of another kind"))
    return gettext("`{key}` must be {wanted}").format(key=key, wanted=gettext(wanted))


def _instead(given: str, allowed: Sequence[str]) -> str:
    if close := get_close_matches(given.lower(), allowed, 1, 0.7):
        return gettext("did you mean `{close}`?").format(close=close[0])
    return gettext("use one of {known}").format(known=", ".join(filter(None, allowed)))


def _places_named(problem: str, data: Data) -> Iterator[str]:
    """The template's own checks name a field's id, a column's number or a box."""
    for section in SECTIONS:
        for index, entry in enumerate(data.get(section, ())):
            ids = [
                entry.get("id"),
                *map(entry.get, ["field", "when", "then"]),
                *entry.get("fields", ()),
            ]
            marks = [f"`{name}`" for name in ids if name] + [str(list(entry.get("box", "?")))]
            if any(mark in problem for mark in [*marks, f"{section[:-1]} {index + 1} needs"]):
                yield _place(data, section, index)


def _place(data: Data, section: str, index: int) -> str:
    entry = data[section][index]
    keys = ("label", "id", "heading", "field", "text", "name") if isinstance(entry, dict) else ()
    name = next(
        (f" (“{str(entry[key])[:40]}”)" for key in keys if str(entry.get(key, "")).strip()), ""
    )
    return f"{section[:-1]} {index + 1}{_CONTROL.sub('', name)}"
