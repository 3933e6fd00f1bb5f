"""How common each name was, from official counts of births."""

import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path

DECADES = 5  # from 1891
LAST_YEAR = "1925"
BIRTHS_A_COUNT = 200  # so that the older names in the training sets still have a say


def us_given_names(folder: Path) -> dict[str, Counter[str]]:
    """Each year counts as 100,000 births of each sex."""
    sexes: dict[str, Counter[str]] = {"F": Counter(), "M": Counter()}
    for year in folder.rglob("yob*.txt"):
        rows = re.findall(r"(\w+),([FM]),(\d+)", year.read_text())
        for sex, names in sexes.items():
            counts = {name: int(count) for name, own, count in rows if own == sex}
            whole = sum(counts.values())
            names.update({name: 1 + 100_000 * count // whole for name, count in counts.items()})
    return sexes


def french_surnames(folder: Path) -> Counter[str]:
    names: Counter[str] = Counter()
    for name, *counts in _rows(folder, "insee_noms_*.zip", "\t"):
        if name.isalpha():
            names[name.capitalize()] = sum(map(int, counts[:DECADES]))
    return +names


def french_given_names(folder: Path) -> Counter[str]:
    names: Counter[str] = Counter()
    for _, name, year, count in _rows(folder, "insee_nat_*.zip", ";"):
        if name.isalpha() and year <= LAST_YEAR:
            names[name.capitalize()] += int(count)
    return Counter({name: 1 + count // BIRTHS_A_COUNT for name, count in names.items()})


def _rows(folder: Path, pattern: str, separator: str) -> list[list[str]]:
    rows = []
    for path in folder.rglob(pattern):
        with zipfile.ZipFile(path) as archive, archive.open(archive.namelist()[0]) as table:
            rows += list(csv.reader(io.TextIOWrapper(table, "utf-8"), delimiter=separator))[1:]
    return rows
