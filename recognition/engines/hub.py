"""Get a TrOCR model from the Hugging Face hub, or from its cache on this machine."""

from pathlib import Path

from huggingface_hub import hf_hub_download, snapshot_download

from recognition.engines.trocr import check_config
from recognition.errors import InputError

_DATA_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]  # no code and no pickles


def download_trocr(name: str) -> Path:
    try:
        check_config(Path(hf_hub_download(name, "config.json")), name)  # before the gigabytes
        return Path(snapshot_download(name, allow_patterns=_DATA_FILES))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name} is no folder, and could not be fetched from the Hugging Face hub: {error}"
        ) from error
