"""`kinscribe score`"""

import json
from pathlib import Path

import click

from archive.commands import options
from recognition.errors import InputError
from recognition.record_templates import RecordTemplate


@click.command()
@click.argument("records", type=options.EXISTING_FILE)
@click.argument("truth", type=options.EXISTING_FILE)
@options.template_option()
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def score(records: Path, truth: Path, template: RecordTemplate, as_json: bool) -> None:
    """Measure the index RECORDS against the index TRUTH (CSV or XLSX), field by field."""
    from recognition.formats.index_csv import read_index
    from recognition.formats.page_names import pair_names
    from recognition.scoring.records import score_index
    from recognition.scoring.report import as_figures, as_table

    index, true_index = read_index(records, template), read_index(truth, template)
    names = pair_names(true_index, index)
    true_index = {names.get(name, name): rows for name, rows in true_index.items()}
    if not any(true_index.values()):
        raise InputError(f"{truth} has no records")
    if index and index.keys().isdisjoint(true_index):
        raise InputError(
            f"the files have no page in common: {records} starts with `{next(iter(index))}`"
            f" and {truth} with `{next(iter(true_index))}`"
        )
    result = score_index(index, true_index, template)
    unscored = [field.id for field in template.enabled_fields if field.id not in result.fields]
    absent = {name for rows in index.values() for row in rows for name in row.absent}
    _note(f"Not scored, as {truth} has no such column", unscored)
    _note(f"Not scored, as {truth} has no such page", [p for p in index if p not in true_index])
    _note(f"Blank, as {records} has no such column", [f for f in result.fields if f in absent])
    missed = [page for page, rows in true_index.items() if rows and page not in index]
    _note(f"Missed, as {records} has no such page", missed)
    click.echo(json.dumps(as_figures(result), indent=2) if as_json else as_table(result))


def _note(why: str, names: list[str], most: int = 10) -> None:
    if names:
        more = f" and {len(names) - most} more" if len(names) > most else ""
        click.echo(f"{why}: {', '.join(names[:most])}{more}", err=True)
