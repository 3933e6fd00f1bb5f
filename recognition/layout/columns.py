"""Fit a template's columns to the ruling, or to the gaps in the writing where a rule is missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from recognition.arrays import Floats
from recognition.layout.tracing import Trace, skew_of, usual_size
from recognition.record_templates import Column
from recognition.results import Rule

UNRULED_EDGE = 0.75  # what each of these does to a fit's worth
STRAY_RULE = 0.55
WIDTH_TOLERANCE = 0.5  # as a logarithm
LEAST_WORTH = 0.2  # of the writing that a table covers
NARROWEST_FIELD = 1.5  # on average, in line sizes
MOST_EDGES = 80


@dataclass(frozen=True)
class Table:
    edges: tuple[Rule, ...]  # one more than its columns
    top: float
    bottom: float


@dataclass(frozen=True)
class _Edge:
    rule: Rule
    x: float  # at the height of the middle of the writing
    ruled: bool


def fit_tables(
    traces: Sequence[Trace], rules: Sequence[Rule], columns: Sequence[Column]
) -> list[Table]:
    """The tables, side by side, that together explain the most writing."""
    size = usual_size(traces)
    xs, ys = (np.concatenate([getattr(trace, name) for trace in traces]) for name in ("xs", "ys"))
    middle, height = float(np.median(ys)), float(np.ptp(np.percentile(ys, [10, 90])))
    long = [rule for rule in rules if rule.bottom[1] - rule.top[1] > 0.6 * height]
    lean = float(np.median([r.x_at(1) - r.x_at(0) for r in long])) if long else -skew_of(traces)
    upright = np.sort(xs - lean * (ys - middle))
    edges = [_Edge(rule, rule.x_at(middle), True) for rule in long]
    for x in _gaps(upright, size):
        if all(abs(edge.x - x) > 0.7 * size for edge in edges):
            ends = [(x + lean * (y - middle), y) for y in (ys.min() - size, ys.max() + size)]
            edges.append(_Edge(Rule(*ends), x, False))
    edges = sorted(edges[:MOST_EDGES], key=lambda edge: edge.x)
    # best[n]: the worth and the tables of the best choice that ends by edge n.
    best: list[tuple[float, list[list[_Edge]]]] = [(0, [])] * len(edges)
    for first, last in sorted(combinations(range(len(edges)), 2), key=lambda pair: pair[1]):
        worth, chosen = _fit(edges[first : last + 1], columns, upright, size)
        extended = (best[first][0] + worth, [*best[first][1], chosen]) if worth else best[first]
        best[last] = max(best[last], best[last - 1], extended, key=lambda choice: choice[0])
    return [_table(chosen) for chosen in best[-1][1]] if best else []


def _gaps(xs: Floats, size: float) -> list[float]:
    """The ends of the writing, and the strips that it leaves bare."""
    counts, bounds = np.histogram(xs, np.arange(xs[0] - size, xs[-1] + size, size / 4))
    bare = counts <= 0.1 * np.percentile(counts, 80)
    changes = np.flatnonzero(np.diff(bare))
    return [float(bounds[at + 1] + size * (-0.3 if bare[at] else 0.3)) for at in changes]


def _fit(
    edges: list[_Edge], columns: Sequence[Column], xs: Floats, size: float
) -> tuple[float, list[_Edge]]:
    widths = np.array([column.width for column in columns])
    fields = np.array([len(column.fields) for column in columns])
    left, right, inner = edges[0], edges[-1], edges[1:-1]
    span, wanted = right.x - left.x, widths / widths.sum()
    if len(inner) < len(widths) - 1:
        return 0, []
    chosen = [left]
    for share in np.cumsum(wanted)[:-1]:
        chosen.append(
            min(inner, key=lambda e: abs((e.x - left.x) / span - share) + 0.12 * (not e.ruled))
        )
    chosen.append(right)
    places = np.array([edge.x for edge in chosen])
    if np.diff(places).min() < 0.5 * size or span < NARROWEST_FIELD * size * fields.sum():
        return 0, []
    writing = np.diff(np.searchsorted(xs, places))
    filled = writing / np.diff(places)
    # The other half of a double rule counts for less, but enough for the inner half to win.
    stray = sum(min(np.abs(places - e.x).min() / size, 1) for e in inner if e.ruled)
    # Fields that share a column may have a rule between them.
    between = np.histogram(
        [e.x for e in inner if e.ruled and np.abs(places - e.x).min() > 1.5 * size], places
    )[0]
    stray -= 0.9 * np.minimum(between, np.maximum(fields - 1, 0)).sum()
    misfit = np.mean(np.log(np.diff(places) / span / wanted) ** 2) / WIDTH_TOLERANCE**2
    worth = np.exp(-misfit) * STRAY_RULE**stray * UNRULED_EDGE ** sum(not e.ruled for e in chosen)
    worth *= min(1, 3 * np.percentile(filled, 25, method="lower") / max(filled.max(), 1e-9))
    return (float(worth * writing.sum()), chosen) if worth > LEAST_WORTH else (0, [])


def _table(edges: list[_Edge]) -> Table:
    rules = [edge.rule for edge in edges if edge.ruled] or [edge.rule for edge in edges]
    top = float(np.median([rule.top[1] for rule in rules]))
    return Table(tuple(edge.rule for edge in edges), top, max(rule.bottom[1] for rule in rules))
