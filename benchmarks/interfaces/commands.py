"""Commands, from a cold start to their exit."""

import os
import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import requests

import recognition
from benchmarks.bench import KINSCRIBE, LYON_TEMPLATE
from benchmarks.interfaces.timings import Timing, seconds
from benchmarks.rig.installation import ROOT, wait_for

SAMPLES = Path(recognition.__file__).with_name("samples")


def run(*arguments: object, **variables: str) -> None:
    command = [*KINSCRIBE, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    if done.returncode:
        raise AssertionError(f"{arguments[0]} failed: {done.stderr[-1000:]}")


def with_no_data(scan: Path, folder: Path) -> Iterator[Timing]:
    template, index = ("--template", LYON_TEMPLATE), folder / "index.csv"
    truth = SAMPLES / "index.csv"
    commands = {
        "--help": (["--help"], 0.3),
        "index of one page": (["index", scan, *template, "-o", index], 4),
        "transcribe of one page": (["transcribe", scan, "-o", folder / "text"], 4),
        "score": (["score", truth, truth, *template], None),
    }
    for name, (arguments, budget) in commands.items():
        median = statistics.median(seconds(run, *arguments) for _ in range(3))
        yield Timing(f"kinscribe {name}", median, "s", budget)


def second_start(data: Path) -> Timing:
    """From `make run` to the front page, on a data folder that has been served before."""
    subprocess.run(["make", "--silent", ".venv/installed"], check=True, cwd=ROOT)
    command = ["make", "run", f"ARGS=--data {data} --port 0"]
    running: list[subprocess.Popen[str]] = []

    def start() -> None:
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT))
        found = (re.search(r"http://\S+/", line) for line in running[0].stdout or ())
        url = next(filter(None, found))[0]
        wait_for(lambda: requests.get(url, proxies={"http": ""}, timeout=30).ok)

    try:
        return Timing("make run, to the front page", seconds(start), "s", 5)
    finally:
        running[0].terminate()
        running[0].wait()
