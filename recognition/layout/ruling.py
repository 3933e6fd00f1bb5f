"""Follow a set of parallel rules across a map, from its middle outwards and band by band.

That allows for skew, keystone and a book's curve. Level rules are those of the transposed map.
"""

import cv2
import numpy as np

from recognition.arrays import Floats

STEEPEST = 0.13
BAND = 36  # map pixels
FOLD = 1.0  # the most that changing one space costs, since a gutter hides any amount of a column
# Of the page's width.
NARROWEST = 0.2
CUT_OFF = 0.08  # how much of a table may lie beyond each side of the scan


class Ruling:
    """A map of rules that run down it, sheared upright and averaged in bands."""

    def __init__(self, chances: Floats, lean: float | None = None) -> None:
        self.height, self.width = chances.shape
        self.lean = self._sharpest_lean(chances) if lean is None else lean
        self.chances = self._sheared(chances, self.lean)
        count = self.height // BAND
        self.middles = (np.arange(count) + 0.5) * self.height / count - 0.5
        bands = cv2.resize(self.chances, (self.width, count), interpolation=cv2.INTER_AREA)
        self.bands = cv2.GaussianBlur(bands, (5, 3), 0.7, sigmaY=0.6)

    def _sharpest_lean(self, chances: Floats) -> float:
        coarse = cv2.resize(chances, (self.width, 32), interpolation=cv2.INTER_AREA)
        coarse = cv2.GaussianBlur(coarse, (5, 1), 1)  # or no shear would win for being unblurred
        leans = np.arange(-STEEPEST, STEEPEST, 1 / self.height)
        sharpness = [np.square(self._sheared(coarse, lean).sum(0)).sum() for lean in leans]
        return float(leans[np.argmax(sharpness)])

    def _sheared(self, image: Floats, lean: float) -> Floats:
        shear = np.array([[1, lean * self.height / len(image), -lean * self.height / 2], [0, 1, 0]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, shear, image.shape[::-1], flags=flags)

    def richest_band(self) -> int:
        return int(
            np.convolve(self.bands.sum(1), np.ones(min(5, len(self.bands))), "same").argmax()
        )

    def band_at(self, place: float) -> int:
        return int(np.abs(self.middles - place).argmin())

    def follow(self, places: Floats, band: int) -> Floats:
        """Bands x rules."""
        found = np.tile(places, (len(self.bands), 1))
        reach = min(3, 0.35 * np.median(np.diff(places))) if len(places) > 1 else 3
        give = 0.25 + 0.004 * np.diff(places)
        for step, stop in ((1, len(self.bands)), (-1, -1)):
            for each in range(band + step, stop, step):
                found[each] = settle(self.bands[each], found[each - step], reach, give)
        return found

    def place(self, rule: Floats, at: Floats) -> Floats:
        """Where one of `follow`'s rules lies in the map itself."""
        return np.asarray(np.interp(at, self.middles, rule) + self.lean * (at - self.height / 2))

    def along(self, rules: Floats) -> Floats:
        """Height x rules: the chance of ruling along each."""
        at = np.arange(self.height)
        places = np.array([np.interp(at, self.middles, rule) for rule in rules.T]).T
        widened = cv2.dilate(self.chances, np.ones((1, 3)))
        return np.asarray(widened[at[:, None], places.round().astype(int).clip(0, self.width - 1)])


def comb(profile: Floats, shares: Floats) -> Floats:
    """The start and length at which the teeth take in the most rules and leave out the fewest."""
    profile = np.sqrt(cv2.dilate(profile[None], np.ones((1, 2)))[0] + 0.01)
    profile -= np.median(profile)
    beyond = round(CUT_OFF * len(profile))
    profile = np.pad(profile, beyond)
    passed = np.r_[0, np.cumsum(profile)]
    best, teeth = -np.inf, shares
    for length in np.arange(NARROWEST * len(profile), len(profile) - 1, 1.5):
        offsets = (shares * length).round().astype(int)
        starts = len(profile) - offsets[-1]
        hits = np.lib.stride_tricks.sliding_window_view(profile, starts)[offsets].sum(0)
        scores = hits - 0.12 * (passed[offsets[-1] + 1 :] - passed[:starts])
        if scores.max() > best:
            best, teeth = scores.max(), scores.argmax() - beyond - 0.5 + shares * length
    return teeth


def settle(profile: Floats, places: Floats, reach: float, give: Floats) -> Floats:
    """Move each place onto a rule. `give` is how far each space may change at little cost."""
    step = max(0.2, reach / 40)
    moves = step * np.arange(-round(reach / step), round(reach / step) + 1)
    gains = np.interp(places[:, None] + moves, np.arange(len(profile)), profile)
    gains -= 0.05 * (moves / reach) ** 2
    strain = 0.05 * np.subtract.outer(moves, moves) ** 2
    best, sources = gains[0], []
    for gain, slack in zip(gains[1:], give, strict=True):
        totals = best - np.minimum(strain / slack**2, FOLD)
        sources.append(totals.argmax(1))
        best = gain + totals.max(1)
    chosen = [int(best.argmax())]
    for source in reversed(sources):
        chosen.append(source[chosen[-1]])
    return np.maximum.accumulate(places + moves[chosen[::-1]])


def sampled(chances: Floats, points: Floats) -> Floats:
    return cv2.remap(chances, points.astype(np.float32), None, cv2.INTER_LINEAR)
