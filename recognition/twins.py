"""Whether two pictures show one page. Two pages of one printed form differ in their writing."""

from collections.abc import Sequence

import cv2
import numpy as np

from recognition.arrays import Floats, Grey

SIDE = 1100  # pixels along the longer side at which pages are compared
TILE, SLACK = 44, 6  # each tile may lie this far from where the whole page's fit puts it
LEAST_LIKENESS = 0.25  # of fingerprints
SAME_TILE = 0.6  # correlation
MOST_UNLIKE_TILES = 0.04
FEWEST_TILES = FEWEST_MATCHES = 12


def fingerprint(page: Grey) -> bytes:
    """The fine grain of the ink's spectrum, which neither a shift nor exposure changes."""
    ink = cv2.resize(_ink(_small(page)), (128, 128), interpolation=cv2.INTER_AREA)
    spectrum = np.abs(np.fft.rfft2((ink - ink.mean()) * np.outer(*[np.hanning(128) ** 0.5] * 2)))
    low = np.sqrt(np.roll(spectrum, 20, 0)[:40, :20]).astype(np.float32)
    grain = low / (cv2.GaussianBlur(low, (0, 0), 2) + 1e-6) - 1
    return bytes((grain * 127).clip(-127, 127).astype(np.int8).tobytes())


def likeliest(own: bytes, others: Sequence[bytes], most: int) -> list[int]:
    """The places of those that are worth a closer look, best first."""
    prints = np.frombuffer(b"".join([own, *others]), np.int8).reshape(-1, len(own)).astype("f4")
    prints /= np.linalg.norm(prints, axis=1, keepdims=True) + 1e-6
    likeness = prints[1:] @ prints[0]
    return [int(n) for n in np.argsort(-likeness)[:most] if likeness[n] > LEAST_LIKENESS]


def same_page(one: Grey, other: Grey) -> bool:
    return unlike_share(one, other) <= MOST_UNLIKE_TILES


def unlike_share(one: Grey, other: Grey) -> float:
    """Of the places that hold ink in either, once they are laid over each other."""
    first, second = _small(one), _small(other)
    ink, other_ink = _ink(first), _ink(second)
    fit = _fit(other_ink, ink)
    if fit is None:
        return 1
    size = ink.shape[::-1]
    laid = np.asarray(cv2.warpAffine(other_ink, fit, size))
    covered = np.asarray(cv2.warpAffine(np.ones_like(other_ink), fit, size)) > 0.99
    scores = [
        _tile_likeness(ink[around], laid[around])
        for y in range(SLACK, size[1] - TILE - SLACK, TILE)
        for x in range(SLACK, size[0] - TILE - SLACK, TILE)
        if covered[
            around := np.s_[y - SLACK : y + TILE + SLACK, x - SLACK : x + TILE + SLACK]
        ].all()
    ]
    inked = np.array([score for score in scores if score is not None])
    return float((inked < SAME_TILE).mean()) if len(inked) >= FEWEST_TILES else 1


def _small(page: Grey) -> Grey:
    size = [max(1, round(side * SIDE / max(page.shape))) for side in page.shape[::-1]]
    return np.asarray(cv2.resize(page, size, interpolation=cv2.INTER_AREA))


def _ink(page: Grey) -> Floats:
    """Strokes without the paper and the ruling, with the dark ones near 1."""
    strokes = cv2.morphologyEx(page, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8))
    for along, across in [((1, 25), (3, 1)), ((25, 1), (1, 3))]:
        thick = cv2.dilate(strokes, np.ones(across, np.uint8))
        rules = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(along, np.uint8))
        strokes = cv2.subtract(strokes, rules)
    ink = cv2.GaussianBlur(strokes.astype(np.float32), (0, 0), 1)
    return np.asarray(ink / max(float(np.percentile(ink[::2, ::2], 99)), 4), np.float32)


def _fit(moved: Floats, fixed: Floats) -> Floats | None:
    finder = cv2.ORB.create(1000, nlevels=3)
    (points, marks), (targets, target_marks) = (
        finder.detectAndCompute((ink * 170).clip(0, 255).astype(np.uint8), None)
        for ink in (moved, fixed)
    )
    if min(len(points), len(targets)) < FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(marks, target_marks)
    if len(pairs) < FEWEST_MATCHES:
        return None
    fit, agreeing = cv2.estimateAffinePartial2D(
        np.array([points[pair.queryIdx].pt for pair in pairs], np.float32),
        np.array([targets[pair.trainIdx].pt for pair in pairs], np.float32),
    )
    return np.asarray(fit) if fit is not None and agreeing.sum() >= FEWEST_MATCHES else None


def _tile_likeness(one: Floats, other: Floats) -> float | None:
    """None where both are bare. The tiles come with their slack around them."""
    inner = np.s_[SLACK:-SLACK, SLACK:-SLACK]
    if other[inner].std() > one[inner].std():
        one, other = other, one
    if one[inner].std() < 0.12:
        return None
    return float(cv2.matchTemplate(other, one[inner], cv2.TM_CCOEFF_NORMED).max())
