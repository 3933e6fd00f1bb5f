"""The common words and names, and what a text encoder makes of each."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from recognition.arrays import Floats
from recognition.device import mixed_precision
from recognition.spotting.phoc import MEANING, letters_of, spelling, unit
from recognition.training.corpus import Corpus

ENCODER = "google-bert/bert-base-multilingual-cased"
LAYERS = 5  # the early layers make the best static embeddings
WORDS = 19_500
LANGUAGE_SHARES = {"en": 1.0, "fr": 0.25, "es": 0.06}
NAMES_SHARE = 0.004  # of a language's words, for its given names and again for its surnames
LONGEST = 16


def remembered(corpus: Corpus) -> dict[str, Floats]:
    """The tensors of a `Memory`."""
    forms, frequencies = _commonest(corpus)
    meanings = _reduced(_encode(forms))
    keys = np.array([spelling(form) for form in forms])
    guess = np.linalg.solve(keys.T @ keys + np.eye(keys.shape[1]), keys.T @ meanings)
    return {
        "words": np.frombuffer(" ".join(map(letters_of, forms)).encode(), np.uint8),
        "meanings": meanings,
        "priors": np.log(frequencies / frequencies.min()),
        "guess": guess,
    }


def _commonest(corpus: Corpus) -> tuple[list[str], Floats]:
    """One form for each folded spelling, and how often any is met."""
    forms: Counter[str] = Counter()
    for language, share in LANGUAGE_SHARES.items():
        for word in wordfreq.top_n_list(language, 2 * WORDS):
            forms[word] += round(1e9 * share * wordfreq.word_frequency(word, language))
        for names in (corpus.given_names[language], corpus.surnames[language]):
            scale = 1e9 * NAMES_SHARE / sum(names.values())
            forms.update({name: round(scale * count) for name, count in names.items()})
    usual: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for form, count in forms.most_common(4 * WORDS):
        if form.isalnum() and len(form) == len(key := letters_of(form)) <= LONGEST:
            usual.setdefault(key, form)
            totals[key] += count
    keys, counts = zip(*totals.most_common(WORDS), strict=True)
    return [usual[key] for key in keys], np.array(counts, float)


@torch.no_grad()
def _encode(forms: Sequence[str]) -> Floats:
    """The mean of each word's pieces."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(
        ENCODER, num_hidden_layers=LAYERS, use_safetensors=True
    ).eval()
    pieces = [_usual_pieces(form, tokenizer) for form in forms]
    lengths = np.array([len(own) for own in pieces])
    vectors = np.zeros((len(forms), encoder.config.hidden_size), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // 256 + 1):
            with mixed_precision("cpu"):
                states = encoder(torch.tensor([pieces[word] for word in batch])).last_hidden_state
            vectors[batch] = states[:, 1:-1].float().mean(1).numpy()
    return vectors


def _usual_pieces(form: str, tokenizer: Any) -> list[int]:
    """Word lists have no case. The encoder has fewer and earlier pieces for the usual one."""
    cases = [form] if form.istitle() else [form, form.title(), form.upper()]
    return min(map(tokenizer.encode, cases), key=lambda ids: (len(ids), max(ids)))


def _reduced(vectors: Floats) -> Floats:
    """The principal components, half whitened so that the first few do not drown the rest."""
    centred = unit(vectors) - unit(vectors).mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    kept = slice(MEANING.start - MEANING.stop, None)
    return unit(centred @ axes[:, kept] / variances[kept] ** 0.25)
