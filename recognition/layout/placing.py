"""A template's boxes moved onto another page, so that a person can adjust them there."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from recognition.record_templates import Area, RecordTemplate, Spot
from recognition.results import Box, Layout

Pairs = Sequence[tuple[Area, Area]]  # the same thing on the sample and on the page


def placed_on(layout: Layout, template: RecordTemplate) -> RecordTemplate:
    """`layout` was made with the template. Anchors are left out: they belong to its own sample."""
    edges, body = _table(layout, template)
    pairs = _found_spots(layout, template.spots) or [(template.body or _extent(template), body)]
    columns = tuple(
        replace(column, width=max(1, round(width)))
        for column, width in zip(template.columns, np.diff(edges), strict=True)
    )
    spots = tuple(replace(spot, box=_moved(spot.box, pairs)) for spot in template.spots)
    return replace(
        template, body=body if columns else None, columns=columns, spots=spots, anchors=()
    )


def middle_of(layout: Layout) -> Area:
    """Where to put a table that was not found."""
    width, height = layout.width, layout.height
    return width // 20, height // 5, width * 19 // 20, height * 19 // 20


def _table(layout: Layout, template: RecordTemplate) -> tuple[list[float], Area]:
    rows = [row.cells for row in layout.rows if row.table == layout.rows[0].table]
    if not rows:
        body = middle_of(layout)
        shares = np.cumsum([0, *(column.width for column in template.columns)])
        return (body[0] + (body[2] - body[0]) * shares / (shares[-1] or 1)).tolist(), body
    edges = np.median([[*(cell.box.x for cell in row), row[-1].box.right] for row in rows], 0)
    top = np.median([cell.box.y for cell in rows[0]])
    bottom = np.median([cell.box.bottom for cell in rows[-1]])
    if layout.body:
        top, bottom = np.array(layout.body)[:, 1].reshape(2, 2).mean(1)
    return edges.tolist(), _area(Box.between(edges[0], top, edges[-1], bottom))


def _found_spots(layout: Layout, spots: Sequence[Spot]) -> Pairs:
    """Of the fields that have one spot, since an entry does not say which of several it is."""
    found = {entry.field: _area(entry.box) for entry in layout.entries if not entry.form}
    fields = [spot.field for spot in spots]
    single = [spot for spot in spots if spot.field in found and fields.count(spot.field) == 1]
    return [(spot.box, found[spot.field]) for spot in single]


def _extent(template: RecordTemplate) -> Area:
    boxes = np.array([each.box for each in template.spots + template.anchors] or [(0, 0, 1, 1)])
    (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
    return left, top, right, bottom


def _moved(box: Area, pairs: Pairs) -> Area:
    """It keeps its place against the nearest thing that was found."""
    scale = np.median([(new[3] - new[1]) / (old[3] - old[1]) for old, new in pairs])
    old, new = min(pairs, key=lambda pair: np.hypot(*np.subtract(pair[0][:2], box[:2])))
    corners = new[:2] + scale * (np.reshape(box, (2, 2)) - old[:2])
    return _area(Box.between(*corners.flat))


def _area(box: Box) -> Area:
    return box.x, box.y, box.right, box.bottom
