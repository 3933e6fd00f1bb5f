"""Choose the printed words of a sample page by which other pages will be registered to it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from recognition.record_templates import Anchor, Area, Spot
from recognition.results import Box, Layout, PageReading, Word, lines_in
from recognition.text import fold

SURE = 0.5
FEWEST_LETTERS, MOST_LETTERS = 7, 32  # shorter is found anywhere; longer bends with the paper
WIDEST_SPACE = 1.0  # in line sizes
MOST_ANCHORS = 40


def propose_anchors(
    layout: Layout, reading: PageReading, spots: Sequence[Spot]
) -> tuple[Anchor, ...]:
    """Runs of surely read words outside the spots and the table, those nearest a spot first."""
    if not spots:
        return ()
    in_table = lines_in(layout.rows)
    anchors = [
        _anchor(run)
        for number, line in enumerate(reading.lines)
        if number not in in_table
        for printed, words in groupby(line.words, lambda word: _may_be_print(word, spots))
        for run in _runs(words)
        if printed and _letters(run) >= FEWEST_LETTERS
    ]
    anchors.sort(key=lambda anchor: min(distance(anchor.box, spot.box) for spot in spots))
    return tuple(anchors[:MOST_ANCHORS])


def distance(one: Area, other: Area) -> float:
    """Between the nearest points of two boxes."""
    across = max(one[0] - other[2], other[0] - one[2], 0)
    down = max(one[1] - other[3], other[1] - one[3], 0)
    return abs(complex(across, down))


def _may_be_print(word: Word, spots: Sequence[Spot]) -> bool:
    x, y = word.box.x + word.box.w // 2, word.box.y + word.box.h // 2
    outside = all(distance((x, y, x, y), spot.box) for spot in spots)
    return outside and word.confidence >= SURE and any(map(str.isalpha, word.text))


def _runs(words: Iterable[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words:
        apart = run and word.box.x - run[-1].box.right > WIDEST_SPACE * word.box.h
        if apart or (run and _letters([*run, word]) > MOST_LETTERS):
            yield run
            run = []
        run.append(word)
    yield run


def _letters(words: Sequence[Word]) -> int:
    return sum(len(fold(word.text)) for word in words)


def _anchor(words: Sequence[Word]) -> Anchor:
    box = Box.around(word.box for word in words)
    return Anchor(" ".join(word.text for word in words), (box.x, box.y, box.right, box.bottom))
