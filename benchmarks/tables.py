"""The results as Markdown. A figure that was not measured is a dash."""

from collections.abc import Iterable, Sequence
from typing import Any

from benchmarks.bench import RECORD_SETS, SETS, Figures

LYON_WWER = "lyon.overall.wwer.percent"
LYON_COLUMNS = {
    "WWER": LYON_WWER,
    "missed rows": "lyon.missed_rows.percent",
    "invented rows": "lyon.invented_rows.percent",
    "accepted": "lyon.overall.accepted.percent",
    "wrong among accepted": "lyon.overall.wrong_among_accepted.percent",
    "s a page": "lyon.seconds_a_page",
    "training, s": "lyon.training_seconds",
}
WASHINGTON_COLUMNS = {
    "CER": "washington.cer",
    "word detection F": "washington.word_detection_f",
    "s a page": "washington.seconds_a_page",
    "training, s": "washington.training_seconds",
}
RECORD_COLUMNS = {
    "WWER": "overall.wwer.percent",
    "missed rows": "missed_rows.percent",
    "invented rows": "invented_rows.percent",
    "s a page": "seconds_a_page",
    "RapidOCR, s a page": "rapidocr_seconds",
}
STAGES = {"nothing taught": "base", "adapted, no labels": "adapt", "taught": "taught"}


def figure(results: Figures, path: str) -> Any:
    found: Any = results
    for key in path.split("."):
        found = (found or {}).get(key)
    return found


def as_markdown(results: Figures) -> str:
    tables = [*_accuracy_tables(results), *_speed_tables(results)]
    runs = [(part, *figures["run"].values()) for part, figures in results.items()]
    tables.append(_table("Runs", ["part", "when", "commit", "machine", "pages a folder"], runs))
    intro = "# Benchmarks\n\nRates are per cent, on `test` pages. Times include start-up.\n"
    return "\n".join([intro, *filter(None, tables)])


def _accuracy_tables(results: Figures) -> Iterable[str]:
    for title, columns in (("Lyon", LYON_COLUMNS), ("Washington", WASHINGTON_COLUMNS)):
        rows = {
            stage: [f"{part}.{path}" for path in columns.values()] for stage, part in STAGES.items()
        }
        yield _looked_up(results, title, ["model", *columns], rows)
    yield _looked_up(
        results,
        "Each model on each set",
        ["model", "Lyon WWER", "Washington CER"],
        {
            "shipped": [f"base.{LYON_WWER}", "base.washington.cer"],
            "taught Lyon": [f"taught.{LYON_WWER}", "cross.washington.cer"],
            "taught Washington": [f"cross.{LYON_WWER}", "taught.washington.cer"],
        },
    )
    rows = {n: [f"records.{n}.{path}" for path in RECORD_COLUMNS.values()] for n in RECORD_SETS}
    yield _looked_up(results, "Sheets and forms", ["set", *RECORD_COLUMNS], rows)
    rows = {"Swiss censuses": ["ticks.cells", "ticks.right"]}
    yield _looked_up(results, "Tick columns", ["", "cells", "right"], rows)


def _speed_tables(results: Figures) -> Iterable[str]:
    yield _looked_up(
        results,
        "Against RapidOCR, on the CPU",
        ["reader", "pages", "seconds", "Washington CER", "times faster"],
        {
            label: ["speed.pages", f"speed.{key}.seconds", f"speed.{key}.cer", ratio]
            for label, key, ratio in (
                ("Kinscribe", "kinscribe", "speed.times_faster"),
                ("RapidOCR", "rapidocr", ""),
            )
        },
    )
    yield _looked_up(
        results,
        "Against TrOCR, on the same lines, without start-up",
        ["set and reader", "lines", "CER", "ms a line"],
        {
            f"{name.title()}, {label}": [
                f"trocr.{name}.{path}"
                for path in (
                    "lines",
                    f"{label.lower()}.cer",
                    f"{label.lower()}.milliseconds_a_line",
                )
            ]
            for name in SETS
            for label in ("Kinscribe", "TrOCR")
        },
    )
    memory = {"one page": ["memory.megapixels", "memory.peak_megabytes"]}
    yield _looked_up(results, "Memory", ["", "megapixels", "peak, MB"], memory)
    gpu = {
        figure(results, "gpu.device"): ["gpu.pages", "gpu.pages_a_second", "gpu.cer_against_cpu"]
    }
    header = ["device", "pages", "pages a second", "CER against the CPU's text"]
    yield _looked_up(results, "GPU", header, gpu) or "## GPU\n\nNot measured.\n"


def _looked_up(results: Figures, title: str, header: list[str], paths: dict[str, list[str]]) -> str:
    rows = [(label, *(figure(results, path) for path in row)) for label, row in paths.items()]
    return _table(title, header, [row for row in rows if any(c is not None for c in row[1:])])


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_cell(cell) for cell in row] for row in rows)]
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"## {title}\n\n{body}" if rows else ""


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)
