"""Record templates as TOML files, and the presets that are such files."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from recognition import template_mistakes
from recognition.errors import InputError
from recognition.language import gettext
from recognition.record_templates import RecordTemplate

PRESETS = Path(__file__).with_name("presets")
MAX_BYTES = 200_000
FORMAT = 1


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load_template(name_or_file: str | Path) -> RecordTemplate:
    path = (
        PRESETS / f"{name_or_file}.toml" if name_or_file in preset_names() else Path(name_or_file)
    )
    if not path.is_file():
        presets = ", ".join(preset_names())
        raise InputError(
            gettext("{name_or_file} is neither a file nor a preset ({presets})").format(
                name_or_file=name_or_file, presets=presets
            )
        )
    with path.open("rb") as file:
        return read_template(str(path), file.read(MAX_BYTES + 1))


def read_template(name: str, content: bytes) -> RecordTemplate:
    try:
        return checked_template(_parsed(content))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def checked_template(data: dict[str, Any]) -> RecordTemplate:
    data = {"format": FORMAT} | data
    if type(data["format"]) is int and data["format"] > FORMAT:
        raise InputError(
            gettext(
                "it was made by a later Kinscribe (template format {number}). Upgrade to use it."
            ).format(number=data["format"])
        )
    try:
        template = msgspec.convert(data, RecordTemplate)
    except msgspec.ValidationError as error:
        raise InputError(template_mistakes.in_content(str(error), data)) from error
    if mistake := next(template_mistakes.past_limits(data), None):
        raise InputError(mistake)
    return template


def template_text(template: RecordTemplate) -> str:
    """What `read_template` reads back as an equal template."""
    data = msgspec.json.decode(msgspec.json.encode(template))
    return "# A Kinscribe record template. Boxes are [left, top, right, bottom].\n" + tomlkit.dumps(
        dict(sorted(data.items(), key=lambda item: item[0] in template_mistakes.SECTIONS))
    )


def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise InputError(
            gettext("a template file is at most {limit} kB").format(limit=MAX_BYTES // 1000)
        )
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            gettext("line {line} is not UTF-8 text: save the file as UTF-8").format(line=line)
        ) from error
    # Text pasted from mail or a web page has no-break spaces, and old Macs end lines with CR.
    text = re.sub(r"\r\n?", "\n", text)
    text = re.sub(r"(?m)^[^\"'\n]+", lambda start: start[0].replace("\xa0", " "), text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(template_mistakes.in_syntax(str(error), text)) from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            gettext("it has brackets nested too deeply, or a number far too long")
        ) from error
