"""`kinscribe index`"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from archive.commands import options
from archive.commands.adapting import FEWEST_PAGES, model_for_batch
from archive.commands.output import replacing
from recognition.confidence import DEFAULT_TARGET
from recognition.record_templates import RecordTemplate
from recognition.results import PageResult

if TYPE_CHECKING:
    from recognition.scans import Scan

NO_EVIDENCE = (
    "This model has no evidence of how often it is right, so every field is in `needs_review`."
    " `kinscribe train --index` on two pages or more gives it some. Do not add --adapt then."
)


@click.command()
@options.scans_argument
@options.template_option()
@options.model_option
@options.lists_option()
@click.option(
    "--adapt/--no-adapt",
    default=None,
    help="First learn the hand from what is read surely, which takes a minute or two."
    f"  [default: for a table of {FEWEST_PAGES} pages or more, read with the shipped model]",
)
@click.option(
    "--target-error",
    type=click.FloatRange(0, 50),
    default=100 * DEFAULT_TARGET,
    show_default=True,
    metavar="PERCENT",
    help="The share of wrong values allowed among each field's that are not in `needs_review`.",
)
@options.output_option("The CSV file to write.", folder=False)
def index(
    scans: tuple[Path, ...],
    template: RecordTemplate,
    model: str | None,
    lists: list[tuple[str, dict[str, float]]],
    adapt: bool | None,
    target_error: float,
    output: Path,
) -> None:
    """Read SCANS, which are files or folders, into a CSV index with one row for each record."""
    from archive.commands.scan_run import ScanRun
    from recognition.api import index_scans
    from recognition.formats.index_csv import index_columns
    from recognition.formats.spreadsheets import csv_lines
    from recognition.vocabulary import joined

    run = ScanRun(scans, lambda _: output)
    empty: list[str] = []
    with replacing(output) as file:
        reader = model_for_batch(model, joined(lists), run.scans, template, adapt)
        calibration = reader.calibration
        if not any(calibration.knows(field.id, field.type) for field in template.enabled_fields):
            click.echo(NO_EVIDENCE, err=True)
        pages = run.good(index_scans(run.scans, run.bad, template, reader, target_error / 100))
        file.writelines(csv_lines(index_columns(template), _rows(pages, empty)))
    if empty:
        click.echo(f"No records were found on: {', '.join(empty)}", err=True)
    run.finish(f"Indexed {run.done} page(s) into {output}")


def _rows(
    pages: Iterable[tuple["Scan", PageResult]], empty: list[str]
) -> Iterator[dict[str, object]]:
    from recognition.formats.index_csv import record_rows

    for scan, page in pages:
        if not page.records:
            empty.append(scan.name)
        yield from record_rows(scan.name, page.records)
