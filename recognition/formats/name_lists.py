"""Lists of surnames, given names or places, as text, CSV or XLSX. See docs/field-types.md."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import IO

from recognition.errors import InputError
from recognition.formats.spreadsheets import SEPARATORS, split_rows, text_lines
from recognition.formats.workbooks import Row, is_workbook, read_workbook
from recognition.language import gettext
from recognition.text import fold

MOST_MEGABYTES, MOST_NAMES, LONGEST_NAME = 5, 100_000, 100
MOST_TITLE_ROWS = 6
HEADINGS = {
    "surname": "sur ?names?|last ?names?|family ?names?|patronymes?|noms? de famille|apellidos?",
    "given_names": "given ?names?|first ?names?|forenames?|christian ?names?|prenoms?"
    "|nombres? de pila",
    "place": "places?|place ?names?|birthplaces?|towns?|city|cities|villages?|parish|parishes"
    "|county|counties|lieux?|communes?|paroisses?|villes?|localites?|lugar|lugares|localidad"
    "|municipios?",
}
KINDS = tuple(HEADINGS)
_ANY_KIND = "names?|noms?|nombres?"
_COUNT = (
    "n|counts?|number|freq|frequency|total|occurrences|weight|population"
    "|nombre|nb|frequence|effectif|frecuencia|cantidad"
)
_TITLE = re.compile(rf"\b(lists?|listes?|listas?|{'|'.join(HEADINGS.values())}|{_ANY_KIND})\b")
_NUMBER = re.compile(r"[-+]?\d[\d\s.,']*(%|[eE][-+]?\d+)?")
_WHOLE = re.compile(r"(\d{1,12}|[1-9]\d{0,2}(?:[\s.,']\d{3}){1,3})(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+?0?\d")  # as Excel saves a narrow column
_SMALL_WORDS = re.compile(r"(?<=[ -])(Of|On|De|Du|Des|Del|La|Le|Les|En|Et|Sur|Sous|Y|D|L)(?=[ '-])")


@dataclass(frozen=True)
class NameList:
    counts: dict[str, float]
    passed_over: list[str]  # titles, headings, notes and whatever else is no name


def read_name_list(file: IO[bytes], kind: str) -> NameList:
    content = file.read(MOST_MEGABYTES * 2**20 + 1)
    if len(content) > MOST_MEGABYTES * 2**20:
        raise InputError(gettext("it is over the limit of {limit} MB").format(limit=MOST_MEGABYTES))
    rows = _sheet_rows(content, kind) if is_workbook(content) else _rows(text_lines(content), kind)
    start, header = _start(rows, kind)
    names, counts = _columns(header, [cells for _, cells in rows[start:]], kind)
    passed_over = [" ".join(filter(None, cells)) for _, cells in rows[:start]]
    found = []
    for line, cells in rows[start:]:
        name, count = _cell(cells, names), _cell(cells, counts)
        if _is_name(name, kind) and cells != header:
            found.append((name, _count(count, line)))
        else:
            passed_over.append(" ".join(filter(None, cells)))
    return NameList(_merged(found), passed_over)


def _sheet_rows(content: bytes, kind: str) -> list[Row]:
    """Of several sheets, the one that is named or headed as this kind of list."""
    sheets = read_workbook(content)
    if len(sheets) > 1:
        sheets = [
            sheet
            for sheet in sheets
            if re.fullmatch(HEADINGS[kind], fold(sheet.name)) or _is_headed(sheet.rows, kind)
        ]
        if len(sheets) != 1:
            raise InputError(
                gettext("it has several sheets: head the list `{kind}` on just one of them").format(
                    kind=kind
                )
            )
    return [(line, list(map(_tidy, cells))) for sheet in sheets for line, cells in sheet.rows]


def _is_headed(rows: list[Row], kind: str) -> bool:
    return any(_name_column(cells, kind) is not None for _, cells in rows[:MOST_TITLE_ROWS])


def _rows(lines: list[str], kind: str) -> list[Row]:
    written = [line for line in lines if line.strip()]
    uses = {each: sum(each in line for line in written) for each in SEPARATORS}
    separator = max(reversed(SEPARATORS), key=uses.__getitem__)
    if 2 * uses[separator] < len(written):
        separator = "\t"
    rows = [(line, [_tidy(cell) for cell in cells]) for line, cells in split_rows(lines, separator)]
    worded = [cells for _, cells in rows if not any(map(_NUMBER.fullmatch, cells))]
    if len(rows) == 1 and worded and not _is_headed(rows, kind):  # Roux, Vial, Abel
        return [(rows[0][0], [cell]) for cell in worded[0]]
    if kind == "place" and separator == "," and len(worded) == len(rows):
        header = next((c for c in worded if _name_column(c, kind) is not None), [])
        if len(header) <= 1 and not any(re.search(r",\S", line) for line in written):
            return [(line, [", ".join(filter(None, cells))]) for line, cells in rows]  # Erie, Pa
    return _with_counts_apart(rows) if all(len(cells) == 1 for _, cells in rows) else rows


def _with_counts_apart(rows: list[Row]) -> list[Row]:
    """`Smith 120`, where most lines end so."""
    matches = [re.fullmatch(r"(\D*[^\d\s]) \(?(\d[\d ,.]*)\)?", cells[0]) for _, cells in rows]
    if 2 * sum(map(bool, matches)) <= len(rows):
        return rows
    return [
        (line, [match[1], match[2]] if match else cells)
        for (line, cells), match in zip(rows, matches, strict=True)
    ]


def _start(rows: list[Row], kind: str) -> tuple[int, list[str]]:
    """The first row of names, and the header above it if there is one."""
    top = [cells for _, cells in rows[:MOST_TITLE_ROWS]]
    for at, cells in reversed(list(enumerate(top))):
        if _name_column(cells, kind) is not None:
            return at + 1, cells
    for cell in (cell for cells in top[:1] for cell in cells):
        if any(re.fullmatch(words, fold(cell)) for words in HEADINGS.values()):
            raise InputError(
                gettext("it is headed `{cell}`, so it seems to be another kind of list").format(
                    cell=cell
                )
            )
    counted = [any(map(_NUMBER.fullmatch, cells)) for _, cells in rows]
    if 2 * sum(counted) > len(rows) and any(counted[:MOST_TITLE_ROWS]):
        worded = [at for at in range(counted.index(True)) if " " in " ".join(top[at]).strip()]
        if worded:  # a title, or a header in words that we do not know
            return worded[-1] + 1, []
    titles = [at for at, (_, cells) in enumerate(rows[:3]) if _is_title(cells[0], at, rows)]
    return (titles[-1] + 1 if titles else 0), []


def _is_title(text: str, at: int, rows: list[Row]) -> bool:
    """Several words at the top, which speak of a list or are set off by an empty line."""
    gaps = [below - line > 1 for (line, _), (below, _) in pairwise(rows[: at + 3])]
    set_off = gaps[at:] == [True, False] and text.count(" ") > 1
    return " " in text and (set_off or at == 0 and bool(_TITLE.search(fold(text))))


def _name_column(cells: list[str], kind: str) -> int | None:
    for words in (HEADINGS[kind], _ANY_KIND):
        for column, cell in enumerate(cells):
            if re.fullmatch(words, fold(cell)):
                return column
    return None


def _columns(header: list[str], body: list[list[str]], kind: str) -> tuple[int, int | None]:
    """Where the names are, and where their counts are."""
    columns = {
        at: [cell for cells in body if (cell := _cell(cells, at))]
        for at in range(max(map(len, body), default=0))
    }
    numbers = [at for at, cells in columns.items() if _mostly_numbers(cells)]
    if (names := _name_column(header, kind)) is not None:
        if any(any(cells[len(header) :]) for cells in body) and len(header) > 1:
            raise InputError(
                gettext("a row has more cells than the header: check its quotation marks")
            )
        headed = (at for at in numbers if re.fullmatch(_COUNT, fold(_cell(header, at)) or "n"))
        return names, next(headed, None)
    texts = [at for at, cells in columns.items() if cells and at not in numbers]
    counts = [at for at in numbers if not _is_numbering(columns[at])]
    if len(texts) > 1 or len(counts) > 1:
        raise InputError(
            gettext(
                "it has several columns: head the one with the names `{kind}`, and any "
                "counts `count`"
            ).format(kind=kind)
        )
    return (texts[0] if texts else 0), (counts[0] if counts else None)


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _is_numbering(cells: list[str]) -> bool:
    return all(cell.rstrip(".") == str(number) for number, cell in enumerate(cells, 1))


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _tidy(cell: str) -> str:
    visible = re.sub("[\0\u200b\ufeff\xad]", "", unicodedata.normalize("NFC", cell))
    return " ".join(visible.replace("’", "'").split())


def _is_name(text: str, kind: str) -> bool:
    foreign = r"[:=#`<>]" if kind == "place" else r"[:=#`<>\d]"
    return (
        len(text) <= LONGEST_NAME
        and any(map(str.isalpha, text))
        and not re.search(foreign, text)
        and fold(text) not in ("total", "grand total", "n a", "null")
    )


def _count(cell: str, line: int) -> float:
    if not cell:
        return 1
    if _EXPONENT.fullmatch(cell):
        return max(1, round(float(cell.replace(",", "."))))
    if not (whole := _WHOLE.fullmatch(cell)):
        raise InputError(
            gettext("line {line}: a count must be a whole number, not `{cell}`").format(
                line=line, cell=cell
            )
        )
    return max(1, int(re.sub(r"\D", "", whole[1])))


def _merged(found: list[tuple[str, float]]) -> dict[str, float]:
    """Spellings that differ only in case are one name."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name, count in found:
        counts.update({spellings.setdefault(name.casefold(), _recased(name)): count})
    if not counts:
        raise InputError(gettext("it holds no names"))
    if len(counts) > MOST_NAMES:
        raise InputError(
            gettext("it holds {counts:,} names, and the limit is {limit:,}").format(
                counts=len(counts), limit=MOST_NAMES
            )
        )
    return dict(counts)


def _recased(name: str) -> str:
    if not (name.isupper() or name.islower()):
        return name
    titled = re.sub(r"'S\b", "'s", name.title())
    return _SMALL_WORDS.sub(lambda word: word[0].lower(), titled)
