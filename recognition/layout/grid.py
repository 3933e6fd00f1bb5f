"""Fit a printed table, with all its rules, to the page network's maps."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.layout import maps
from recognition.layout.ruling import BAND, Ruling, comb, sampled, settle
from recognition.layout.scaling import View
from recognition.record_templates import RecordTemplate

PITCH_TOLERANCE = 0.13
LEAST_FIT, SURE_FIT = 0.68, 0.85
ALL_RULED = 1.2  # the fit of rows that lack hardly a rule
MOST_TABLES = 2
USUAL_RISE = 0.15  # of a baseline above its row's lower rule, in row heights
# In line sizes.
NEAREST_ROWS = 0.45
LEAST_ROW = 1.0  # of writing


@dataclass(frozen=True)
class Grid:
    cells: Floats  # corners in page pixels: rows x (upper, lower) x column rules x (x, y)
    fit: float  # from 0 to 1


def fit_grids(view: View, template: RecordTemplate, size: float) -> list[Grid]:
    """From left to right. A page that the template does not fit has none."""
    upright = view.chances(maps.VERTICAL).copy()
    grids = []
    for _ in range(MOST_TABLES if min(upright.shape) >= 2 * BAND else 0):
        grid = _best_grid(view, upright, template, size / view.step)
        if grid is None or grid.fit < LEAST_FIT:
            break
        grids.append(Grid(view.to_page(grid.cells), grid.fit))
        left, right = grid.cells[:, :, 0, 0].max(), grid.cells[:, :, -1, 0].min()
        if right - left > 0.55 * upright.shape[1]:
            break
        upright[:, int(max(left, 0)) + 3 : int(right) - 2] = 0
    return sorted(grids, key=lambda grid: grid.cells[0, 0, 0, 0])


def _best_grid(view: View, upright: Floats, template: RecordTemplate, size: float) -> Grid | None:
    """One band may be faint, or belong to a heading, so others are tried if it fits badly."""
    columns, best = Ruling(upright), None
    others = (round(share * (len(columns.bands) - 1)) for share in (0.5, 0.7, 0.35))
    for band in dict.fromkeys([columns.richest_band(), *others]):
        grid = _grid_from(view, columns, band, template, size)
        if grid and (fit := min(grid.fit, _column_agreement(upright, grid.cells))) > SURE_FIT:
            return Grid(grid.cells, fit)
        if grid and (best is None or fit > best.fit):
            best = Grid(grid.cells, fit)
    return best


def _grid_from(
    view: View, columns: Ruling, band: int, template: RecordTemplate, size: float
) -> Grid | None:
    edges = np.cumsum([0, *(column.width for column in template.columns)])
    xs = comb(columns.bands[band], edges / edges[-1])
    give = np.diff(xs) * [0.012 if column.fields else 0.03 for column in template.columns] + 0.5
    downs = columns.follow(settle(columns.bands[band], xs, 0.04 * np.ptp(xs), give), band)
    if template.lines and template.body:
        left, top, right, bottom = template.body
        pitch = np.ptp(xs) * (bottom - top) / (right - left) / template.lines
        return _whole_rows(view, columns, downs, pitch, template)
    headed = any(column.heading for column in template.columns)
    return _written_rows(view, columns, downs, size, headed)


def _whole_rows(
    view: View, columns: Ruling, downs: Floats, pitch: float, template: RecordTemplate
) -> Grid | None:
    """A tall row may be ruled into equal parts. The finest that fit place it best."""
    grids = []
    for parts in range(template.row_height, 0, -1):
        if grid := _ruled_rows(view, columns, downs, pitch / parts, template.lines * parts):
            sides = grid.cells[::parts, 0], grid.cells[parts - 1 :: parts, 1]
            grids.append(Grid(np.stack(sides, 1), grid.fit))
    return max(grids, key=lambda grid: min(grid.fit, ALL_RULED), default=None)


def _ruled_rows(
    view: View, columns: Ruling, downs: Floats, pitch: float, lines: int
) -> Grid | None:
    level = view.chances(maps.HORIZONTAL)
    rows = Ruling(level.T)
    band = rows.band_at(float(np.median(downs)))
    ruled, at = columns.along(downs).mean(1), np.arange(columns.height)
    # Seen at an angle, rows shrink as the square of the table's width.
    weights = np.interp(columns.middles, at, cv2.blur(ruled, (1, BAND)).ravel()) ** 2 + 1e-6
    widths = np.polyval(np.polyfit(columns.middles, np.ptp(downs, axis=1), 1, w=weights), at)
    flat = np.cumsum(np.clip(widths / widths.mean(), 0.7, 1.4) ** -2) - 1
    across, ruled = (np.interp(np.arange(flat[-1]), flat, way) for way in (rows.bands[band], ruled))
    ys = _row_comb(across, ruled, pitch, lines)
    if ys is None:
        return None
    ys = np.interp(ys, flat, at)
    ys = settle(rows.bands[band], ys, 0.4 * pitch, 0.02 * np.diff(ys) + 0.3)
    points = _crossings(columns, downs, rows, rows.follow(ys, band))
    return Grid(np.stack([points[:-1], points[1:]], 1), 1.3 * _row_agreement(level, points))


def _written_rows(
    view: View, columns: Ruling, downs: Floats, size: float, headed: bool
) -> Grid | None:
    """A row for each line of writing between the table's heading and the foot of its ruling."""
    ruled = np.median(columns.along(downs), 1)
    within = np.flatnonzero(ruled > 0.4 * np.percentile(ruled, 90))
    if not len(within):
        return None
    level, writing = view.chances(maps.HORIZONTAL), view.chances(maps.LINE)
    table = slice(max(0, int(downs.min())), max(1, int(downs.max())))
    lean = Ruling((level + writing).T).lean
    rows, rules = Ruling(writing.T, lean), Ruling(level.T, lean).chances[table]
    top = _below_heading(np.percentile(cv2.dilate(rules, np.ones((1, 3))), 20, 0), within, size)
    amounts = cv2.GaussianBlur(rows.chances[table].sum(0)[None], (0, 1), 0.08 * size)[0]
    crests = amounts == cv2.dilate(amounts[None], np.ones((1, 2 * int(NEAREST_ROWS * size) + 1)))[0]
    ys = np.flatnonzero(crests & (amounts > 0.7 * LEAST_ROW * size)).astype(float)
    ys = ys[(ys > (top if headed else within[0])) & (ys < within[-1] + size)]
    if not len(ys):
        return None
    pitch = min(float(np.median(np.diff(ys))), size) if len(ys) > 1 else size
    lower = np.tile(ys + maps.BAND_RISE * size + USUAL_RISE * pitch, (len(rows.bands), 1))
    sides = [_crossings(columns, downs, rows, side) for side in (lower - pitch, lower)]
    return Grid(np.stack(sides, 1), 1)


