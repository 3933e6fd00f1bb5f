"""Move each spot to its printed label, which other printings set elsewhere or word otherwise."""

from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from recognition.forms.anchors import distance
from recognition.forms.registration import Fit, ends
from recognition.forms.sightings import Sighting, letters
from recognition.record_templates import Anchor, Spot

SPOT_BASELINE = 0.75  # of the way down a spot's box
SAME_WORDS = 80
UNMOVED, SAME_PRINTING = 0.2, 0.75  # of a spot's height; of the labels found
# Likeness that a label needs, and how much more for each height of its spot that it lies away.
LEAST_LIKENESS, FOR_EACH_DOWN, FOR_EACH_ACROSS = 0.6, 0.09, 0.03


def spot_start(spot: Spot) -> complex:
    left, top, _, bottom = spot.box
    return complex(left, top + SPOT_BASELINE * (bottom - top))


def label_shifts(
    fits: Mapping[Spot, Fit], anchors: Sequence[Anchor], sighted: Mapping[str, Sequence[Sighting]]
) -> dict[Spot, complex]:
    """How far from its expected place each label ends, for the spots whose label is found."""
    options = []
    for spot, fit in fits.items():
        height = fit.scale * (spot.box[3] - spot.box[1])
        expected = fit.carry(_label_end(spot, anchors), spot_start(spot))
        for seen in (seen for wording in spot.after for seen in sighted[wording]):
            shift = seen.end - expected
            cost = (FOR_EACH_DOWN * abs(shift.imag) + FOR_EACH_ACROSS * abs(shift.real)) / height
            if seen.likeness - cost > LEAST_LIKENESS and not _bettered(seen, sighted, height):
                options.append((seen.likeness - cost, spot, seen, shift, height))
    shifts: dict[Spot, complex] = {}
    taken: list[Sighting] = []
    unmoved = 0
    for _, spot, seen, shift, height in sorted(options, key=lambda option: -option[0]):
        if spot not in shifts and not any(_overlap(seen, other, height / 3) for other in taken):
            shifts[spot] = shift
            taken.append(seen)
            unmoved += abs(shift) < UNMOVED * height
    if unmoved > SAME_PRINTING * len(shifts):
        # In the sample's own printing, a label that ends early has only had its end misread.
        return {spot: complex(max(shift.real, 0), shift.imag) for spot, shift in shifts.items()}
    return shifts


def _label_end(spot: Spot, anchors: Sequence[Anchor]) -> complex:
    """On the sample. An anchor says where; failing one, the label runs up to the spot."""
    own = [
        anchor
        for anchor in anchors
        if distance(anchor.box, spot.box) < (spot.box[3] - spot.box[1]) / 2
        and any(fuzz.ratio(letters(anchor.text), letters(a)) > SAME_WORDS for a in spot.after)
    ]
    start = spot_start(spot)
    return min((ends(anchor)[1] for anchor in own), key=lambda end: abs(end - start), default=start)


def _bettered(seen: Sighting, sighted: Mapping[str, Sequence[Sighting]], height: float) -> bool:
    """`Father's name` is nearly in `Mother's maiden name`, and `Birthplace` in `Birthplace (b)`."""
    return any(
        other.evidence > seen.evidence and _overlap(seen, other, height / 3)
        for sightings in sighted.values()
        for other in sightings
    )


def _overlap(one: Sighting, other: Sighting, down: float) -> bool:
    away = one.middle - other.middle
    return abs(away.imag) < down and abs(away.real) < 0.4 * (one.length + other.length)
