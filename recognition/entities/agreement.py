"""Let a record's fields correct one another, by the template's `agreements`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.entities.guesses import Guess
from recognition.record_templates import Agreement
from recognition.text import fold
from recognition.vocabulary import Vocabulary

SLIP = 0.015  # the chance that the clerk's own entries disagree
FITTING = 1.5


def reconciled(
    record: dict[str, Guess], agreements: Sequence[Agreement], vocabulary: Vocabulary
) -> dict[str, Guess]:
    record = dict(record)
    for pair in dict.fromkeys((each.when, each.then) for each in agreements):
        if not all(name in record and record[name].standard for name in pair):
            continue
        sides = firsts, seconds = [[record[name], *record[name].rivals] for name in pair]
        joint = np.outer([g.confidence for g in firsts], [g.confidence for g in seconds])
        for each in agreements:
            if (each.when, each.then) == pair:
                applies = np.array([_applies(each, guess, vocabulary) for guess in firsts])
                fitting = [guess.standard in each.is_one_of for guess in seconds]
                joint *= 1 + np.outer(applies, np.where(fitting, FITTING, SLIP) - 1)
        for name, side, chances in zip(pair, sides, (joint.sum(1), joint.sum(0)), strict=True):
            weighed = zip(side, chances.tolist(), strict=True)
            record[name] = Guess.best_of([replace(g, confidence=chance) for g, chance in weighed])
    return record


def _applies(agreement: Agreement, guess: Guess, vocabulary: Vocabulary) -> float:
    words = fold(guess.standard).split()
    if agreement.is_named and words:
        counts = {
            sex: names.get(words[0], 0) for sex, names in vocabulary.given_names_by_sex.items()
        }
        return counts[agreement.is_named] / (sum(counts.values()) + 1)
    return float(any(fold(word) in words for word in agreement.contains))
