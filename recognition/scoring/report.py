"""An index's score, for people and for programs."""

from typing import Any

from recognition.scoring.rates import Rate
from recognition.scoring.records import FieldScore, IndexScore

HEADINGS = ("field", "WWER", "right", "accepted", "wrong among accepted")


def as_table(score: IndexScore) -> str:
    named = [*score.fields.items(), ("overall", score.overall)]
    rows = [HEADINGS, *((name, *map(_percent, vars(field).values())) for name, field in named)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
    counts = [
        f"{kind} rows: {rate.count} ({_percent(rate)} of {rate.total})"
        for kind, rate in (("Missed", score.missed), ("Invented", score.invented))
    ]
    return "\n".join([*lines, "", *counts])


def as_figures(score: IndexScore) -> dict[str, Any]:
    return {
        "overall": _field(score.overall),
        "fields": {name: _field(field) for name, field in score.fields.items()},
        "missed_rows": _rate(score.missed),
        "invented_rows": _rate(score.invented),
    }


def _percent(rate: Rate) -> str:
    return "-" if rate.percent is None else f"{rate.percent:.1f}%"


def _field(score: FieldScore) -> dict[str, Any]:
    return {name: _rate(rate) for name, rate in vars(score).items()}


def _rate(rate: Rate) -> dict[str, Any]:
    return {"percent": rate.percent, "count": rate.count, "total": rate.total}
