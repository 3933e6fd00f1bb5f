"""How likely a spelling is: known words, with a character model behind them for all others."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from recognition.arrays import Floats, Integers
from recognition.handwriting.lattice import SPACE, SYMBOLS, codes_of

ORDER = 4
KINDS = 28  # the word's edge, 26 letters, and any digit
DIGIT = KINDS - 1
_KINDS = np.clip(np.arange(len(SYMBOLS)) - SPACE, 0, DIGIT)  # of each symbol
FIGURE, FIGURE_IN_A_NAME = -2.5, -14.0  # log probabilities
USUAL_COST = 2.0  # nats for each character, given back so that short readings are not favoured
LONGEST_WORD = 24
COMMON, SHORTLIST = 20_000, 120
UNLISTED = -1  # as a node of the trie


@dataclass(frozen=True)
class Trust:
    weight: float  # of the lexicon against the reader, in the exponent
    known: float  # share of words expected to be in the list
    pull: float  # the most, in nats, that being listed can add: what is clearly written wins
    names: bool = False  # they start with a capital and hold no figures


class Starts(NamedTuple):
    """The starts of many words at once. All zeros is the empty start."""

    node: Integers
    context: Integers  # the kinds of the last characters
    length: Integers
    spelling: Floats  # the character model's log probability

    @classmethod
    def empty(cls, count: int) -> "Starts":
        node, context, length = np.zeros((3, count), int)
        return cls(node, context, length, np.zeros(count))


class Lexicon:
    def __init__(self, counts: Mapping[str, float], trust: Trust) -> None:
        """The words are in the folded symbols of `lattice`."""
        self.trust = trust
        words = sorted(word for word in counts if len(word) <= LONGEST_WORD)
        weights = np.array([counts[word] for word in words], float)
        self._edges, self._shares = _trie(words, weights)
        commonest = np.argsort(-weights, kind="stable")[:COMMON]
        self._common = [words[n] for n in commonest.tolist()], np.log(weights[commonest] + 1e-30)
        self._grams = _character_model(words)
        self._grams.reshape(-1, KINDS)[:, DIGIT] = FIGURE_IN_A_NAME if trust.names else FIGURE
        self.spelling = functools.lru_cache(50_000)(self._spelling)

    def extended(self, starts: Starts, symbols: Integers) -> Starts:
        """A space ends the word."""
        edges = starts.node * len(SYMBOLS) + symbols
        found = np.searchsorted(self._edges, edges)
        grams = starts.context * KINDS + _KINDS[symbols]
        return Starts(
            np.where(self._edges[found] == edges, found + 1, UNLISTED),
            grams % KINDS ** (ORDER - 1),
            starts.length + 1,
            starts.spelling + self._grams[grams],
        )

    def scores(self, starts: Starts) -> Floats:
        """What the lexicon adds to the reader's log probability of words that start so."""
        trust, unlisted = self.trust, self._unlisted(starts)
        bonus = np.minimum(trust.weight * (self._log_chances(starts) - unlisted), trust.pull)
        return np.asarray(trust.weight * (unlisted + USUAL_COST * starts.length) + bonus)

    def score_texts(self, texts: Sequence[str]) -> Floats:
        words, owners = self._spelt(texts, True)
        return np.bincount(owners, self.scores(words), len(texts))

    def log_chances(self, texts: Sequence[str], whole: bool = True) -> Floats:
        """If not `whole`, of words that only start so."""
        words, owners = self._spelt(texts, whole)
        return np.bincount(owners, self._log_chances(words), len(texts))

    def common_like(self, text: str) -> list[str]:
        """Words worth trying against a reading that a search would not stray far enough from."""
        words, log_weights = self._common
        return [words[n] for n in shortlist(text, words, log_weights).tolist()]

    def _unlisted(self, starts: Starts) -> Floats:
        return math.log(1 - self.trust.known) + starts.spelling

    def _log_chances(self, starts: Starts) -> Floats:
        listed = math.log(self.trust.known) + self._shares[starts.node]
        return np.asarray(np.logaddexp(listed, self._unlisted(starts)))

    def _spelt(self, texts: Sequence[str], whole: bool) -> tuple[Starts, Integers]:
        owners = np.array([n for n, text in enumerate(texts) for _ in text.split()], int)
        starts = Starts.empty(len(owners))
        for symbols in _table(" ".join(texts).split()).T:
            going = symbols >= SPACE + (not whole)
            longer = self.extended(Starts(*(part[going] for part in starts)), symbols[going])
            for part, new in zip(starts, longer, strict=True):
                part[going] = new
        return starts, owners

    def _spelling(self, start: str) -> float:
        """The character model's log probability that one word starts so."""
        if not start:
            return 0.0
        gram = np.polyval(_KINDS[codes_of(start[-ORDER:])], KINDS)
        return self.spelling(start[:-1]) + float(self._grams[gram])


def shortlist(reading: str, texts: Sequence[str], log_weights: Floats) -> Integers:
    """The places of those that are both common and like the reading."""
    alike = process.cdist([reading.replace(" ", "")], texts, scorer=fuzz.ratio)[0]
    return np.argsort(-alike - 3 * log_weights)[:SHORTLIST]


def _table(words: Sequence[str]) -> Integers:
    """Words x symbols, each ended by a space and filled out with blanks."""
    letters = np.char.add(np.array(words, "S"), b" ")
    return codes_of(letters.tobytes().decode()).reshape(len(words), letters.itemsize)


def _trie(words: list[str], counts: Floats) -> tuple[Integers, Floats]:
    """Sorted edges, each a node and a symbol, of which the nth leads to node n + 1.

    Also the log of each node's share of the words; the last is for UNLISTED.
    """
    edges, totals = [], [counts.sum(keepdims=True)]
    table, rows, nodes, made = _table(words), np.arange(len(words)), np.zeros(len(words), int), 0
    for symbols in table.T:
        going = symbols[rows] > 0
        rows, nodes = rows[going], nodes[going]
        steps = nodes * len(SYMBOLS) + symbols[rows]
        fresh = np.diff(steps, prepend=-1) != 0
        edges.append(steps[fresh])
        totals.append(np.bincount(np.cumsum(fresh) - 1, counts[rows]))
        nodes, made = made + np.cumsum(fresh), made + int(fresh.sum())
    shares = np.log(np.concatenate(totals).clip(1e-30) / max(counts.sum(), 1e-30))
    return np.concatenate([*edges, [np.iinfo(int).max]]), np.r_[shares, -np.inf]


def _character_model(words: list[str]) -> Floats:
    """Log probabilities of n-grams, smoothed by Witten and Bell's rule."""
    edge = " " * (ORDER - 1)
    kinds = _KINDS[codes_of(edge + edge.join(words) + " ")].astype(np.int32)
    grams = np.lib.stride_tricks.sliding_window_view(kinds, ORDER)
    index = sum(grams[:, -1 - place] * KINDS**place for place in range(ORDER))
    index = np.asarray(index)[grams[:, -1] + grams[:, -2] > 0]
    model = np.full((1, KINDS), 1 / KINDS, np.float32)
    for order in range(1, ORDER + 1):
        counts = np.bincount(index % KINDS**order, minlength=KINDS**order).astype(np.float32)
        counts = counts.reshape(-1, len(model), KINDS)
        spare = 2 * (counts > 0).sum(2, keepdims=True, dtype=np.float32) + 1
        model = (counts + spare * model) / (counts.sum(2, keepdims=True) + spare)
        model = model.reshape(-1, KINDS)
    return np.log(model).ravel()
