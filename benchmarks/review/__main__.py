"""`python -m benchmarks.review [PART]...`"""

import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.bench import Bench
from benchmarks.review.isolation import simulate
from benchmarks.review.report import as_text, shortfalls

SIMULATIONS = ("register", "lyon", "interval")
PARTS = (*SIMULATIONS, "keying")


@click.command(context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--data", default="../shared/data", type=click.Path(path_type=Path))
@click.option("-o", "--output", default="build/bench", type=click.Path(path_type=Path))
@click.option("--pages", type=click.IntRange(2), help="Rehearse on this many pages.")
def main(parts: tuple[str, ...], data: Path, output: Path, pages: int | None) -> None:
    """Run the parts named, or all. It exits 1 if a figure is worse than its limit."""
    parts = parts or PARTS
    if "lyon" in parts and not (data / "lyon" / "truth").is_dir():
        raise click.ClickException(f"{data} does not hold the Lyon set")
    bench, started = Bench(data.resolve(), output.resolve(), pages), time.monotonic()
    os.environ["OMP_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        running = {p: pool.submit(simulate, p, bench) for p in SIMULATIONS if p in parts}
        results = {part: future.result() for part, future in running.items()}
    output.mkdir(parents=True, exist_ok=True)
    try:
        if "keying" in parts:  # alone, since it is timed
            from benchmarks.keying import enter_to_crop

            results["keying"] = enter_to_crop()
    finally:  # a browser that fails does not cost the simulations
        (output / "review.json").write_text(json.dumps(results, indent=1))
    click.echo(f"{as_text(results)}\nIt took {(time.monotonic() - started) / 60:.1f} minutes.")
    if short := shortfalls(results):
        raise click.ClickException(f"past its limit: {'; '.join(short)}")


if __name__ == "__main__":
    main()
