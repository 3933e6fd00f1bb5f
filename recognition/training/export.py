"""Write a network as float16 weights, and as the int8 ONNX graph that the CPU runs."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization
from torch import nn

from recognition.arrays import Floats
from recognition.networks import load_network, save_network


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, images: Sequence[Floats]) -> None:
        self.images = iter(images)

    def get_next(self) -> dict[str, Floats] | None:
        image = next(self.images, None)
        return None if image is None else {"ink": image[None, None]}


def export(network: nn.Module, folder: Path, name: str, examples: Sequence[Floats]) -> None:
    """`examples` are typical inputs, which set the range of each layer's integers."""
    folder.mkdir(parents=True, exist_ok=True)
    save_network(network, folder, name)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / "exact.onnx"
        torch.onnx.export(
            load_network(folder, name),
            (torch.from_numpy(examples[0])[None, None],),
            exact,
            input_names=["ink"],
            dynamic_axes={"ink": {3: "width"} | ({2: "height"} if name == "page" else {})},
            opset_version=18,
            dynamo=False,  # the newer exporter takes twenty times as long
        )
        logging.disable(logging.WARNING)  # advice on pre-processing that the exporter has done
        try:
            quantization.quantize_static(
                exact,
                folder / f"{name}.onnx",
                _Examples(examples),
                per_channel=True,
                reduce_range=True,  # processors without VNNI overflow on eight-bit weights
                activation_type=quantization.QuantType.QUInt8,
                op_types_to_quantize=["Conv", "Relu", "Add"],
                nodes_to_exclude=_delicate_nodes(exact),
            )
        finally:
            logging.disable(logging.NOTSET)


def _delicate_nodes(graph: Path) -> list[str]:
    """Coordinates and final scores need more than eight bits."""
    names = [node.name for node in onnx.load(graph).graph.node]
    return [name for name in names if name.startswith(("/rectify", "/letters", "/maps"))]
