"""Fields' values in the place of the words that the machine read there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from archive.exports.documents.fields import LEAST_LIKENESS, Filling, likeness
from archive.exports.documents.lines import SURE, Written, laid_over, line_in
from recognition.results import Box, Word

BAND = 32  # pixels


def lay_in_boxes(fillings: Iterable[Filling], lines: list[Written]) -> None:
    """In a table or a form each replaces the words in its box, unless a person gave their line."""
    by_band = defaultdict(list)
    for each in lines:
        for band in _bands(each.line.box):
            by_band[band].append(each)
    laid: set[Word] = set()  # the boxes of two fields may overlap
    for filling in fillings:
        box = filling.box
        level = (each for band in _bands(box) for each in by_band[band])
        covered = {
            each: [word for word in each.words if box.holds(*word.box.middle) and word not in laid]
            for each in dict.fromkeys(level)
            if not each.line.box.gap_to(box)
        }
        if not any(e.corrected and (covered[e] or e.line.box.holds(*box.middle)) for e in covered):
            laid.update(_replace(covered, filling, lines))


def _bands(box: Box) -> range:
    return range(box.y // BAND, box.bottom // BAND + 1)


def _replace(
    covered: dict[Written, list[Word]], filling: Filling, lines: list[Written]
) -> list[Word]:
    """The new words join the line that had most of the old ones, or make a line of their own."""
    home = max(covered, key=lambda each: len(covered[each]), default=None)
    for each, words in covered.items():
        each.words = [word for word in each.words if word not in words]
    old = covered[home] if home else []
    box = Box.around(word.box for word in old) if old else filling.box
    new = laid_over(filling.text, filling.confidence, old, box)
    if home and old:
        home.words = sorted([*home.words, *new], key=lambda word: word.box.x)
    elif new:
        below = (at for at, each in enumerate(lines) if each.line.box.y > box.y)
        lines.insert(next(below, len(lines)), Written(line_in(box), new))
    return new


def lay_in_text(fillings: Iterable[Filling], lines: list[Written]) -> None:
    """In prose a field's box may span other words, so it replaces only those that were read.

    A date is seldom keyed in the act's own words.
    """
    for filling in fillings:
        if not (filling.settled and filling.text) or filling.values[0][0].type == "date":
            continue
        for each in lines:
            if not each.corrected and (run := _run_of(filling, each.words)):
                old = each.words[run]
                each.words[run] = laid_over(filling.text, SURE, old, Box.around(w.box for w in old))
                break


def _run_of(filling: Filling, words: Sequence[Word]) -> slice | None:
    """A name that the lexicon put right is a little unlike the words that it was read from."""
    count = len(filling.as_read.split())
    inside = [at for at, word in enumerate(words) if filling.box.holds(*word.box.middle)]
    runs = [slice(at, at + count) for at in inside if count and at + count - 1 in inside]

    def fit(run: slice) -> float:
        return likeness(" ".join(word.text for word in words[run]), filling.as_read)

    best = max(runs, key=fit, default=None)
    return best if best and fit(best) > LEAST_LIKENESS else None
