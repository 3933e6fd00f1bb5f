"""Any TrOCR model that `transformers` can load from safetensors."""

import json
import os.path
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from recognition.arrays import Grey
from recognition.device import choose_device, mixed_precision
from recognition.engines.inputs import Strip, cut_strip, version_of
from recognition.errors import InputError
from recognition.handwriting.lattice import Lattice
from recognition.results import Line

STRIP_HEIGHT = 96  # the model's own processor then scales it
LINES_A_BATCH = 8
MOST_TOKENS = 96


def check_config(config: Path, name: object) -> None:
    try:
        kind = json.loads(config.read_bytes())["model_type"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{name} has no usable config.json: {error}") from error
    if kind != "vision-encoder-decoder":
        raise InputError(f"{name} is a `{kind}` model, not TrOCR")


class TrOcr:
    def __init__(self, folder: Path) -> None:
        check_config(folder / "config.json", folder)
        if not (weights := sorted(folder.glob("*.safetensors"))):
            raise InputError(f"{folder} has no .safetensors weights; other kinds can hide code")
        from safetensors import SafetensorError
        from transformers import TrOCRProcessor, VisionEncoderDecoderModel

        self._device = choose_device()
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            self._processor: Any = TrOCRProcessor.from_pretrained(folder, **local)
            model: Any = VisionEncoderDecoderModel.from_pretrained(
                folder, use_safetensors=True, **local
            )
        except (OSError, ValueError, ImportError, SafetensorError) as error:
            raise InputError(f"{folder} cannot be loaded as TrOCR: {error}") from error
        self._model = model.to(self._device).eval()
        self._busy = threading.Lock()  # a tokenizer serves one thread at a time
        self.version = version_of("trocr", weights)

    def read(self, page: Grey, lines: Sequence[Line]) -> list[Lattice]:
        strips = [cut_strip(page, line, STRIP_HEIGHT) for line in lines]
        with self._busy:
            return [
                lattice
                for start in range(0, len(strips), LINES_A_BATCH)
                for lattice in self._read(strips[start : start + LINES_A_BATCH])
            ]

    def _read(self, strips: Sequence[Strip]) -> list[Lattice]:
        import torch

        images = [Image.fromarray(strip.pixels).convert("RGB") for strip in strips]
        pixels = self._processor(images=images, return_tensors="pt").pixel_values
        # In inference_mode, autocast would convert all the weights again for every token.
        with torch.no_grad(), mixed_precision(self._device):
            output = self._model.generate(
                pixels.to(self._device, self._model.dtype),
                use_cache=True,  # the published models' settings switch it off
                num_beams=1,
                do_sample=False,
                max_new_tokens=MOST_TOKENS,
                output_scores=True,
                return_dict_in_generate=True,
            )
        tokens = output.sequences[:, -len(output.scores) :]
        chances = torch.stack(output.scores, 1).float().softmax(2).gather(2, tokens[..., None])
        return [
            Lattice.of_text(*self._spelt(ids, sure), strip.left, strip.right)
            for ids, sure, strip in zip(
                tokens.tolist(), chances[..., 0].tolist(), strips, strict=True
            )
        ]

    def _spelt(self, tokens: list[int], chances: list[float]) -> tuple[str, list[float]]:
        """A token's probability is shared out, so that its characters' multiply back to it."""
        prefixes = self._processor.batch_decode(
            [tokens[: count + 1] for count in range(len(tokens))],
            skip_special_tokens=True,
            clean_up_tokenization_spaces=False,
        )
        text: str = prefixes[-1]
        confidences: list[float] = []
        chance = 1.0
        for prefix, token_chance in zip(prefixes, chances, strict=True):
            chance *= token_chance  # an accented letter may take two tokens
            if (new := len(os.path.commonprefix([prefix, text])) - len(confidences)) > 0:
                confidences += [chance ** (1 / new)] * new
                chance = 1.0
        return text, confidences
