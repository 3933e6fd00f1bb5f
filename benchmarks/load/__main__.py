import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from benchmarks.load import crowd, reading
from benchmarks.rig.installation import installed

Result = TypeVar("Result")
PARTS = ("workers", "sqlite", "postgresql", "memory")
CROWDS = {"sqlite": ("embedded", 50, 1), "postgresql": ("servers", 200, 2)}  # and web processes
LEAST_SPEED_UP, MOST_P95_MS, MOST_GROWTH = 1.8, 200, 1.05


@click.command(context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--scale", default=1.0, help="A share of the pages and the volunteers, to rehearse.")
@click.option("--pace", default=6.0, help="A volunteer's seconds for a field, on average.")
@click.option("--seconds", default=30.0, help="How long the keying is timed.")
def main(parts: Sequence[str], scale: float, pace: float, seconds: float) -> None:
    """Print a line of figures for each part. Exits 1 if one misses its target."""
    missed = False
    for part in parts or PARTS:
        if part == "workers":
            figures, met = _workers(round(24 * scale))
        elif part == "memory":
            figures, met = _memory(round(1000 * scale))
        else:
            set_up, volunteers, processes = CROWDS[part]
            figures, met = _crowd(set_up, round(volunteers * scale), pace, seconds, processes)
        rounded = {name: round(figure, 2) for name, figure in figures.items()}
        click.echo(json.dumps({"part": part, "met": met} | rounded))
        missed |= not met
    sys.exit(missed)


def _workers(pages_each: int) -> tuple[dict[str, float], bool]:
    one, two = (_on("servers", reading.pages_a_minute, n, n * pages_each) for n in (1, 2))
    figures = {"pages_a_minute_one": one, "pages_a_minute_two": two, "speed_up": two / one}
    return figures, two / one >= LEAST_SPEED_UP


def _memory(pages: int) -> tuple[dict[str, float], bool]:
    figures = _on("embedded", reading.memory, pages)
    return {"pages": pages} | figures, figures["late_mb"] <= MOST_GROWTH * figures["early_mb"]


def _crowd(set_up: str, volunteers: int, pace: float, *more: Any) -> tuple[dict[str, float], bool]:
    figures = _on(set_up, crowd.key_at_once, volunteers, pace, *more)
    slowest = max(figures["p95_ms"], figures["answer_p95_ms"])
    met = slowest < MOST_P95_MS and not figures["errors"] and not figures["empty_hands"]
    return {"volunteers": volunteers, "pace_seconds": pace} | figures, met


def _on(set_up: str, measure: Callable[..., Result], *arguments: Any) -> Result:
    """In a new installation. Its warnings and errors are passed on."""
    with tempfile.TemporaryDirectory(prefix="kinscribe-load-") as scratch:
        folder, log = Path(scratch), Path(scratch, "log")
        folder.chmod(0o711)
        log.touch()
        try:
            with installed(set_up, folder, log) as installation:
                return measure(installation, *arguments)
        finally:
            for line in log.read_text().splitlines():
                if " ERROR " in line or " WARNING " in line:
                    click.echo(line, err=True)


main()
