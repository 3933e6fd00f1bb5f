"""Calibration on made-up answers whose true error is known."""

import msgspec
import numpy as np
import pytest

from recognition.confidence.acceptance import judged
from recognition.confidence.calibration import Calibration, Evidence, accepted
from recognition.entities.signals import Signals
from recognition.entities.values import comparable
from recognition.results import Box, FieldReading, Record
from recognition.template_files import load_template

PRIOR = Calibration.prior("weights")
SURE, DOUBTED = (7.0,), (-1.0,)
BOX = Box(0, 0, 1, 1)


def answers(count, pages=10, field="surname", offset=0.0):
    """The true log odds of being wrong are `offset` less the first signal."""
    rng = np.random.default_rng(0)
    odds = rng.normal(4, 2.5, count)
    right = rng.random(count) > 1 / (1 + np.exp(odds - offset))
    return [
        Evidence(str(n % pages), field, "surname", (float(odds[n]),), bool(right[n]))
        for n in range(count)
    ]


def error(calibration, signals=SURE, seen=(), field="surname"):
    return calibration.errors(field, "surname", [signals], seen)[0]


def answer(right, page="new", settled=True):
    return Evidence(page, "surname", "surname", SURE, right, settled)


@pytest.fixture(scope="module")
def fitted():
    return PRIOR.updated(answers(2000, pages=40))


@pytest.mark.parametrize("offset", [-1, 2])
def test_a_known_rate_is_recovered(offset):
    calibration = PRIOR.updated(answers(5000, pages=100, offset=offset))
    assert error(calibration, (offset + 2.0,)) == pytest.approx(1 / (1 + np.exp(2)), rel=0.25)


@pytest.mark.parametrize(
    ("sure", "one_wrong_in", "passes"),
    [((3.2,), 100, True), ((3.2,), 15, False), ((7, 3), 15, False)],
)
def test_the_surest_dates_pass_only_if_they_have_been_right(sure, one_wrong_in, passes):
    own = [(sure, n % one_wrong_in != 7) for n in range(200)] + [((0,), n % 2) for n in range(40)]
    evidence = [Evidence(str(n % 4), "date", "date", *each) for n, each in enumerate(own)]
    errors = PRIOR.updated(evidence).errors("date", "date", [sure])
    assert accepted(errors, 0.018) == [passes]


def test_what_is_accepted_meets_the_target(fitted):
    fresh = answers(8000)[2000:]
    errors = fitted.errors("surname", "surname", [each.signals for each in fresh])
    passed = [each.right for each, ok in zip(fresh, accepted(errors, 0.02), strict=True) if ok]
    assert len(passed) > 0.6 * len(fresh)
    assert passed.count(False) < 0.025 * len(passed)


def test_a_bad_page_tightens_and_a_good_one_does_not(fitted):
    assert error(fitted, seen=[answer(True)] * 5) < error(fitted) < 0.02
    assert error(fitted, seen=[answer(False)] * 2) > 0.1


def test_a_dissent_that_nobody_checked_counts_for_less(fitted):
    dissent = error(fitted, seen=[answer(False, settled=False)])
    assert error(fitted) < dissent < error(fitted, seen=[answer(False)])


def test_errors_on_one_page_condemn_the_others_less_than_errors_on_many():
    together, apart = ([answer(False, str(n % pages)) for n in range(10)] for pages in (1, 10))
    usual = answers(200)
    assert error(PRIOR.updated(usual + together)) < error(PRIOR.updated(usual + apart))


def test_fields_of_one_type_have_their_own_rates():
    both = PRIOR.updated(answers(500) + answers(500, field="alias", offset=3))
    assert error(both, field="alias") > 2 * error(both)


def test_a_field_is_known_from_enough_answers_on_two_pages(fitted):
    assert PRIOR.updated(answers(40, pages=2)).knows("surname", "surname")
    too_little = [PRIOR, PRIOR.updated(answers(39)), PRIOR.updated(answers(200, pages=1))]
    assert not any(each.knows("surname", "surname") for each in too_little)
    assert not fitted.knows("alias", "surname")


def test_the_next_model_starts_from_the_estimates_but_must_bring_its_own_evidence(fitted):
    heir = fitted.inherited_by("next")
    assert (heir.model, heir.knows("surname", "surname")) == ("next", False)
    assert error(heir, (2.0,)) == pytest.approx(error(fitted, (2.0,)), rel=0.3)


def test_a_calibration_survives_json(fitted):
    assert msgspec.json.decode(msgspec.json.encode(fitted), type=Calibration) == fitted


def test_the_prior_weighs_every_signal():
    assert {len(fit.mean) for fit in PRIOR.fits.values()} == {1 + len(Signals._fields)}


def test_sure_readings_cannot_carry_a_very_doubtful_one():
    assert accepted([0.03, 0.001, 0.05], 0.02) == [True, True, False]
    assert accepted([0.0] * 50 + [0.2], 0.02)[-1] is False
    assert accepted([0.0, error(PRIOR, signals=())], 0.5) == [True, False]


def accepted_surnames(calibration, *rows):
    """A row is its surname's signals and whether it is a ditto, or None if it is unexplained."""
    records = []
    for row in rows:
        signals, ditto = row or (SURE, False)
        reading = FieldReading("", "Roux", 1, BOX, ditto=ditto, signals=signals)
        records.append(Record({"surname": reading}, BOX, unexplained=row is None))
    found = judged(records, load_template("fr-tables-decennales"), calibration, 0.02)
    return [record.fields["surname"].accepted for record in found]


def test_nothing_is_accepted_without_evidence():
    assert accepted_surnames(PRIOR, (SURE, False)) == [False]


@pytest.mark.parametrize(
    ("source", "passes"), [((SURE, False), True), ((DOUBTED, False), False), (None, False)]
)
def test_a_ditto_is_accepted_only_with_its_source(fitted, source, passes):
    assert accepted_surnames(fitted, source, (SURE, True), (SURE, True)) == [passes] * 3


@pytest.mark.parametrize(
    ("first", "second", "type", "agree"),
    [
        ("Le Bœuf", "LEBOEUF", "surname", True),
        ("St. Étienne", "st-etienne", "place", True),
        ("Sm?th", "Smth", "surname", False),
        ("17__", "17", "text", False),
        ("3/12", "312", "text", False),
        ("1 3/12", "13/12", "age", False),
        ("", "?", "surname", False),
    ],
)
def test_values_agree_whatever_their_case_accents_and_spacing(first, second, type, agree):
    assert (comparable(first, type) == comparable(second, type)) == agree
