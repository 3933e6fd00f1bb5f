"""Running a tagger. It needs only numpy, unless its features come from a `transformers` model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save

from recognition.arrays import Floats
from recognition.tagging.crf import posterior
from recognition.tagging.shape import SPELLING_GAIN, TRANSITION_GAIN, TaggerShape
from recognition.tagging.spelling import spelling_codes
from recognition.tagging.tags import Example, Tag

TAGGER = "tagger"
TAGGER_FILE = f"{TAGGER}.safetensors"


@dataclass(frozen=True, eq=False)
class Tagger:
    shape: TaggerShape
    weights: Mapping[str, Floats]  # as `TaggerNetwork` names them

    def tag(self, texts: Sequence[Sequence[str]]) -> list[list[Tag]]:
        """A tag for each word of each text. A text is a whole act, in reading order."""
        return [self.likeliest(self.marginals(words)) for words in texts]

    def tag_example(self, example: Example) -> list[Tag]:
        """From whichever of its words and vectors this tagger takes."""
        return self.likeliest(self.marginals(example.words, example.vectors))

    def marginals(self, words: Sequence[str] = (), vectors: Floats | None = None) -> Floats:
        """Words x `shape.labels`: the probability of each, given the whole text."""
        count = len(words if vectors is None else vectors)
        if not count:
            return np.zeros((0, len(self.shape.labels)), np.float32)
        membership = self.shape.membership()
        transitions = membership.T @ (TRANSITION_GAIN * self.weights["moves"]) @ membership
        scores = self._part_scores(self._features(words, vectors)) @ membership
        return posterior(scores[:, None], transitions, np.array([count])).marginals[:, 0]

    def likeliest(self, marginals: Floats) -> list[Tag]:
        best = ((self.shape.labels[int(row.argmax())], float(row.max())) for row in marginals)
        return [Tag(category, person, min(1.0, chance)) for (category, person), chance in best]

    def save(self, folder: Path) -> None:
        halves = {key: value.astype(np.float16) for key, value in self.weights.items()}
        shape = msgspec.json.encode(self.shape).decode()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TAGGER_FILE).write_bytes(save(halves, {"shape": shape}))

    def _features(self, words: Sequence[str], vectors: Floats | None) -> Floats:
        features = []
        if self.shape.spelling:
            codes = spelling_codes(words)
            used = (codes > 0)[..., None]
            bags = self.weights["spelling"][codes].sum(1, where=used)
            bags *= SPELLING_GAIN / np.sqrt(used.sum(1))
            features.append(self._linear("from_spelling", bags))
        if self.shape.vectors:
            given = self._encoded(words) if vectors is None else vectors
            shares = np.exp(self.weights["mix"])
            mixed = shares / shares.sum() @ given.reshape(-1, *self.shape.vectors)
            features.append(self._linear("from_vectors", _normalised(mixed)))
        return _normalised(np.array(features, np.float32).sum(0))

    def _encoded(self, words: Sequence[str]) -> Floats:
        if not self.shape.encoder:
            raise ValueError("this tagger was trained on vectors, and cannot tag words alone")
        from recognition.tagging.encoder import load_encoder

        return load_encoder(self.shape.encoder).encode([words])[0]

    def _part_scores(self, own: Floats) -> Floats:
        seen = own
        for layer in range(self.shape.depth):
            back = self._lstm(f"back.{layer}", seen[::-1])[::-1]
            seen = np.hstack([self._lstm(f"onward.{layer}", seen), back])
        return self._linear("parts", np.hstack([seen, own]))

    def _linear(self, name: str, inputs: Floats) -> Floats:
        bias = self.weights.get(f"{name}.bias", 0)
        return np.asarray(inputs @ self.weights[f"{name}.weight"].T + bias)

    def _lstm(self, name: str, inputs: Floats) -> Floats:
        kinds = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        inward, around, *biases = (self.weights[f"{name}.{kind}_l0"] for kind in kinds)
        outputs = np.zeros((len(inputs) + 1, self.shape.hidden), np.float32)
        cell = outputs[0]
        for word, drive in enumerate(np.ascontiguousarray(inputs) @ inward.T + sum(biases)):
            gates = (drive + around @ outputs[word]).reshape(4, -1)
            let_in, kept, _, let_out = 0.5 + 0.5 * np.tanh(0.5 * gates)
            cell = kept * cell + let_in * np.tanh(gates[2])
            outputs[word + 1] = let_out * np.tanh(cell)
        return outputs[1:]


def load_tagger(folder: Path) -> Tagger:
    path = folder / TAGGER_FILE
    with safe_open(path, "np") as file:
        shape = msgspec.json.decode(file.metadata()["shape"], type=TaggerShape)
    return Tagger(shape, {key: half.astype(np.float32) for key, half in load_file(path).items()})


def _normalised(rows: Floats) -> Floats:
    centred = rows - rows.mean(1, keepdims=True)
    return np.asarray(centred / np.sqrt(centred.var(1, keepdims=True) + 1e-5))
