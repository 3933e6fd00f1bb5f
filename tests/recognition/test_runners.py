from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from rapidfuzz import fuzz

from recognition import pipeline
from recognition.handwriting.network import ReaderNetwork, ReaderShape
from recognition.handwriting.reader import Reader
from recognition.images import open_grey
from recognition.model import SHIPPED, Model, load_model
from recognition.networks import load_network
from recognition.runtime import OnnxRunner
from recognition.scans import Scan
from recognition.torch_runner import TorchRunner
from recognition.training.export import export

SAMPLE = SHIPPED.with_name("samples") / "synthetic-1.jpg"
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


class Cramped(torch.nn.Module):
    """Runs out of memory as a small card would."""

    def __init__(self, most):
        super().__init__()
        self.most = most

    def forward(self, images):
        if len(images) > self.most:
            raise torch.OutOfMemoryError
        return images[:, 0] + 1


def text_by(runner_for):
    reader = Reader(runner_for("reader"), "any")
    model = Model(SHIPPED, runner_for("page"), reader, load_model().vocabulary)
    page = pipeline.process_page(open_grey(SAMPLE, 0), model)
    return " ".join(line.text for line in page.reading.lines)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_weights_in_torch_read_as_their_int8_export_does(device):
    in_torch = text_by(lambda name: TorchRunner(load_network(SHIPPED, name), device))
    assert len(in_torch) > 300
    assert fuzz.ratio(in_torch, text_by(lambda name: OnnxRunner(SHIPPED / f"{name}.onnx"))) > 97


def test_pages_read_side_by_side_use_the_reader_that_they_were_given(tmp_path):
    silent = ReaderNetwork(ReaderShape())
    silent.letters.bias.data[0] = 1000
    export(silent, tmp_path, "reader", [np.ones((40, 64), np.float32)])
    model = replace(load_model(), engine=Reader(OnnxRunner(tmp_path / "reader.onnx"), "silent"))
    (tmp_path / "reader.onnx").unlink()
    pages = [page for _, page in pipeline.process_scans([Scan("a", SAMPLE)] * 2, model)]
    assert [page.reading.model_version for page in pages] == ["silent"] * 2
    assert all(page.layout.lines for page in pages)
    assert not any(line.words for page in pages for line in page.reading.lines)


def test_a_batch_that_does_not_fit_is_halved_and_each_page_gets_its_own_lines():
    runner = TorchRunner(Cramped(3), "cpu")
    pages = [[np.full((4, 8 + n % 2), 10 * p + n, np.float32) for n in range(9)] for p in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for images, outputs in zip(pages, pool.map(runner, pages), strict=True):
            assert [out.tolist() for out in outputs] == [(image + 1).tolist() for image in images]


def test_an_image_that_cannot_fit_is_an_error():
    with pytest.raises(torch.OutOfMemoryError):
        TorchRunner(Cramped(0), "cpu")([np.zeros((4, 8), np.float32)])
