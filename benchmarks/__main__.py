"""`python -m benchmarks [PART]...`"""

import json
import platform
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import click
import psutil

from archive.commands.output import replacing
from benchmarks import accuracy, lines, speed, templated
from benchmarks.bench import Bench, Figures
from benchmarks.plot import save_plot
from benchmarks.tables import as_markdown
from recognition.device import choose_device
from recognition.errors import InputError

PARTS = {
    "base": accuracy.base,
    "adapt": accuracy.adapt,
    "taught": accuracy.taught,
    "cross": accuracy.cross,
    "records": templated.records,
    "ticks": templated.ticks,
    "speed": speed.speed,
    "memory": speed.memory,
    "gpu": speed.gpu,
    "trocr": lines.trocr,
}


@click.command(context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--data",
    default="../shared/data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds the sets.",
)
@click.option(
    "-o", "--output", default="build/bench", type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--reuse-models", is_flag=True, help="Do not train a model that is already there.")
@click.option("--pages", type=click.IntRange(1), help="Rehearse on this many pages of each folder.")
def main(
    parts: tuple[str, ...], data: Path, output: Path, reuse_models: bool, pages: int | None
) -> None:
    """Run the parts named, or all. Their figures replace those in OUTPUT/results.json."""
    bench = Bench(data.resolve(), output.resolve(), pages, reuse_models)
    saved = output / "results.json"
    results = json.loads(saved.read_bytes()) if saved.exists() else {}
    failed = []
    for part in parts or PARTS:
        click.echo(f"== {part}", err=True)
        try:
            results[part] = {"run": _circumstances(bench)} | PARTS[part](bench)
        except (InputError, OSError, subprocess.CalledProcessError) as error:
            click.echo(f"{part} failed: {error}", err=True)
            failed.append(part)
        else:
            _save(results, output)
    click.echo(as_markdown(results))
    if failed:
        raise click.ClickException(f"not measured this time: {', '.join(failed)}")


def _save(results: Figures, output: Path) -> None:
    with replacing(output / "results.json") as file:
        json.dump(results, file, indent=2)
    with replacing(output / "results.md") as file:
        file.write(as_markdown(results))
    save_plot(results, output / "results.png")


def _circumstances(bench: Bench) -> Figures:
    return {
        "when": datetime.now(UTC).strftime("%Y-%m-%d %H:%M"),
        "commit": _commit(),
        "machine": f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores,"
        f" device {choose_device()}",
        "pages_a_folder": bench.most_pages or "all",
    }


def _commit() -> str | None:
    try:
        command = ["git", "describe", "--always", "--dirty"]
        return subprocess.check_output(command, cwd=Path(__file__).parent, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


if __name__ == "__main__":
    main()
