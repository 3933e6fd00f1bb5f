"""Networks to and from safetensors files."""

from pathlib import Path

import msgspec
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import nn

from recognition.handwriting.network import ReaderNetwork, ReaderShape
from recognition.layout.network import PageNetwork


def load_network(folder: Path, name: str) -> nn.Module:
    path = folder / f"{name}.safetensors"
    network: nn.Module
    if name == "page":
        network = PageNetwork()
    else:
        with safe_open(path, "pt") as file:
            network = ReaderNetwork(msgspec.json.decode(file.metadata()["shape"], type=ReaderShape))
    network.load_state_dict(load_file(path))
    return network.eval()


def save_network(network: nn.Module, folder: Path, name: str) -> None:
    tensors = {
        key: (value.half() if value.is_floating_point() else value).cpu().contiguous()
        for key, value in network.state_dict().items()
    }
    shape = msgspec.json.encode(getattr(network, "shape", None)).decode()
    (folder / f"{name}.safetensors").write_bytes(save(tensors, {"shape": shape}))
