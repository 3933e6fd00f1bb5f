"""What a tagger is made of. It is stored with the weights."""

import msgspec
import numpy as np

from recognition.arrays import Floats

SPELLING_WIDTH = 48
# The optimiser moves every weight at one rate, and these two tables have further to go.
SPELLING_GAIN = 4.0
TRANSITION_GAIN = 3.0


class TaggerShape(msgspec.Struct, frozen=True):
    labels: tuple[tuple[str, str], ...]  # each pair of category and person that it can give
    spelling: bool = True  # whether it looks at the words' letters
    vectors: tuple[int, int] | None = None  # layers and width, if it takes vectors
    encoder: str = ""  # the `transformers` model that makes them; otherwise they are given
    width: int = 96
    hidden: int = 128  # in each direction
    depth: int = 2

    def parts(self) -> list[tuple[int, str]]:
        """The categories, then the persons. A label's score is the sum of its two parts'."""
        return sorted({part for label in self.labels for part in enumerate(label)})

    def membership(self) -> Floats:
        """Parts x labels."""
        rows = [[label[side] == name for label in self.labels] for side, name in self.parts()]
        return np.array(rows, np.float32)
