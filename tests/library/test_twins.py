from pathlib import Path

import cv2
import numpy as np
import pytest

import recognition
from recognition import twins
from recognition.images import open_grey

SAMPLES = Path(recognition.__file__).with_name("samples")
REAL = Path(__file__).parents[3] / "shared/data"


def filmed_again(page):
    height, width = page.shape
    shift = cv2.getRotationMatrix2D((0, 0), 0.8, 0.99) + [[0, 0, 25], [0, 0, -10]]
    darker = (cv2.warpAffine(page, shift, (width, height)) / 255) ** 1.6 * 210
    return (darker + np.random.default_rng(0).normal(0, 3, page.shape)).clip(0, 255).astype("u1")


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [(SAMPLES, "*.jpg"), (REAL / "lyon/learn", "*"), (REAL / "unlabelled/us-census", "us1900-*")],
    ids=["samples", "lyon", "census"],
)
def test_a_second_exposure_matches_and_another_page_of_the_form_does_not(folder, pattern):
    if not folder.is_dir():
        pytest.skip("the real pages are not beside the checkout")
    one, other = (open_grey(path) for path in sorted(folder.glob(pattern))[:2])
    again = filmed_again(one)
    prints = [twins.fingerprint(page) for page in (other, one)]
    assert twins.likeliest(twins.fingerprint(again), prints, 1) == [1]
    assert twins.same_page(again, one)
    assert not twins.same_page(other, one)


def test_blank_pages_are_not_twins():
    paper = np.full((300, 200), 220, np.uint8)
    assert not twins.same_page(paper, paper)
    assert not twins.likeliest(twins.fingerprint(paper), [], 3)
