"""Registration and repeated values, on made-up sightings and lattices."""

import cmath

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.forms.registration import Fit, ends, register
from recognition.forms.sightings import Print, Sighting, letters, sight
from recognition.handwriting.alignment import log_fits
from recognition.handwriting.lattice import Lattice, joined
from recognition.handwriting.overlaying import combined
from recognition.record_templates import Anchor

seeded = settings(max_examples=40, derandomize=True, deadline=None)
ANCHORS = [
    Anchor(f"question number {row}", (x, 60 * row, x + 170, 60 * row + 25))
    for row, x in enumerate([300, 40, 40, 500, 40, 260, 40, 480])
]


def lattice(text, doubts=None):
    chances = [(doubts or {}).get(place, 0.95) for place in range(len(text))]
    return Lattice.of_text(text, chances, 0, 100)


def printed(text):
    return Print(letters(text), tuple(complex(10 * n + 5, 50) for n in range(len(letters(text)))))


@seeded
@given(st.floats(0.3, 4), st.floats(-0.15, 0.15), st.complex_numbers(max_magnitude=2000), st.data())
def test_registration_finds_the_page_despite_missed_and_false_sightings(scale, turn, shift, data):
    def moved(point):
        return point * cmath.rect(scale, turn) + shift

    seen = data.draw(st.sets(st.sampled_from(ANCHORS), min_size=5))
    sighted = {a: [Sighting(*map(moved, ends(a)), 0.8, 4)] * (a in seen) for a in ANCHORS}
    for anchor, away in zip(ANCHORS, [900j, 700], strict=False):
        sighted[anchor].append(Sighting(*(moved(end + away) for end in ends(anchor)), 1, 7))
    ((fit,),) = register(sighted)
    assert abs(fit.carry(400 + 200j) - moved(400 + 200j)) < 0.01


def test_a_spot_moves_with_the_print_on_its_own_line():
    def seen(anchor):
        return Sighting(*(end + 12j * (anchor is ANCHORS[4]) for end in ends(anchor)), 1, 5)

    fit = Fit.of({anchor: seen(anchor) for anchor in ANCHORS})
    beside = ends(ANCHORS[4])[1] + 10
    assert fit.carry(beside) == pytest.approx(beside + 12j, abs=1.5)


def test_a_misread_label_is_sighted_each_time_that_it_is_printed():
    found = sight("Residence", [printed("6. Resideuce Ohio 15. lesidence Iowa")])
    assert sorted((seen.start.real, seen.end.real) for seen in found) == [(20, 110), (180, 270)]


@seeded
@given(st.text(max_size=12), st.text("abc .", max_size=40))
def test_any_words_can_be_sought_in_any_line(words, line):
    assert all(seen.length > 0 for seen in sight(words, [printed(line)]))


def test_a_repeat_mends_a_doubtful_letter_and_adds_confidence():
    first = lattice("Walter Bvers", {8: 0.4})
    together = combined(first, [lattice("Walter Byers")])
    assert together.best_path() == "Walter Byers"
    alone = lattice("Walter Byers")
    twice = combined(alone, [alone])
    assert log_fits(twice.folded, ["walterbyers"]) > log_fits(alone.folded, ["walterbyers"])


def test_a_repeat_that_disagrees_takes_confidence_away():
    first = lattice("Byers")
    disputed, agreed = (combined(first, [lattice(text)]) for text in ("Byars", "Byers"))
    assert log_fits(disputed.folded, ["byers"]) < log_fits(first.folded, ["byers"])
    assert log_fits(agreed.folded, ["byers"]) > log_fits(first.folded, ["byers"])


def test_initials_in_a_signature_do_not_shorten_the_name():
    assert combined(lattice("Hugh C Moore"), [lattice("H C Moore")]).best_path() == "Hugh C Moore"


def test_another_value_is_not_mixed_in():
    first = lattice("Hugh Moore", dict.fromkeys(range(10), 0.5))
    assert combined(first, [lattice("Jane Hudson")]) is first


@seeded
@given(st.text("abé .1", max_size=12), st.text("abé .1", max_size=12))
def test_joined_and_combined_lattices_stay_probabilities(one, other):
    assert joined([lattice(one), lattice(other)]).best_path() == f"{one} {other}"
    together = combined(lattice(one), [lattice(other)])
    assert np.exp(together.log_probs).sum(1) == pytest.approx(1, abs=1e-3)
