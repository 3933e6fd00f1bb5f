import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw, ImageFont

from recognition.engines import load_engine
from recognition.errors import InputError
from recognition.results import Box, Line
from recognition.scoring.pages import character_errors

SETTINGS = {"height": 16, "channels": 1, "blank": "first", "output": "logits"}
LINE = Line(((20, 60), (180, 60)), 32, Box(20, 38, 160, 32))


def page_of_strokes(*strokes):
    """The tiny model reads a stroke above the middle of the line as `a`, one below as `é`."""
    page = np.full((100, 200), 240, np.uint8)
    for place, letter in enumerate(strokes):
        top = 42 if letter == "a" else 60
        page[top : top + 6, 40 + 40 * place : 56 + 40 * place] = 10
    return page


def tiny_model(folder, width="width", axes=(2, 0, 3, 1), softmax=None, **changes):
    settings = SETTINGS | changes
    channels = settings["channels"]
    paper, ink = (
        (level - np.mean(settings.get("mean", 0))) / settings.get("std", 1)
        for level in ((0, 1) if settings.get("invert") else (1, 0))
    )
    weights = np.zeros((3, channels, 16, 2), np.float32)
    weights[1, :, :8] = weights[2, :, 8:] = 4 / channels / (ink - paper)
    bias = np.float32([8, 0, 0] - paper * weights.sum((1, 2, 3)))
    order = [1, 2, 0] if settings["blank"] == "last" else [0, 1, 2]
    softmax = settings["output"] == "probabilities" if softmax is None else softmax
    nodes = [
        helper.make_node("Conv", ["line", "weights", "bias"], ["logits"], strides=[16, 2]),
        helper.make_node("Softmax", ["logits"], ["softmax"], axis=1),
        helper.make_node("Transpose", ["softmax" if softmax else "logits"], ["out"], perm=axes),
    ]
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("line", TensorProto.FLOAT, [1, channels, 16, width])],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, None)],
        [
            numpy_helper.from_array(weights[order], "weights"),
            numpy_helper.from_array(bias[order], "bias"),
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx")
    (folder / "alphabet.txt").write_bytes("a\r\né\r\n".encode())
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (folder / "engine.toml").write_text("\n".join(lines))
    return folder


@pytest.mark.parametrize(
    "kind",
    [
        {},
        {"blank": "last", "output": "probabilities"},
        {"channels": 3, "mean": [0.5, 0.5, 0.5], "std": 0.5},
        {"invert": True, "axes": (0, 1, 2, 3)},
        {"width": 64},
        {"width": 256},
    ],
)
def test_an_onnx_model_reads_as_its_settings_say(tmp_path, kind):
    [lattice] = load_engine(tiny_model(tmp_path, **kind)).read(page_of_strokes(*"aéé"), [LINE])
    assert lattice.best_path() == "aéé"
    assert np.exp(lattice.log_probs).sum(1) == pytest.approx(1, abs=1e-4)
    last_stroke = np.flatnonzero(lattice.log_probs.argmax(1))[-1]
    assert lattice.x_at(last_stroke + 1) == pytest.approx(136, abs=6)


def test_the_version_follows_the_files(tmp_path):
    first = load_engine(tiny_model(tmp_path)).version
    assert load_engine(str(tmp_path)).version == first
    assert load_engine(tiny_model(tmp_path, invert=True)).version != first


@pytest.mark.parametrize(
    ("kind", "file", "content", "cause"),
    [
        ({}, "alphabet.txt", "a\nb\nc\n", "3 lines and the blank make 4 classes"),
        ({}, "model.onnx", "no model", "cannot be run"),
        ({}, "engine.toml", "height = 16", "missing required field"),
        ({"std": -1}, "", "", "above 0"),
        ({"height": 32}, "", "", "cannot be run"),
        ({"alphabet": "other.txt"}, "", "", "other.txt"),
        ({"softmax": True}, "", "", 'set output = "probabilities"'),
        ({"softmax": False, "output": "probabilities"}, "", "", 'set output = "logits"'),
    ],
)
def test_a_wrong_onnx_folder_is_refused_on_loading(tmp_path, kind, file, content, cause):
    tiny_model(tmp_path, **kind)
    if file:
        (tmp_path / file).write_text(content)
    with pytest.raises(InputError, match=cause):
        load_engine(tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("models/lyom", "no such folder"), ("lyon", "no such folder"), ("models", "has neither")],
)
def test_a_slip_in_a_path_is_not_taken_for_a_hub_name(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(InputError, match=cause):
        load_engine(name)


@pytest.mark.parametrize(
    ("kind", "cause"), [("bert", "not TrOCR"), ("vision-encoder-decoder", "no .safetensors")]
)
def test_other_models_and_pickled_weights_are_refused(tmp_path, kind, cause):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(InputError, match=cause):
        load_engine(tmp_path)


def test_trocr_reads_lines_by_its_hub_name():
    try:
        engine = load_engine("microsoft/trocr-base-handwritten")
    except InputError as error:
        if "could not be fetched" not in str(error):
            raise
        pytest.skip(str(error))
    texts, page = ["born in London", "the second"], Image.new("L", (400, 200), 235)
    lines = []
    for y, text in zip((60, 160), texts, strict=True):
        font = ImageFont.load_default(40)
        ImageDraw.Draw(page).text((20, y), text, 20, font, anchor="ls")
        right = 20 + font.getlength(text)
        lines.append(Line(((20, y), (right, y)), 48, Box.between(20, y - 33, right, y + 15)))
    lattices = engine.read(np.array(page), lines)
    for lattice, text in zip(lattices, texts, strict=True):
        assert character_errors(lattice.best_path(), text).percent <= 20
    assert engine.read(np.array(page), []) == []
