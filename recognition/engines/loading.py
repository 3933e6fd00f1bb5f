"""Decide which engine a `--model` value means."""

import re
from pathlib import Path

from recognition.errors import InputError
from recognition.handwriting.engine import Engine

ONNX_SETTINGS = "engine.toml"
_HUB_NAME = re.compile(r"(\w[\w.-]*)/\w[\w.-]*", re.ASCII)


def load_engine(name_or_folder: str | Path) -> Engine:
    """Each engine's libraries are imported only when it is the one asked for."""
    folder = Path(name_or_folder)
    if (folder / ONNX_SETTINGS).is_file():
        from recognition.engines.onnx_ctc import OnnxCtc

        return OnnxCtc(folder / ONNX_SETTINGS)
    if not (folder / "config.json").is_file():
        if not _is_hub_name(name_or_folder):
            raise InputError(f"{name_or_folder} is not a model: {_why_not(folder)}")
        from recognition.engines.hub import download_trocr

        folder = download_trocr(str(name_or_folder))
    from recognition.engines.trocr import TrOcr

    return TrOcr(folder)


def _is_hub_name(name: str | Path) -> bool:
    """A slip in `models/lyon`, where `models` is a folder, must not start a download."""
    match = _HUB_NAME.fullmatch(name) if isinstance(name, str) else None
    return match is not None and not Path(match[1]).exists()


def _why_not(folder: Path) -> str:
    if not folder.is_dir():
        return "there is no such folder"
    return (
        f"the folder was not made by `kinscribe train`, and has neither {ONNX_SETTINGS}"
        " (an ONNX model) nor config.json (TrOCR)"
    )
