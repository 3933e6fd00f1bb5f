import numpy as np
import pytest

from benchmarks.entities.analogies import analogy_score
from benchmarks.entities.retrieval import by_example, by_string
from recognition.spotting.phoc import phoc
from recognition.training.word_images.tagger import as_if_seen


def test_a_query_by_example_does_not_find_itself():
    vectors = np.array([[1, 0], [0.8, 0.6], [0, 1]])
    assert by_example(vectors, ["the", "of", "The,"]) == pytest.approx(50)


def test_each_distinct_string_is_one_query():
    vectors = np.array([phoc("the"), phoc("the"), phoc("of"), phoc("-")])
    assert by_string(vectors, ["the", "the", "of", "-"]) == pytest.approx(100)


def test_an_analogy_counts_only_if_all_its_words_are_on_the_pages():
    words = ["man", "woman", "king", "queen", "table"]
    asked = [words[:4], ["man", "woman", "king", "table"], ["man", "woman", "boy", "girl"]]
    assert analogy_score(as_if_seen(words), words, asked) == 50
