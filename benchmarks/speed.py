"""`kinscribe transcribe`, start to finish: against RapidOCR, on a huge page, and on a GPU."""

import math
import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.accuracy import washington_cer
from benchmarks.bench import KINSCRIBE, Bench, Figures, paths, timed
from benchmarks.peers import RAPIDOCR_VERSION, rapidocr_command
from recognition.device import choose_device
from recognition.images import open_page
from recognition.scans import Scan
from recognition.scoring.pages import character_errors
from recognition.scoring.rates import Rate

LARGE_PAGE_PIXELS = 25_000_000
SECONDS_BETWEEN_SAMPLES = 0.005
GPU_COPIES = 10


def speed(bench: Bench) -> Figures:
    """Both on the CPU, each after an untimed page so that neither starts from a cold disk."""
    scans, peer = bench.all_scans(), rapidocr_command(bench)
    ours, theirs = bench.scratch("speed-kinscribe"), bench.scratch("speed-rapidocr")
    _transcribe(paths(scans[:1]), ours, "cpu")
    our_seconds = _transcribe(paths(scans), ours, "cpu")
    timed(*peer, theirs, scans[0].path)
    their_seconds = timed(*peer, theirs, *paths(scans))
    test = bench.scans("washington")
    return {
        "pages": len(scans),
        "kinscribe": {"seconds": our_seconds, "cer": washington_cer(bench, _texts(ours, test))},
        "rapidocr": {
            "seconds": their_seconds,
            "cer": washington_cer(bench, _texts(theirs, test)),
            "version": RAPIDOCR_VERSION,
        },
        "times_faster": their_seconds / our_seconds,
    }


def memory(bench: Bench) -> Figures:
    """A Lyon spread, enlarged and saved as a colour PNG, which cannot be decoded in part."""
    folder, page = bench.scratch("memory"), open_page(bench.scans("lyon")[0].path)
    scale = math.sqrt(LARGE_PAGE_PIXELS / (page.width * page.height))
    page = page.convert("RGB").resize([math.ceil(side * scale) for side in page.size])
    page.save(folder / "large.png", compress_level=1)
    peak = peak_memory(*KINSCRIBE, "transcribe", folder / "large.png", "-o", folder)
    return {"megapixels": page.width * page.height / 1e6, "peak_megabytes": peak / 1e6}


def gpu(bench: Bench) -> Figures:
    if (device := choose_device()) == "cpu":
        return {}
    scans, copies = bench.all_scans(), bench.scratch("gpu-scans")
    for copy in range(GPU_COPIES):
        for scan in scans:
            shutil.copyfile(scan.path, copies / f"{copy}-{scan.path.name}")
    on_cpu, on_gpu = bench.scratch("gpu-cpu"), bench.scratch("gpu-gpu")
    _transcribe(paths(scans), on_cpu, "cpu")
    _transcribe(paths(scans), on_gpu, device)
    seconds = _transcribe([copies], bench.scratch("gpu-copies"), device)
    texts = _texts(on_gpu, scans).values(), _texts(on_cpu, scans).values()
    return {
        "device": _device_name(device),
        "pages": len(scans) * GPU_COPIES,
        "pages_a_second": len(scans) * GPU_COPIES / seconds,
        "cer_against_cpu": sum(map(character_errors, *texts), Rate()).percent,
    }


def peak_memory(*command: str | Path) -> int:
    """The most bytes resident at once in the command and its children, by sampling."""
    peak = 0
    with subprocess.Popen(command, env=os.environ | {"KINSCRIBE_DEVICE": "cpu"}) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return peak


def _transcribe(files: list[Path], folder: Path, device: str) -> float:
    return timed(*KINSCRIBE, "transcribe", *files, "-o", folder, device=device)


def _texts(folder: Path, scans: list[Scan]) -> dict[str, str]:
    return {scan.name: (folder / f"{scan.name}.txt").read_text("utf-8") for scan in scans}


def _device_name(device: str) -> str:
    import torch

    return torch.cuda.get_device_name(device) if device.startswith("cuda") else device
