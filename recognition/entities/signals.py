"""What a calibration judges a reading by."""

import math
from collections.abc import Sequence
from dataclasses import replace

from recognition.handwriting.lattice import Span
from recognition.record_templates import Field
from recognition.results import Box, FieldReading
from recognition.vocabulary import Vocabulary

SUREST = 1e-4


def first_reading(
    written: str, standard: str, confidence: float, box: Box, alternatives: tuple[str, ...] = ()
) -> FieldReading:
    """With its first signal, the log odds of the decoder's own confidence."""
    chance = min(max(confidence, SUREST), 1 - SUREST)
    signals = (round(math.log(chance / (1 - chance)), 2),)
    return FieldReading(written, standard, round(confidence, 4), box, alternatives, signals=signals)


def with_signals(
    column: Sequence[FieldReading],
    spans: Sequence[Span | None],
    field: Field,
    language: str,
    vocabulary: Vocabulary,
) -> list[FieldReading]:
    return [replace(each) for each in column]
