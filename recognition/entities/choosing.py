"""Read a field that has a menu: a choice, a place, an age, a number, or a word from a list.

A page repeats itself, so a value is likelier for being read in the column's other rows.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recognition.arrays import Floats
from recognition.entities.chains import marginals, unit
from recognition.entities.guesses import Guess
from recognition.entities.menus import Menu
from recognition.entities.spans import read_phrases
from recognition.handwriting.alignment import log_fits, unspaced
from recognition.handwriting.lattice import BLANK, Span, to_symbols
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import QUICK, spelt_out
from recognition.record_templates import Field

SLACK = 1e-2  # the chance that the reader is wrong where it is sure
SOFTNESS = 0.8  # and it is surer than it should be everywhere
EMPTY = 0.01
UNLISTED = {"choice": 1e-4, "age": 1e-3, "number": 0.3, "place": 0.1, "text": 0.1}
SPELLING_WEIGHT = 0.8
LETTERS_WEIGHT = 0.3  # the lexicon puts right most of the letters that the reader doubts
CLOSE_FIT = -2.5  # nats below the free reading, within which nothing unlisted is looked for
PULL, UPLOADED_PULL = 8.0, 4.5  # nats, for a shipped entry and one from an archivist's list
WEAKEST_PULL = 2.0
SOME_TO_MOST = (0.35, 0.6)  # shares of a column's places that are several unlisted words
ELSEWHERE = 0.2  # in rows: how much the other regions count against those on the page
WORD, PLAIN = 4, 0.9  # letters, and the nats that each may lose
KEPT = 14
FAINTEST_RIVAL = 5e-4
LONGEST_SILENCE = 3  # frames of bare paper that are kept, for letters that the reader missed
FRESH = {"age": 300, "number": 1000}  # in rows: how much the menu counts against the page
USUALLY_FRESH = 6
SAME_AS_ABOVE = {"place": 0.35}
NEXT_NUMBER = 0.85
Options = dict[str, tuple[float, float]]  # for each spelling, its fit and its prior


@dataclass(frozen=True)
class MenuDecoder:
    field: Field
    menu: Menu
    lexicon: Lexicon  # for what is not on the menu
    standardise: Callable[[str], str]

    def score(self, spans: Sequence[Span]) -> list[float]:
        return [math.log(sum(map(math.prod, row.values()))) + 5 for row in self._options(spans)]

    def read(self, column: Sequence[Span]) -> list[Guess]:
        if not column:
            return []
        rows = self._options(column)
        priors = self._page_priors(rows)
        evidence = [
            unit(np.array([fit for fit, _ in row.values()]) * prior)
            for row, prior in zip(rows, priors, strict=True)
        ]
        links = [
            self._links(list(above), list(row), prior)
            for (above, row), prior in zip(pairwise(rows), priors[1:], strict=True)
        ]
        guesses = [
            Guess.best_of(
                [
                    Guess(written, self.standardise(written) or written, chance)
                    for written, chance in zip(row, chances.tolist(), strict=True)
                    if chance > FAINTEST_RIVAL
                ]
            )
            for row, chances in zip(rows, marginals(evidence, links), strict=True)
        ]

        return list(map(self._doubted, guesses, column))

    def _doubted(self, guess: Guess, span: Span) -> Guess:
        """An unlisted place or age has no rival on the menu, however badly it is written."""
        symbols = to_symbols(guess.written).replace(" ", "")
        if self.field.type not in ("place", "age") or not symbols or symbols in self.menu.symbols:
            return guess
        fit = min(log_fits(unspaced(span.folded), [symbols])[0], 0)
        return replace(guess, confidence=guess.confidence * math.exp(LETTERS_WEIGHT * fit))

    def _options(self, spans: Sequence[Span]) -> list[Options]:
        probs = [unspaced(_shortened(span.folded), SLACK) ** SOFTNESS for span in spans]
        probs = [each / each.max(1, keepdims=True) for each in probs]
        rows = list(map(self._listed, spans, probs))
        close = 1 if self.field.type == "number" else math.exp(CLOSE_FIT)
        odd = [n for n, row in enumerate(rows) if max(row.values())[0] < close]
        rows = self._by_region(rows)
        pull = self._pull(rows, spans)
        for n, (written, spelling) in zip(
            odd, self._unlisted([spans[n] for n in odd]), strict=True
        ):
            if written and written not in rows[n]:
                fit = math.exp(log_fits(probs[n], [to_symbols(written)])[0])
                prior = UNLISTED[self.field.type] * math.exp(SPELLING_WEIGHT * max(spelling, -200))
                rows[n][written] = (fit, max(prior, self._least_prior(rows[n], pull)))
        return rows

    def _by_region(self, rows: list[Options]) -> list[Options]:
        """The places that are plainly written say which country the others are likely to be in."""
        if not self.menu.regions:
            return rows
        plain = [self.menu.regions.get(_plain_word(row)) for row in rows]
        seen = Counter(filter(None, plain))
        return [
            self._among(row, seen - Counter([own] if own else []))
            for row, own in zip(rows, plain, strict=True)
        ]

    def _among(self, row: Options, seen: Counter[str]) -> Options:
        factors = {
            region: (seen[region] / share + ELSEWHERE) / (seen.total() + ELSEWHERE)
            for region, share in self.menu.region_shares.items()
        }
        return {
            written: (fit, prior * factors.get(self.menu.regions.get(written, ""), 1))
            for written, (fit, prior) in row.items()
        }

    def _pull(self, rows: list[Options], spans: Sequence[Span]) -> float:
        """A column of addresses is not to be drawn to single states and countries."""
        if self.field.type != "place":
            return PULL
        addresses = [
            " " in to_symbols(span.text) and not _plain_word(row)
            for row, span in zip(rows, spans, strict=True)
            if len(span.text) >= WORD
        ]
        share = sum(addresses) / (len(addresses) + 2)
        return float(np.interp(share, SOME_TO_MOST, [PULL, WEAKEST_PULL]))

    def _least_prior(self, listed: Options, pull: float) -> float:
        """What is clearly written beats an entry of the menu, however common that is."""
        best = max(listed, key=lambda written: math.prod(listed[written]))
        return listed[best][1] * math.exp(-UPLOADED_PULL if best in self.menu.uploaded else -pull)

    def _listed(self, span: Span, probs: Floats) -> Options:
        tried, fits = self.menu.fits(probs, to_symbols(span.text))
        priors = self.menu.priors[tried]
        options: Options = {"": (float(probs[:, BLANK].prod()) + 1e-200, EMPTY)}
        kept = KEPT * (8 if self.field.sorted else 1)
        for best in np.argsort(-fits * priors**0.6)[:kept].tolist():
            option = (float(fits[best]), float(priors[best]))
            written = self.menu.written[tried[best]]
            options[written] = max(option, options.get(written, option), key=math.prod)
        return options

    def _unlisted(self, spans: list[Span]) -> list[tuple[str, float]]:
        """Each one's free reading, with the log probability of that spelling."""
        if self.field.type in ("age", "number"):
            texts = [" ".join(re.findall(r"\d[\d/-]*\d|\d", span.text)) for span in spans]
            return [(text, -math.log(10) * len(text)) for text in texts]
        bests = [found[0] for found in read_phrases(spans, self.lexicon, QUICK)]
        chances = self.lexicon.log_chances([best.symbols for best in bests])
        return [
            (" ".join(spelt_out(span.lattice, best).split()), chance)
            for span, best, chance in zip(spans, bests, chances.tolist(), strict=True)
        ]

    def _page_priors(self, rows: list[Options]) -> list[Floats]:
        fresh = FRESH.get(self.field.type, USUALLY_FRESH)
        fits, listed = zip(*(np.array(list(row.values())).T for row in rows), strict=True)
        priors = list(listed)
        for _ in range(3):
            chances = [unit(fit * prior) for fit, prior in zip(fits, priors, strict=True)]
            counts: Counter[str] = Counter()
            for row, own in zip(rows, chances, strict=True):
                counts.update(dict(zip(row, own.tolist(), strict=True)))
            others = [
                np.maximum([counts[written] for written in row] - own, 0)
                for row, own in zip(rows, chances, strict=True)
            ]
            # What only one other row claims may be the same misreading over again.
            priors = [
                (seen**2 / (seen + 1) + fresh * prior) / (len(rows) + fresh)
                for seen, prior in zip(others, listed, strict=True)
            ]
        return priors

    def _links(self, above: list[str], row: list[str], priors: Floats) -> Floats:
        share = SAME_AS_ABOVE.get(self.field.type, 0)
        if self.field.type == "number" and self.field.sorted:
            share, above = NEXT_NUMBER, [str(int(n) + 1) if n.isdecimal() else "?" for n in above]
        return np.asarray(1 - share + share * np.equal.outer(above, row) / (priors + 0.002))


def _plain_word(options: Options) -> str:
    """The entry that is written, if it is long enough for that to be no accident."""
    best = max(options, key=lambda written: math.prod(options[written]))
    plain = len(best) >= WORD and options[best][0] > math.exp(-PLAIN * len(best))
    return best if plain else ""


def _shortened(probs: Floats) -> Floats:
    heard = np.convolve(probs[:, BLANK] < 0.98, np.ones(LONGEST_SILENCE + 1))[: len(probs)] > 0
    heard[:2] = True
    return np.asarray(probs[heard])
