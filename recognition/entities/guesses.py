"""What a decoder makes of one field's writing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from recognition.handwriting.lattice import Span

ALTERNATIVES = 4
FAINTEST_ALTERNATIVE = 0.01


@dataclass(frozen=True)
class Guess:
    written: str = ""
    standard: str = ""
    confidence: float = 0
    alternatives: tuple[str, ...] = ()
    rivals: tuple["Guess", ...] = ()  # the other readings, where the row's other fields have a say

    @classmethod
    def best_of(cls, guesses: Sequence["Guess"]) -> "Guess":
        """Their confidences are relative chances. Spellings of one value add up."""
        totals: dict[str, float] = {}
        for guess in guesses:
            totals[guess.standard] = totals.get(guess.standard, 0) + guess.confidence
        whole = sum(totals.values())
        spelt = {g.standard: g.written for g in sorted(guesses, key=lambda g: g.confidence)}
        best, *rivals = (
            cls(spelt[standard], standard, totals[standard] / whole)
            for standard in sorted(totals, key=lambda standard: -totals[standard])
        )
        likely = (g.written for g in rivals if g.written and g.confidence > FAINTEST_ALTERNATIVE)
        alternatives = tuple(likely)[:ALTERNATIVES]
        return cls(best.written, best.standard, best.confidence, alternatives, tuple(rivals))


class Decoder(Protocol):
    def score(self, spans: Sequence[Span]) -> list[float]:
        """The log score of each span as this field, to choose where a cell is cut."""

    def read(self, column: Sequence[Span]) -> list[Guess]:
        """It gets the field's whole column, to use what repeats."""
