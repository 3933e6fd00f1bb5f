"""How wide the letters of a reading are, which tells small print from the hand beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from recognition.handwriting.lattice import Lattice

SHORTEST_WORD = 3
NARROWEST = 0.64  # of a hand's usual letter


@dataclass(frozen=True)
class Lettered:
    """A run of letters."""

    text: str
    pitch: float  # page pixels from one letter to the next

    @property
    def in_capitals(self) -> bool:
        """Small print is misread in mixed case, which counts too. A name's initial does not."""
        return 2 * sum(map(str.isupper, self.text[1:])) > len(self.text) - 1


def lettered(lattice: Lattice) -> list[Lettered]:
    """The words of the best path. Figures, ticks and initials are none."""
    runs = [list(run) for alpha, run in groupby(lattice.path, lambda at: at[0].isalpha()) if alpha]
    return [
        Lettered(
            "".join(letter for letter, _ in run),
            (lattice.x_at(run[-1][1]) - lattice.x_at(run[0][1])) / (len(run) - 1),
        )
        for run in runs
        if len(run) >= SHORTEST_WORD
    ]


@dataclass(frozen=True)
class Hand:
    pitch: float
    in_capitals: bool

    @classmethod
    def of(cls, words: Iterable[Lettered]) -> "Hand":
        letters = [word for word in words for _ in word.text]
        capitals = sum(word.in_capitals for word in letters)
        return cls(median([word.pitch for word in letters] or [0]), 3 * capitals > len(letters))

    def share_of(self, words: Sequence[Lettered], width: float = 1) -> float:
        """Of their letters, those that it may have written with this much of its usual room."""
        own = [
            word.pitch > NARROWEST * width * self.pitch and self.in_capitals >= word.in_capitals
            for word in words
            for _ in word.text
        ]
        return sum(own) / (len(own) or 1)
