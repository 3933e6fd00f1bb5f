"""What word images give with no transcript: spotting, analogies and entities."""

from dataclasses import replace

from benchmarks.accuracy import train
from benchmarks.bench import Bench
from benchmarks.checks import Check
from benchmarks.entities import sgmb, washington
from recognition.model import load_model


def measure(bench: Bench) -> list[Check]:
    """The two taught readers are kept between runs, like their readings."""
    train(replace(bench, reuse_models=True), "washington")
    model = load_model(bench.model("washington"))
    return (
        washington.spotting(bench, model) + washington.entities(bench, model) + sgmb.measure(bench)
    )
