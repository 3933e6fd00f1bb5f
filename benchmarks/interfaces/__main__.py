"""`python -m benchmarks.interfaces`"""

import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.interfaces import commands
from benchmarks.interfaces.sizes import TINY, measure
from benchmarks.interfaces.timings import Timing
from benchmarks.rig.services import services

DATABASES = ("sqlite", "postgresql")
Columns = dict[str, list[Timing]]


@click.command(context_settings={"show_default": True})
@click.argument("databases", nargs=-1, type=click.Choice(DATABASES))
@click.option("--records", default=1_000_000, help="In the largest collection.")
@click.option("--whole", is_flag=True, help="Run every export and backup to its end. It is slow.")
@click.option("--data", default="../shared/data", type=click.Path(path_type=Path))
@click.option("-o", "--output", default="build/bench", type=click.Path(path_type=Path))
def main(databases: tuple[str, ...], records: int, whole: bool, data: Path, output: Path) -> None:
    """Time the databases named, or both. It exits 1 if a figure is over budget."""
    started, sizes = time.monotonic(), sorted({TINY, min(100_000, records), records})
    scan = min((data / "lyon" / "test").glob("*.*"), default=commands.SAMPLES / "synthetic-1.jpg")
    for name in [name for name in os.environ if name.startswith("KINSCRIBE_")]:
        del os.environ[name]  # never touch a real installation
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kinscribe-bench-")))
        alone = list(commands.with_no_data(scan, folder))
        places = {name: {"KINSCRIBE_DATA": str(folder / name)} for name in databases or DATABASES}
        if "postgresql" in places:
            url = stack.enter_context(services()).variables["DATABASE_URL"]
            places["postgresql"]["KINSCRIBE_DATABASE_URL"] = url
        manager = stack.enter_context(get_context("spawn").Manager())
        shared = sizes, whole, manager.Barrier(len(places)), manager.Lock()
        with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
            running = {name: pool.submit(measure, own, *shared) for name, own in places.items()}
            columns = {
                f"{name} {size:,}": [t if size == records else replace(t, budget=None) for t in own]
                for name, future in running.items()
                for size, own in future.result().items()
            }
        if "sqlite" in places:
            alone.append(commands.second_start(folder / "sqlite"))
    output.mkdir(parents=True, exist_ok=True)
    everything = columns | {"commands": alone}
    stored = {name: list(map(asdict, own)) for name, own in everything.items()}
    (output / "interfaces.json").write_text(json.dumps(stored, indent=1))
    click.echo(f"{_table(columns)}\n\n{_table({scan.name: alone})}")
    click.echo(f"It took {(time.monotonic() - started) / 60:.1f} minutes.")
    if over := [f"{t.name} ({name})" for name, own in everything.items() for t in own if t.missed]:
        raise click.ClickException(f"over budget: {'; '.join(over)}")


def _table(columns: Columns) -> str:
    """Times in ms are 95th percentiles."""
    rows: dict[str, dict[str, Timing]] = {}
    for column, timings in columns.items():
        for each in timings:
            rows.setdefault(f"{each.name}, {each.unit}", {})[column] = each
    lines = [f"{'':46}{'budget':>8}" + "".join(f"{name:>22}" for name in columns)]
    for name, row in rows.items():
        budget = max(each.budget or 0 for each in row.values())
        cells = "".join(_cell(row.get(column)).rjust(22) for column in columns)
        lines.append(f"{name:46}{budget or '':>8}{cells}")
    return "\n".join(lines)


def _cell(timing: Timing | None) -> str:
    if not timing:
        return "-"
    return f"{'MISSED ' * timing.missed}{timing.figure:,.{2 if timing.unit == 's' else 0}f}"


if __name__ == "__main__":
    main()
