import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from recognition.handwriting.lattice import Lattice, Span
from recognition.images import open_grey
from recognition.model import SHIPPED, load_model
from recognition.pipeline import process_page
from recognition.results import Layout, PageReading
from recognition.spotting.embedding import embed_words, embedding_version
from recognition.spotting.head import embed_spans, load_head
from recognition.spotting.phoc import DIMENSIONS, MEANING, phoc, unit


def images_of(*texts, confidence=0.999):
    lattices = [Lattice.of_text(text, [confidence] * len(text), 0, 1) for text in texts]
    return embed_spans([Span(lattice, 0, len(lattice.folded)) for lattice in lattices])


@pytest.fixture(scope="module")
def sample():
    scan = open_grey(SHIPPED.with_name("samples") / "synthetic-1.jpg")
    result = process_page(scan, load_model())
    return scan, result.layout, result.reading


def test_a_typed_word_ignores_case_accents_and_punctuation():
    assert np.array_equal(phoc("Hélène,"), phoc("helene"))
    assert np.linalg.norm(phoc("helene")) == pytest.approx(1)


@pytest.mark.parametrize("text", ["", " - ", "東京"])
def test_a_string_with_no_letters_matches_nothing(text):
    assert not phoc(text).any()


def test_a_misspelling_is_nearer_than_an_anagram():
    assert phoc("Martin") @ phoc("Martain") > phoc("Martin") @ phoc("Nitram") + 0.3


def test_typed_words_need_no_network_library():
    code = "import sys, recognition.spotting.phoc; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "onnxruntime"} & set(loaded)


def test_a_page_gives_a_unit_vector_a_word_near_its_own_string(sample):
    vectors = embed_words(*sample, load_model())
    words = [word.text for line in sample[2].lines for word in line.words]
    assert vectors.shape == (len(words), DIMENSIONS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert np.median([phoc(word) @ own for word, own in zip(words, vectors, strict=True)]) > 0.9


def test_another_models_reading_lends_only_its_boxes(sample):
    scan, layout, reading = sample
    lines = tuple(replace(line, lattice=b"") for line in reading.lines)
    again = embed_words(scan, layout, PageReading("another", lines), load_model())
    assert (again * embed_words(*sample, load_model())).sum(1).min() > 0.95


def test_a_blank_page_has_no_vectors():
    model, scan = load_model(), np.full((9, 9), 255, np.uint8)
    vectors = embed_words(scan, Layout(9, 9), PageReading(model.version, ()), model)
    assert vectors.shape == (0, DIMENSIONS)


def test_a_mark_and_an_empty_stretch_are_like_no_word():
    lattice = Lattice.of_text("-", [0.999], 0, 1)
    vectors = embed_spans([Span(lattice, 0, 3), Span(lattice, 1, 1)])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.abs(vectors @ phoc("a")).max() < 0.1


def test_a_misread_word_keeps_its_meaning():
    misread, month, trade = unit(images_of("Septenber", "April", "carpenter")[:, MEANING])
    assert misread @ month > misread @ trade + 0.3


def test_the_version_names_both_the_reader_and_the_head():
    assert embedding_version(load_model()) == f"{load_model().version}-{load_head().version}"
