"""Part the notes in a left margin from the lines that they lie beside."""

from collections.abc import Sequence

import numpy as np

from recognition.layout.tracing import Trace

# In line sizes.
RAGGED = 0.8  # how far from the margin the body's lines may start
NARROWEST_MARGIN = 1.8
SHORTEST_NOTE = 1.2
LEAST_GAP = 0.2
NOTE_SPACING = 2.0
FEWEST_LINES = 4


def margin_notes(
    traces: Sequence[Trace], slope: float, size: float
) -> tuple[list[list[Trace]], list[Trace]]:
    """Each note's lines, and the body. A lone word or number stays with its line."""
    starts = np.array([trace.left + slope * trace.ys[0] for trace in traces])
    lined_up = (np.abs(starts[:, None] - starts) < RAGGED * size).sum(1)
    if lined_up.max() < max(FEWEST_LINES, 0.4 * len(traces)):
        return [], list(traces)
    edge = float(np.median(starts[np.abs(starts - starts[lined_up.argmax()]) < RAGGED * size]))
    notes: list[list[tuple[Trace, Trace, Trace | None]]] = []
    for trace, start in sorted(zip(traces, starts, strict=True), key=lambda t: t[0].level(slope)):
        if start < edge - NARROWEST_MARGIN * size:
            note, rest = _parted(trace, edge - slope * float(trace.ys[0]), size)
            if note.length > SHORTEST_NOTE * size:
                above = notes[-1][-1][1].level(slope) if notes else -np.inf
                if note.level(slope) - above > NOTE_SPACING * size:
                    notes.append([])
                notes[-1].append((trace, note, rest))
    notes = [lines for lines in notes if _is_a_note(lines, size)]
    rests = {whole: rest for lines in notes for whole, _, rest in lines}
    body = [kept for trace in traces if (kept := rests.get(trace, trace))]
    return [[note for _, note, _ in lines] for lines in notes], body


def _is_a_note(lines: list[tuple[Trace, Trace, Trace | None]], size: float) -> bool:
    """Lines that all run on into the body only start further left."""
    apart = sum(not rest or rest.left - note.right >= LEAST_GAP * size for _, note, rest in lines)
    return len(lines) > 1 and 2 * apart >= len(lines)


def _parted(trace: Trace, edge: float, size: float) -> tuple[Trace, Trace | None]:
    if trace.right < edge + RAGGED * size:
        return trace, None
    gaps = np.diff(trace.xs) * (np.abs(trace.xs[1:] - edge) < 1.5 * RAGGED * size)
    touching = gaps.max() < LEAST_GAP * size
    cut = int(np.searchsorted(trace.xs, edge - LEAST_GAP * size) if touching else gaps.argmax() + 1)
    note, rest = slice(cut), slice(cut, None)
    return (
        Trace(trace.xs[note], trace.ys[note], trace.size),
        Trace(trace.xs[rest], trace.ys[rest], trace.size),
    )
