"""Any line reader trained with CTC and saved as ONNX. docs/engines.md describes its folder."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np
import onnxruntime

from recognition.arrays import Floats, Grey
from recognition.device import choose_device
from recognition.engines.inputs import Strip, cut_strip, version_of
from recognition.errors import InputError
from recognition.handwriting.alphabet import BLANK
from recognition.handwriting.lattice import Lattice
from recognition.results import Line

# A Chinese alphabet would otherwise take a gigabyte of lattices for one page.
MOST_SYMBOLS_A_LINE = 200


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    height: Annotated[int, msgspec.Meta(ge=8, le=512)]
    channels: Literal[1, 3]
    blank: Literal["first", "last"]
    output: Literal["logits", "probabilities"]
    mean: float | tuple[float, float, float] = 0
    std: float | tuple[float, float, float] = 1
    invert: bool = False
    model: str = "model.onnx"
    alphabet: str = "alphabet.txt"

    def __post_init__(self) -> None:
        # Not a Meta constraint: on a union with a fixed tuple, that crashes msgspec 0.23.
        if not np.min(self.std) > 0:
            raise ValueError("`std` must be above 0")


class OnnxCtc:
    def __init__(self, settings_file: Path) -> None:
        self._folder = settings_file.parent
        try:
            table = tomllib.loads(settings_file.read_text("utf-8-sig"))
            self._settings = settings = msgspec.convert(table, Settings)
            model, alphabet = self._folder / settings.model, self._folder / settings.alphabet
            self._alphabet = [
                BLANK,
                *alphabet.read_text("utf-8-sig").removesuffix("\n").split("\n"),
            ]
            self.version = version_of("onnx", [settings_file, model, alphabet])
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise InputError(f"{settings_file}: {error}") from error
        try:
            self._session = onnxruntime.InferenceSession(model, providers=_providers())
            self._input = self._session.get_inputs()[0]
            # A wrong setting shows now, once, and not as a failure of every page.
            self._read(Strip(np.full((settings.height, 320), 255, np.uint8), 0, 1))
        except Exception as error:  # ONNX Runtime's exceptions have no common base
            raise InputError(f"{model} cannot be run as {settings_file} says: {error}") from error

    def read(self, page: Grey, lines: Sequence[Line]) -> list[Lattice]:
        return [self._read(cut_strip(page, line, self._settings.height)) for line in lines]

    def _read(self, strip: Strip) -> Lattice:
        pixels, padding = self._fitted(strip.pixels)
        output = self._session.run(None, {self._input.name: self._tensor(pixels)})[0]
        log_probs = self._log_probs(output)
        log_probs = log_probs[: max(1, round(len(log_probs) * (1 - padding)))]
        kept = np.union1d([0], np.argsort(log_probs.max(0))[-MOST_SYMBOLS_A_LINE:])
        alphabet = [self._alphabet[label] for label in kept]
        return Lattice(log_probs[:, kept], alphabet, strip.left, strip.right)

    def _fitted(self, pixels: Grey) -> tuple[Grey, float]:
        """At a width that the model takes, with the share of that width which is padding."""
        height, width = pixels.shape
        fixed = self._input.shape[-1]
        wanted = fixed if isinstance(fixed, int) else max(width, 2 * height)
        if width > wanted:
            return cv2.resize(pixels, (wanted, height), interpolation=cv2.INTER_AREA), 0
        padded = np.pad(pixels, ((0, 0), (0, wanted - width)), constant_values=255)
        return padded, 1 - width / wanted

    def _tensor(self, pixels: Grey) -> Floats:
        settings = self._settings
        levels = (255 - pixels if settings.invert else pixels) / 255
        mean, std = (np.reshape(value, (-1, 1, 1)) for value in (settings.mean, settings.std))
        planes = (np.repeat(levels[None], settings.channels, 0) - mean) / std
        return np.asarray(planes[None], np.float32)

    def _log_probs(self, output: Floats) -> Floats:
        """Frames x alphabet with the blank first, whichever way round the model gives them."""
        scores, classes = np.squeeze(output).astype(np.float32), len(self._alphabet)
        if scores.ndim != 2 or classes not in scores.shape:
            raise InputError(
                f"its output has the shape {output.shape}, but the alphabet's {classes - 1} lines"
                f" and the blank make {classes} classes"
            )
        scores = scores if scores.shape[1] == classes else scores.T
        if self._settings.blank == "last":
            scores = np.roll(scores, 1, axis=1)
        if self._settings.output == "probabilities":
            if not np.allclose(scores.sum(1), 1, atol=0.02):
                raise InputError('its output does not add up to 1: set output = "logits"')
            return np.asarray(np.log(np.maximum(scores, 1e-12)))
        if scores.min() >= 0 and np.allclose(scores.sum(1), 1, atol=1e-4):
            raise InputError('its output adds up to 1: set output = "probabilities"')
        scores -= scores.max(1, keepdims=True)
        return np.asarray(scores - np.log(np.exp(scores).sum(1, keepdims=True)))


def _providers() -> list[str]:
    gpu = "CUDAExecutionProvider"
    usable = gpu in onnxruntime.get_available_providers() and choose_device().startswith("cuda")
    return [gpu, "CPUExecutionProvider"] if usable else ["CPUExecutionProvider"]