def _below_heading(across: Floats, within: Floats, size: float) -> float:
    """The first rule across the whole table, if the space above it is taller than a row."""
    rules = np.flatnonzero(np.diff((across > 0.3).astype(int)) > 0)
    rules = rules[(rules > within[0] + 0.7 * size) & (rules < within[-1] - size)]
    if not len(rules) or (
        len(rules) > 3 and rules[0] - within[0] < 1.3 * np.median(np.diff(rules))
    ):
        return float(within[0])
    return float(rules[0] + 1)


def _row_comb(profile: Floats, ruled: Floats, pitch: float, lines: int) -> Floats | None:
    """Rows look alike, so the end of the column rules says which is the last."""
    places, best, teeth = np.arange(len(profile)), -np.inf, None
    profile = np.sqrt(profile + 0.01)
    ruled = np.minimum(ruled / (np.percentile(ruled, 60) + 1e-6), 1)
    tried = pitch * np.arange(1 - PITCH_TOLERANCE, 1 + PITCH_TOLERANCE, 0.7 / (pitch * lines))
    for each in tried:
        starts = np.arange(0, len(profile) - each * lines, 0.5)
        if not len(starts):
            break
        ys = each * np.arange(lines + 1)[:, None] + starts  # `interp` is fastest in small steps
        scores = np.interp(ys, places, profile).sum(0)
        scores -= 0.5 * np.interp(ys[1:] - each / 2, places, profile).sum(0)
        inside, below = (np.interp(ys[-1] + way * each, places, ruled) for way in (-0.5, 0.7))
        scores += 1.5 * (inside - below) - 40 * np.log(each / pitch) ** 2
        if scores.max() > best:
            best, teeth = scores.max(), ys[:, scores.argmax()]
    return teeth


def _crossings(columns: Ruling, downs: Floats, rows: Ruling, acrosses: Floats) -> Floats:
    xs = np.tile(downs.mean(0), (acrosses.shape[1], 1))
    for _ in range(3):
        ys = np.array([rows.place(rule, at) for rule, at in zip(acrosses.T, xs, strict=True)])
        xs = np.array([columns.place(rule, at) for rule, at in zip(downs.T, ys.T, strict=True)]).T
    return np.dstack([xs, ys]).astype(np.float32)


def _column_agreement(upright: Floats, cells: Floats) -> float:
    """The share of the template's column rules that the page has, less the page's other rules."""
    middles = cells.mean(1)
    middles = middles[:, (middles[..., 0].min(0) > 1) & (middles[..., 0].max(0) < upright.shape[1])]
    if middles.shape[1] < 2:
        return 0
    own = sampled(cv2.dilate(upright, np.ones((1, 2))), middles + [0.5, 0]).mean(0)
    least = max(0.3 * float(np.median(own)), 0.06)
    others = 0
    for left, right in zip(middles.swapaxes(0, 1), middles.swapaxes(0, 1)[1:], strict=False):
        inner = np.linspace(left, right, int(np.mean(right - left, 0)[0]) + 1)[3:-3]
        if len(inner):
            strong = sampled(upright, inner).mean(1) > 2 * least
            others += int(np.count_nonzero(np.diff(strong, prepend=False) & strong))
    return float(np.count_nonzero(own > least) / (len(own) + others))


def _row_agreement(level: Floats, points: Floats) -> float:
    middles = (points[:, 1:] + points[:, :-1]) / 2
    on, between = sampled(level, middles), sampled(level, (middles[1:] + middles[:-1]) / 2)
    return float(np.mean(on.mean(1) > 2 * np.median(between.mean(1)) + 0.03))
