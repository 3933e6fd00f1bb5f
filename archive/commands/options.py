"""Arguments and options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from recognition.errors import InputError
from recognition.formats.name_lists import KINDS, read_name_list
from recognition.record_templates import RecordTemplate
from recognition.template_files import load_template, preset_names

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

# A scan that is missing or unreadable is one more bad file, not a reason to do none of them.
scans_argument = click.argument(
    "scans", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
)

model_option = click.option(
    "--model",
    metavar="DIR",
    help="A folder made by `kinscribe train`, an ONNX CTC model's folder, or a TrOCR model's"
    " folder or hub name.  [default: the shipped model]",
)


def template_option(required: bool = True, purpose: str = "") -> Decorator:
    return click.option(
        "--template",
        required=required,
        metavar="T",
        callback=_template,
        help=f"A record template's file, or a preset: {', '.join(preset_names())}. {purpose}",
    )


def lists_option() -> Decorator:
    return click.option(
        "--list",
        "lists",
        multiple=True,
        metavar="KIND=FILE",
        callback=_lists,
        help=f"Names to expect, as text or CSV. KIND is one of {', '.join(KINDS)}. Repeatable.",
    )


def output_option(meaning: str, folder: bool) -> Decorator:
    kind = click.Path(file_okay=not folder, dir_okay=folder, writable=True, path_type=Path)
    return click.option("-o", "--output", required=True, type=kind, help=meaning)


def _template(_: click.Context, __: click.Parameter, name: str | None) -> RecordTemplate | None:
    try:
        return None if name is None else load_template(name)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


def _lists(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, dict[str, float]]]:
    lists = []
    for kind, _, name in (each.partition("=") for each in given):
        if kind not in KINDS or not name:
            raise click.BadParameter(f"write KIND=FILE, where KIND is one of {', '.join(KINDS)}")
        path = Path(name).expanduser()  # no shell does it after `=`
        with click.File("rb").convert(path, option, context) as file:
            try:
                read = read_name_list(file, kind)
            except InputError as error:
                raise click.BadParameter(f"{name}: {error}") from error
        summary = f"{len(read.counts)} name(s), {len(read.passed_over)} row(s) passed over"
        click.echo(f"{name}: {summary}.", err=True)
        lists.append((kind, read.counts))
    return lists
