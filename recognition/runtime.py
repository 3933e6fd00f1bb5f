"""Running a network: on the CPU by ONNX Runtime, which starts far sooner than torch."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import onnxruntime

from recognition.arrays import Floats
from recognition.device import choose_device


class Runner(Protocol):
    def __call__(self, images: Sequence[Floats]) -> list[Floats]:
        """The network's output for each image (height x width). Threads may call at once."""


class OnnxRunner:
    """It holds its graph, so another process can run it when its file has changed or gone."""

    def __init__(self, path: Path) -> None:
        self.graph = path.read_bytes()

    def __call__(self, images: Sequence[Floats]) -> list[Floats]:
        session = _session(self.graph)
        return [session.run(None, {"ink": image[None, None]})[0][0] for image in images]


@functools.lru_cache(maxsize=8)
def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages run side by side instead
    options.enable_cpu_mem_arena = False  # it would keep the largest page's memory for good
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def load_runner(folder: Path, name: str) -> Runner:
    if choose_device() == "cpu":
        return OnnxRunner(folder / f"{name}.onnx")
    from recognition.networks import load_network
    from recognition.torch_runner import TorchRunner

    return TorchRunner(load_network(folder, name), choose_device())
