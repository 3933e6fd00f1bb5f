"""The lines that a record was read from, and labels for the words in them that can be trusted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from recognition.entities.values import is_ditto
from recognition.handwriting.alignment import align
from recognition.handwriting.lattice import Lattice, to_symbols
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Line, PageResult, Record
from recognition.training.teaching.examples import Label, matches

SEPARATORS = {"-": " -", ",": ","}
OFTEN_SEEN = 0.3  # the share of a column's cells that must show a separator for all to have it
LONGEST_CODE = 2  # characters


@dataclass(frozen=True)
class Writing:
    line: Line
    lattice: Lattice
    fields: tuple[str, ...]  # written one after another in it


@dataclass(frozen=True)
class Wording:
    """What a writing is believed to say. A word that is not trusted only holds its place."""

    writing: Writing
    phrases: Sequence[Sequence[tuple[str, bool]]]  # for each field, its words and their trust


@dataclass(frozen=True)
class _Word:
    text: str
    trusted: bool
    field: int
    first: int  # frames
    last: int


def writings_of(
    page: PageResult, template: RecordTemplate
) -> Iterator[tuple[Record, list[Writing]]]:
    """A table's heading comes with every row. Ticks and writing in several pieces are left out."""
    layout, reading = page.layout, page.reading
    forms: dict[int, list[Writing]] = {entry.form: [] for entry in layout.entries}
    for entry, packed in zip(layout.entries, reading.entries, strict=True):
        if len(entry.lines) == 1:
            forms[entry.form].append(
                Writing(entry.lines[0], Lattice.unpack(packed), (entry.field,))
            )
    if template.kind == "form":
        yield from zip(page.records, forms.values(), strict=False)
        return
    heading = next(iter(forms.values()), [])
    rows = {Box.around(cell.box for cell in row.cells): row for row in layout.rows}
    for record in page.records:
        if (row := rows.get(record.box)) and not row.struck:
            cells = [
                Writing(layout.lines[n], Lattice.unpack(reading.lines[n].lattice), tuple(names))
                for number in template.read_columns
                for tiers, names in template.fields_by_tiers(number).items()
                if len(lines := row.cells[number].part(tiers).lines) == 1
                for n in lines
            ]
            yield record, cells + heading


def labels_of(wordings: Sequence[Wording]) -> list[Label]:
    """One for each run of trusted words that matches what was read in its place."""
    once = {wording.writing.line: wording for wording in wordings}.values()
    placed = [(wording.writing, words) for wording in once if (words := _placed(wording))]
    separators = {
        fields: _separator([pair for pair in placed if pair[0].fields == fields])
        for fields in {writing.fields for writing, _ in placed}
    }
    return [
        label
        for writing, words in placed
        for label in _runs(writing, words, separators[writing.fields])
    ]


def _placed(wording: Wording) -> list[_Word]:
    words = [
        (text, trusted, field)
        for field, phrase in enumerate(wording.phrases)
        for text, trusted in phrase
        if to_symbols(text)
    ]
    if not any(trusted for _, trusted, _ in words):
        return []
    symbols = [to_symbols(text) for text, _, _ in words]
    frames = align(wording.writing.lattice.folded, " ".join(symbols))
    starts = [0, *accumulate(len(word) + 1 for word in symbols)]
    return [
        _Word(*word, frames[starts[n]], frames[starts[n + 1] - 2]) for n, word in enumerate(words)
    ]


def _separator(column: Sequence[tuple[Writing, list[_Word]]]) -> str:
    """What the clerk puts between two fields. A reader new to the hand sees only some of them."""
    gaps = [
        writing.lattice.marks(before.last + 1, after.first)
        for writing, words in column
        for before, after in zip(words, words[1:], strict=False)
        if before.field != after.field
    ]
    seen = Counter({mark: sum(mark in gap for gap in gaps) for mark in SEPARATORS})
    mark, count = seen.most_common(1)[0]
    return SEPARATORS[mark] if count > OFTEN_SEEN * len(gaps) else ""


def _runs(writing: Writing, words: list[_Word], separator: str) -> Iterator[Label]:
    lattice = writing.lattice
    for trusted, numbers in groupby(range(len(words)), lambda n: words[n].trusted):
        if not trusted:
            continue
        run = list(numbers)
        start, stop = _edge(words, run[0], lattice), _edge(words, run[-1] + 1, lattice)
        phrases = groupby((words[n] for n in run), lambda word: word.field)
        text = f"{separator} ".join(" ".join(word.text for word in own) for _, own in phrases)
        mark = lattice.marks(0, words[0].first).strip()
        if not run[0] and words[0].field and is_ditto(mark):
            text = f"{mark} {text}"
        if _is_read_as(lattice.best_path(start, stop), text):
            yield Label(writing.line, text, (lattice.x_at(start), lattice.x_at(stop)))


def _edge(words: list[_Word], number: int, lattice: Lattice) -> int:
    """The frame that parts a word from the one before it, clear of any dash between them."""
    if number in (0, len(words)):
        return len(lattice.log_probs) if number else 0
    before, after = words[number - 1], words[number]
    middle = (before.last + after.first + 1) // 2
    return min(middle, before.last + 4) if before.trusted else max(middle, after.first - 6)


def _is_read_as(reading: str, text: str) -> bool:
    """One wrong letter is all of a code such as `M`, so for those the length must do."""
    code = len(to_symbols(reading)) == len(to_symbols(text)) <= LONGEST_CODE
    return (code or matches(reading, text)) and not is_ditto(reading)
