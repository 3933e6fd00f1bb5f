"""Join pieces of baseline into lines, and put the lines in reading order."""

from collections.abc import Sequence

import numpy as np

from recognition.layout.margins import margin_notes
from recognition.layout.tracing import Trace, skew_of, usual_size
from recognition.results import Rule

# All in line sizes.
SAME_LINE = 0.3
WIDEST_SPACE = 1.6
NARROWEST_COLUMN = 7
SECTION_GAP = 2.5
END = 12  # points that tell where a trace starts or stops


def join(
    traces: Sequence[Trace], rules: Sequence[Rule] = (), widest: float = WIDEST_SPACE
) -> list[Trace]:
    """Chain traces that carry on from one another with no rule between them."""
    slope = skew_of(traces)
    chains: list[list[Trace]] = []
    rights, levels = np.empty(len(traces)), np.empty(len(traces))
    for trace in sorted(traces, key=lambda trace: trace.left):
        gaps = (trace.left - rights[: len(chains)]) / trace.size
        drops = np.abs(trace.level(slope, slice(END)) - levels[: len(chains)]) / trace.size
        near = np.flatnonzero((gaps > -0.5) & (gaps < widest) & (drops < SAME_LINE)).tolist()
        near = [place for place in near if not _ruled_off(rights[place], trace, rules)]
        place = min(near, key=lambda place: drops[place] + 0.02 * gaps[place], default=len(chains))
        if not near:
            chains.append([])
        chains[place].append(trace)
        rights[place], levels[place] = trace.right, trace.level(slope, slice(-END, None))
    return [Trace.joined(chain) for chain in chains]


def reading_order(traces: Sequence[Trace]) -> list[Trace]:
    """Section by section, then page by page or margin first, then row by row."""
    if len(traces) < 2:
        return list(traces)
    slope, size = skew_of(traces), usual_size(traces)
    if blocks := _columns(traces, slope, size) or _sections(traces, slope, size):
        return [trace for block in blocks for trace in reading_order(block)]
    notes, body = margin_notes(traces, slope, size)
    rows = join(body, widest=np.inf)
    owners = {
        (x, y): row for row in rows for x, y in zip(row.xs.tolist(), row.ys.tolist(), strict=True)
    }
    levels = {row: row.level(slope) for row in rows}
    places = {t: (levels[owners[t.left, float(t.ys[0])]], t.left) for t in body}
    for note in notes:  # each comes whole, before the line that it starts beside
        places |= {line: (note[0].level(slope) - 0.6 * size, n) for n, line in enumerate(note)}
    return sorted(places, key=places.__getitem__)


def _ruled_off(right: float, trace: Trace, rules: Sequence[Rule]) -> bool:
    y, slack = float(trace.ys[0]), 0.15 * trace.size
    return any(
        rule.top[1] < y < rule.bottom[1] and right - slack < rule.x_at(y) < trace.left + slack
        for rule in rules
    )


def _sections(traces: Sequence[Trace], slope: float, size: float) -> list[list[Trace]]:
    ordered = sorted(traces, key=lambda trace: trace.level(slope))
    gaps = np.diff([trace.level(slope) for trace in ordered])
    cut = int(gaps.argmax()) + 1
    return [ordered[:cut], ordered[cut:]] if gaps.max() > SECTION_GAP * size else []


def _columns(traces: Sequence[Trace], slope: float, size: float) -> list[list[Trace]]:
    """Facing pages, or a margin whose notes keep to their own lines. A table stays whole."""
    shifts = np.array([slope * trace.ys.mean() for trace in traces])
    lefts, rights = shifts + [t.left for t in traces], shifts + [t.right for t in traces]
    levels = np.array([trace.level(slope) for trace in traces])
    start, stop, slack = lefts.min(), rights.max(), 0.4 * size
    for x in sorted(lefts, key=lambda x: abs(x - (start + stop) / 2)):
        before = lefts + rights < 2 * x
        crossing = np.count_nonzero((lefts < x - slack) & (rights > x + slack))
        if crossing > len(traces) // 25 or min(before.sum(), (~before).sum()) < 2:
            continue
        few, many = sorted((levels[before], levels[~before]), key=len)
        abreast = np.abs(few[:, None] - many).min(1) / size
        wide = (
            min(np.median(rights[before]) - start, stop - np.median(lefts[~before]))
            > NARROWEST_COLUMN * size
        )
        pages = wide or min(x - start, stop - x) > 1.7 * NARROWEST_COLUMN * size
        if (abreast < 1).mean() > 0.5 and (pages or (abreast < 0.2).mean() < 0.6):
            return [
                [t for t, left in zip(traces, before, strict=True) if left == side]
                for side in (True, False)
            ]
    return []
