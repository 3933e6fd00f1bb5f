"""Let a record's fields correct one another, by the template's `agreements`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.entities.guesses import Guess
from recognition.record_templates import Agreement
from recognition.text import fold

SLIP = 0.015  # the chance that the clerk's own entries disagree


def reconciled(record: dict[str, Guess], agreements: Sequence[Agreement]) -> dict[str, Guess]:
    record = dict(record)
    for pair in dict.fromkeys((each.when, each.then) for each in agreements):
        if not all(name in record and record[name].rivals for name in pair):
            continue
        firsts, seconds = ([record[name], *record[name].rivals] for name in pair)
        joint = np.outer(*([guess.confidence for guess in side] for side in (firsts, seconds)))
        for each in agreements:
            if (each.when, each.then) == pair:
                words = set(map(fold, each.contains))
                asked = [bool(words & set(fold(guess.standard).split())) for guess in firsts]
                fitting = np.array([guess.standard in each.is_one_of for guess in seconds])
                joint[asked] *= np.where(fitting, 1.3, SLIP)
        for name, side, chances in zip(
            pair, (firsts, seconds), (joint.sum(1), joint.sum(0)), strict=True
        ):
            weighed = zip(side, chances.tolist(), strict=True)
            record[name] = Guess.best_of([replace(g, confidence=chance) for g, chance in weighed])
    return record
