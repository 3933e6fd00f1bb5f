"""Split a page's rows into acts, by their set phrases, their margin notes and the gaps between."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from recognition.prose import cues
from recognition.prose.rows import Leaf, Words, leaves_of
from recognition.prose.tokens import box_of
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Layout, PageReading

# Log odds that a row starts an act.
ANY_ROW, OPENING, CLOSED, NOTED, SHORT_ABOVE, GAP_ABOVE = -5.0, 5.5, 2.0, 2.0, 1.3, 1.3
UNCLOSED_SHORT = -2.5  # the act above has neither ended nor said much
FEWEST_WORDS = 18  # of an act
USUAL_WORDS = 45
CLOSING_ROWS = 5  # an act's closing phrase is within this many of its end, signatures included
FULL_ROW = 0.6  # of the text's width
NOTE_GAP = 2.5  # line sizes between one margin note and the next
CUT_OFF = 2.5  # line sizes from the scan's edge, within which a scrap is of a neighbouring act
CLEAR = 0.3  # likeness to a phrase


@dataclass
class Act:
    rows: list[Words] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)  # each row's log odds of starting an act
    notes: dict[int, Words] = field(default_factory=dict)  # by the row that they are beside
    opened: bool = False  # it starts as acts do, so it does not carry on from another page
    closed: bool = False
    certainty: float = 1  # that it is one act, and no more

    @property
    def words(self) -> Words:
        return [token for row in self.rows for token in row]

    @property
    def margin(self) -> Words:
        return [token for note in self.notes.values() for token in note]

    @property
    def box(self) -> Box:
        """Where it runs on to the facing page, that of its longer part."""
        turn = next((n for n in range(1, len(self.rows)) if self._turns_at(n)), 0)
        rows = max(self.rows[:turn], self.rows[turn:], key=len)
        box = box_of([token for row in rows for token in row])
        beside = [t.box for t in self.margin if box.y < t.box.middle[1] < box.bottom]
        return Box.around([box, *(each for each in beside if each.gap_to(box) < box.w / 2)])

    def row_of(self, word: int) -> int:
        return bisect_right(list(accumulate(map(len, self.rows))), word)

    def cut(self, row: int, odds: float = 0) -> tuple["Act", "Act"]:
        """`odds` are that the row starts an act."""
        above = {n: note for n, note in self.notes.items() if n < row}
        below = {n - row: note for n, note in self.notes.items() if n >= row}
        certainty = min(self.certainty, _sureness(odds))
        return (
            Act(self.rows[:row], self.starts[:row], above, self.opened, True, certainty),
            Act(self.rows[row:], self.starts[row:], below, True, self.closed, certainty),
        )

    def _turns_at(self, row: int) -> bool:
        above, below = box_of(self.rows[row - 1]), box_of(self.rows[row])
        return below.x > above.right and below.bottom < above.y


def find_acts(layout: Layout, reading: PageReading, template: RecordTemplate) -> list[Act]:
    """In reading order. Scraps of the acts that the scan's edge cuts off are left out."""
    acts: list[Act] = []
    for leaf in leaves_of(layout, reading):
        notes = _notes(leaf)
        owners = [_place_row(acts, leaf, row, notes, template) for row in range(len(leaf.rows))]
        for note in notes if owners else ():
            act, row = owners[_row_beside(leaf, note)]
            act.notes.setdefault(row, []).extend(note)
    for act in acts:
        act.closed = _closing(act, template) > 2 * CLEAR
    return [act for act in acts if len(acts) == 1 or not _is_cut_off(act, layout)]


def _place_row(
    acts: list[Act], leaf: Leaf, row: int, notes: Sequence[Words], template: RecordTemplate
) -> tuple[Act, int]:
    """The act that takes the row, and its place there."""
    words = leaf.rows[row]
    opening = cues.opens(words, template.openings, template.language)
    odds = _start_odds(acts[-1], leaf, row, notes, template) + OPENING * opening if acts else 9
    if len(acts) == 1 and opening > CLEAR and _is_a_scrap(acts[0], leaf):
        odds = 9
    sureness = _sureness(odds)
    if acts:
        acts[-1].certainty = min(acts[-1].certainty, sureness)
    if odds > 0:
        acts.append(Act(opened=opening > CLEAR, certainty=sureness))
    acts[-1].rows.append(words)
    acts[-1].starts.append(odds)
    return acts[-1], len(acts[-1].rows) - 1


def _sureness(odds: float) -> float:
    return 1 / (1 + math.exp(-2 * abs(odds)))


def _is_a_scrap(act: Act, leaf: Leaf) -> bool:
    """A page's number, or the last words of an act before. An act's own first row is full."""
    short = len(act.words) < FEWEST_WORDS
    return short and not act.opened and not _is_full(act.rows[-1], leaf)


def _start_odds(
    above: Act, leaf: Leaf, row: int, notes: Sequence[Words], template: RecordTemplate
) -> float:
    said, closing = len(above.words), _closing(above, template)
    if said < FEWEST_WORDS or not _is_full(leaf.rows[row], leaf):
        return -math.inf
    closed = min(closing / (2 * CLEAR), 1)
    return (
        ANY_ROW
        + CLOSED * closed
        + UNCLOSED_SHORT * (1 - closed) * (said < USUAL_WORDS)
        + NOTED * any(0 <= _row_beside(leaf, note) - row <= 1 for note in notes)
        + SHORT_ABOVE * (not _is_full(above.rows[-1], leaf))
        + GAP_ABOVE * _gap_above(leaf, row)
    )


def _closing(act: Act, template: RecordTemplate) -> float:
    last = [token for row in act.rows[-CLOSING_ROWS:] for token in row]
    return max(cues.holds(last, template.closings), default=0)


def _is_full(row: Words, leaf: Leaf) -> bool:
    return sum(token.box.w for token in row) > FULL_ROW * (leaf.right - leaf.left)


def _gap_above(leaf: Leaf, row: int) -> float:
    """1 for a whole line left bare."""
    steps = np.diff([_level(each) for each in leaf.rows])
    return float(np.clip(steps[row - 1] / max(np.median(steps), 1) - 1, 0, 1.5)) if row else 0


def _level(words: Words) -> float:
    return sum(token.box.middle[1] for token in words) / len(words)


def _notes(leaf: Leaf) -> list[Words]:
    notes: list[Words] = []
    for line in leaf.notes:
        if not notes or line[0].box.y - notes[-1][-1].box.y > NOTE_GAP * leaf.size:
            notes.append([])
        notes[-1] += line
    return [note for note in notes if any(len(token.symbols) > 2 for token in note)]


def _row_beside(leaf: Leaf, note: Words) -> int:
    """A note may start a little above its act, so the row is looked for just below its top."""
    top = next(token for token in note if len(token.symbols) > 2).box.bottom
    return int(np.abs([row[0].box.middle[1] - top for row in leaf.rows]).argmin())


def _is_cut_off(act: Act, layout: Layout) -> bool:
    box, size = box_of(act.words), act.words[0].line.size
    at_edge = box.y < CUT_OFF * size or layout.height - box.bottom < CUT_OFF * size
    return at_edge and len(act.words) < FEWEST_WORDS
