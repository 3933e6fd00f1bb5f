"""RapidOCR, in an environment of its own, so that its dependencies cannot disturb ours."""

import os
import subprocess
import venv
from pathlib import Path

from benchmarks.bench import Bench

RAPIDOCR_VERSION = "3.10.0"


def rapidocr_command(bench: Bench) -> tuple[Path, Path]:
    folder = bench.output / "peers" / f"rapidocr-{RAPIDOCR_VERSION}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True)
        packages = [f"rapidocr=={RAPIDOCR_VERSION}", "onnxruntime"]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        (folder / "ready").touch()
    return python, Path(__file__).with_name("rapidocr_pages.py")
