"""French acts from scan to index, through the real commands."""

import shutil
import time
from pathlib import Path

from benchmarks.bench import KINSCRIBE, Bench, paths, timed
from benchmarks.checks import Check
from recognition.formats.index_csv import read_index
from recognition.model import load_model
from recognition.pipeline import process_scans
from recognition.scoring.records import score_index
from recognition.template_files import load_template

ACTS, MARRIAGES = ("fr-acts", "fr-act"), ("fr-marriage-acts", "fr-marriage-act")


def measure(bench: Bench) -> list[Check]:
    return [
        Check("fr-acts: WWER, nothing taught", _wwer(bench, *ACTS), 65, 40),
        Check("fr-acts: WWER, after train", _wwer(bench, *ACTS, "--model", _taught(bench)), 55, 25),
        Check("fr-marriage-acts: WWER", _wwer(bench, *MARRIAGES), 70, 46),
        Check("fr-acts: seconds an act", _seconds(bench), 1.5, 0.5),
    ]


def _wwer(bench: Bench, name: str, preset: str, *options: str | Path) -> float | None:
    scans, template = bench.scans(name), load_template(preset)
    output = bench.scratch(f"{name}-{'taught' if options else 'base'}") / "records.csv"
    timed(*KINSCRIBE, "index", *paths(scans), "--template", preset, *options, "-o", output)
    truth = read_index(bench.truth(name, "test.csv"), template)
    truth = {scan.name: truth[scan.name] for scan in scans}
    return score_index(read_index(output, template), truth, template).overall.wwer.percent


def _taught(bench: Bench) -> Path:
    name, preset = ACTS
    model = bench.model(name)
    if not (bench.reuse_models and model.is_dir()):
        shutil.rmtree(model, ignore_errors=True)
        model.parent.mkdir(parents=True, exist_ok=True)
        lesson: list[str | Path] = ["--template", preset, "--index", bench.truth(name, "learn.csv")]
        timed(*KINSCRIBE, "train", *paths(bench.scans(name, "learn")), *lesson, "-o", model)
    return model


def _seconds(bench: Bench) -> float:
    """On the clock, with the start of the workers and the building of their lexicons."""
    scans, started = bench.scans(ACTS[0]), time.perf_counter()
    list(process_scans(scans, load_model(), load_template(ACTS[1])))
    return (time.perf_counter() - started) / len(scans)
