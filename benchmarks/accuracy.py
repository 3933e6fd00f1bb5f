"""Whole `test` pages through the real commands, before and after teaching."""

import json
import shutil
from pathlib import Path
from typing import Any

from benchmarks.bench import KINSCRIBE, LYON_TEMPLATE, SETS, Bench, Figures, paths, timed
from recognition.errors import InputError
from recognition.formats.index_csv import read_index
from recognition.results import Box
from recognition.scans import Scan
from recognition.scoring.pages import character_errors, word_detection
from recognition.scoring.rates import Rate
from recognition.scoring.records import score_index
from recognition.scoring.report import as_figures
from recognition.template_files import load_template


def base(bench: Bench) -> Figures:
    return {name: _measure(bench, name, "base") for name in SETS}


def adapt(bench: Bench) -> Figures:
    """What `--adapt` costs is the time that it adds to a plain reading of the same pages."""
    plain = _measure(bench, "lyon", "adapt")["seconds_a_page"]
    adapted = _measure(bench, "lyon", "adapt", adapting=True)
    added = (adapted["seconds_a_page"] - plain) * len(bench.scans("lyon"))
    return {"lyon": adapted | {"seconds_a_page": plain, "training_seconds": added}}


def taught(bench: Bench) -> Figures:
    return {
        name: train(bench, name) | _measure(bench, name, "taught", "--model", bench.model(name))
        for name in SETS
    }


def cross(bench: Bench) -> Figures:
    """Each set, read by the model that was taught the other."""
    if not all(bench.model(name).is_dir() for name in SETS):
        raise InputError("run the part `taught` first: it makes the models")
    return {
        name: _measure(bench, name, "cross", "--model", bench.model(other))
        for name, other in zip(SETS, reversed(SETS), strict=True)
    }


def washington_cer(bench: Bench, texts: dict[str, str]) -> float | None:
    errors = (
        character_errors(text, bench.truth("washington", f"{page}.txt").read_text("utf-8"))
        for page, text in texts.items()
    )
    return sum(errors, Rate()).percent


def _measure(
    bench: Bench, name: str, part: str, *options: str | Path, adapting: bool = False
) -> Figures:
    scans, folder = bench.scans(name), bench.scratch(f"{part}-{name}")
    if name == "lyon":
        command: list[str | Path] = ["index", "--template", LYON_TEMPLATE]
        command.append("--adapt" if adapting else "--no-adapt")
        output, score = folder / "records.csv", _score_lyon
    else:
        command = ["transcribe", "--format", "json"]
        output, score = folder, _score_washington
    seconds = timed(*KINSCRIBE, *command, *paths(scans), *options, "-o", output)
    return {"seconds_a_page": seconds / len(scans)} | score(bench, scans, output)


def scored_index(bench: Bench, name: str, preset: str, output: Path) -> Figures:
    template = load_template(preset)
    truth = read_index(bench.truth(name, "test.csv"), template)
    truth = {scan.name: truth[scan.name] for scan in bench.scans(name)}
    return as_figures(score_index(read_index(output, template), truth, template))


def _score_lyon(bench: Bench, scans: list[Scan], output: Path) -> Figures:
    return scored_index(bench, "lyon", LYON_TEMPLATE, output)


def _score_washington(bench: Bench, scans: list[Scan], output: Path) -> Figures:
    texts, detection = {}, Rate()
    for scan in scans:
        words = json.loads((output / f"{scan.name}.json").read_bytes())
        truth = json.loads(bench.truth("washington", f"{scan.name}.json").read_bytes())
        texts[scan.name] = " ".join(word["text"] for word in words)
        detection += word_detection(_boxes(words), _boxes(truth))
    return {"cer": washington_cer(bench, texts), "word_detection_f": detection.percent}


def _boxes(words: list[dict[str, Any]]) -> list[Box]:
    return [Box(**word["bounding_box"]) for word in words]


def train(bench: Bench, name: str) -> Figures:
    model = bench.model(name)
    timing = model.with_suffix(".json")
    if not (bench.reuse_models and model.is_dir()):
        scans = bench.scans(name, "learn")
        timing.unlink(missing_ok=True)
        if model.exists():
            shutil.rmtree(model)
        model.parent.mkdir(parents=True, exist_ok=True)
        lesson = _lesson(bench, name, scans)
        timing.write_text(str(timed(*KINSCRIBE, "train", *paths(scans), *lesson, "-o", model)))
    return {"training_seconds": float(timing.read_text()) if timing.exists() else None}


def _lesson(bench: Bench, name: str, scans: list[Scan]) -> list[str | Path]:
    """No boxes, and nothing of the `test` pages."""
    if name == "lyon":
        return ["--template", LYON_TEMPLATE, "--index", bench.truth(name, "learn.csv")]
    folder = bench.scratch(f"lesson-{name}")
    for scan in scans:
        shutil.copyfile(bench.truth(name, f"{scan.name}.txt"), folder / f"{scan.name}.txt")
    return ["--truth", folder]
