"""Run each target in a process of its own, since libFuzzer never returns."""

import subprocess
import sys
from pathlib import Path

import click

NAMES = ("dates", "ages", "templates", "page", "alto", "index", "lists")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--seconds", default=60, show_default=True, help="For each target.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/fuzz",
    show_default=True,
    help="For the corpus, which grows from run to run, and for inputs that fail.",
)
def main(names: tuple[str, ...], seconds: int, folder: Path) -> None:
    """Fuzz the parsers NAMES, or all of them."""
    failed = [
        name
        for name in names or NAMES
        if subprocess.call(
            [sys.executable, "-m", "fuzz.running", name, str(seconds), folder / name]
        )
    ]
    if failed:
        raise click.ClickException(f"{', '.join(failed)} failed. The inputs are in {folder}.")


main()
