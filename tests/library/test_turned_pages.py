from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import recognition
from recognition.images import open_grey
from recognition.model import load_model
from recognition.pipeline import find_layout

SAMPLE = Path(recognition.__file__).with_name("samples") / "synthetic-1.jpg"


@pytest.mark.parametrize(("turns", "negative"), [(1, False), (2, False), (3, True)])
def test_a_turned_or_negative_page_gets_the_very_layout_of_the_clean_one(turns, negative):
    page, model = open_grey(SAMPLE), load_model()
    scan = np.rot90(255 - page if negative else page, -turns).copy()
    expected = replace(find_layout(page, model), turns=turns, negative=negative)
    assert find_layout(scan, model) == expected
