"""`python -m benchmarks.entities [PART]...`"""

import importlib
import json
import time
from dataclasses import asdict
from pathlib import Path

import click

from benchmarks.bench import Bench
from benchmarks.checks import Check, as_table
from recognition.errors import InputError

PARTS = ("esposalles", "acts", "words", "search")  # each is a module here, with a `measure`


@click.command(context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--data", default="../shared/data", type=click.Path(path_type=Path))
@click.option("-o", "--output", default="build/bench", type=click.Path(path_type=Path))
@click.option("--pages", type=click.IntRange(1), help="Rehearse on this many pages.")
@click.option("--reuse-models", is_flag=True, help="Score the models that the last run taught.")
def main(
    parts: tuple[str, ...], data: Path, output: Path, pages: int | None, reuse_models: bool
) -> None:
    """Run the parts named, or all. It exits 1 if a figure is past its limit or data is missing."""
    if not data.is_dir():
        raise click.ClickException(f"there is no folder {data}: name the data with --data")
    bench, started = Bench(data.resolve(), output.resolve(), pages, reuse_models), time.monotonic()
    output.mkdir(parents=True, exist_ok=True)
    results = {part: _measured(part, bench) for part in parts or PARTS}
    listing = {part: [asdict(check) for check in own] for part, own in results.items()}
    (output / "entities.json").write_text(json.dumps(listing, indent=1, default=float))
    checks = [check for own in results.values() for check in own]
    click.echo("\n".join(as_table(checks)))
    click.echo(f"It took {(time.monotonic() - started) / 60:.1f} minutes.")
    if short := [check.name for check in checks if not check.met]:
        raise click.ClickException(f"past its limit, or not measured: {'; '.join(short)}")


def _measured(part: str, bench: Bench) -> list[Check]:
    """One part's missing data does not stop the others."""
    try:
        return importlib.import_module(f"benchmarks.entities.{part}").measure(bench)
    except (InputError, FileNotFoundError) as error:
        click.echo(f"{part}: {error}", err=True)
        return [Check(part, None, None)]


if __name__ == "__main__":
    main()
