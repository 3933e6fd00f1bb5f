"""How well given spellings fit a lattice, and where."""

from collections.abc import Sequence

import numpy as np

from recognition.arrays import Floats
from recognition.handwriting.lattice import BLANK, SPACE, SYMBOLS, codes_of


def unspaced(probs: Floats, slack: float = 0.0) -> Floats:
    """Folded probabilities in which a space is a blank. `slack` is the chance of any misreading."""
    merged = probs.copy()
    merged[:, BLANK] += merged[:, SPACE]
    merged[:, SPACE] = 0
    return merged + slack / len(SYMBOLS)


class Spellings:
    """Texts with no spaces, to be scored all at once by CTC's forward recursion."""

    def __init__(self, texts: Sequence[str]) -> None:
        # Each text's states lie end to end: a symbol, the blank after it, the next symbol...
        self.symbols = codes_of("".join(texts)).astype(int)
        self.lasts = np.cumsum([len(text) for text in texts]) - 1
        self.firsts = np.r_[0, self.lasts[:-1] + 1]
        self.differs = self.symbols[1:] != self.symbols[:-1]

    def forward(self, probs: Floats, arrivals: Floats) -> Floats:
        """`arrivals[t]` is the chance that all before the text ended just before frame t.

        Returns, for each frame and text, the chance that the text is over by that frame's end.
        """
        emitted = probs[:, self.symbols]
        on, after, entering = (np.zeros(len(self.symbols)) for _ in range(3))
        over = np.empty((len(probs), len(self.lasts)))
        for frame, blank in enumerate(probs[:, BLANK].tolist()):
            entering[1:] = after[:-1] + on[:-1] * self.differs
            entering[self.firsts] = arrivals[frame]
            after = (after + on) * blank
            on = (on + entering) * emitted[frame]
            over[frame] = (on + after)[self.lasts]
        return over


def blank_start(probs: Floats) -> Floats:
    """Arrivals for a text that nothing comes before."""
    return np.append(1, np.cumprod(probs[:, BLANK]))


def log_fits(probs: Floats, texts: Sequence[str]) -> Floats:
    """The log probability of each text, spaces aside, over the whole of `probs`."""
    over = Spellings([text.replace(" ", "") for text in texts]).forward(probs, blank_start(probs))
    return np.asarray(np.log(over[-1] + 1e-300))


def align(probs: Floats, text: str) -> tuple[int, ...]:
    """The frame on which each symbol of `text` starts, along the likeliest path."""
    states = np.zeros(2 * len(text) + 1, int)
    states[1::2] = codes_of(text)
    can_skip = np.where(states[2:] != states[:-2], 0, -np.inf)
    emitted = np.log(probs[:, states] + 1e-12)
    best = np.full((3, len(states)), -np.inf)
    best[0, :2] = 0
    moves = np.zeros(emitted.shape, np.int8)
    for frame, row in enumerate(emitted):
        moves[frame] = best.argmax(0)
        best[0] = best.max(0) + row
        best[1, 1:], best[2, 2:] = best[0, :-1], best[0, :-2] + can_skip
    state = len(states) - 1 - int(best[0, -2] > best[0, -1])
    starts = [0] * len(text)
    for frame in reversed(range(len(emitted))):
        if state % 2:
            starts[state // 2] = frame
        state -= int(moves[frame, state])
    return tuple(starts)
