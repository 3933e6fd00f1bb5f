"""How often the audit's interval holds the true rate, with the product's own draws and estimate."""

import random
import statistics

from archive.models import Basis
from archive.review import sampling
from benchmarks.bench import Figures
from recognition.scoring.intervals import Drawn, estimate

RUNS, SAMPLES, SHARE = 200, 600, 0.05
ROWS, ACCEPTED = 50, 0.8
# Errors cluster: one page in ten holds half of those among the accepted fields.
BAD_PAGES, ON_A_BAD_PAGE, ON_A_GOOD_PAGE, AMONG_KEYED = 0.1, 0.1, 0.011, 0.015


def coverage() -> Figures:
    runs = [_run(seed) for seed in range(RUNS)]
    return {
        "held": 100 * statistics.mean(held for held, _ in runs),
        "mean_width": 100 * statistics.mean(width for _, width in runs),
        "widest": 100 * max(width for _, width in runs),
    }


def _run(seed: int) -> tuple[bool, float]:
    rng, samples, errors = random.Random(seed), [], []
    while len(samples) < SAMPLES:
        page = 1000 * seed + len(errors) // ROWS
        rate = ON_A_BAD_PAGE if rng.random() < BAD_PAGES else ON_A_GOOD_PAGE
        for row in range(ROWS):
            basis = Basis.ACCEPTED if rng.random() < ACCEPTED else Basis.AGREED
            errors.append(rng.random() < (rate if basis == Basis.ACCEPTED else AMONG_KEYED))
            chance = sampling.field_chance(SHARE, basis, ROWS)
            if sampling.lot(page, "names", row) < chance:
                samples.append(Drawn(page, chance, errors[-1]))
    found = estimate(samples)
    assert found
    return found.low <= statistics.mean(errors) <= found.high, found.high - found.low
