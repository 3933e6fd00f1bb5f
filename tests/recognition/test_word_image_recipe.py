import numpy as np

from recognition.handwriting.lattice import Lattice, Span
from recognition.model import SHIPPED
from recognition.runtime import load_runner
from recognition.spotting.frames import frames_of
from recognition.spotting.head import embed_spans, spell
from recognition.spotting.phoc import spelling
from recognition.training.shards import read_shards
from recognition.training.word_images.spelling import read_examples, train_letters
from recognition.training.word_images.tagger import as_if_seen


def span_of(text):
    lattice = Lattice.of_text(text, [0.999] * len(text), 0, 1)
    return Span(lattice, 0, len(lattice.folded))


def test_lines_are_cut_into_their_words():
    lines = read_shards(SHIPPED, "replay")[:20]
    examples = list(read_examples(load_runner(SHIPPED, "reader"), lines))
    frames, words = zip(*examples, strict=True)
    spelt = spell(train_letters(examples, steps=0), frames)
    assert np.median([spelling(word) @ own for word, own in zip(words, spelt, strict=True)]) > 0.8


def test_the_head_learns_a_letter_that_the_reader_always_mistakes():
    words = ["cart", "coat", "clerk", "church"]
    examples = [(frames_of(span_of(word.replace("c", "b"))), word) for word in words]
    spelt = spell(train_letters(examples, steps=60), [examples[0][0]])[0]
    assert spelt @ spelling("cart") > spelt @ spelling("bart")


def test_a_string_stands_in_for_its_clear_image():
    words = ["Marie,", "1755", "of", "-"]
    images = embed_spans([span_of(word) for word in words])
    assert (as_if_seen(words) * images).sum(1).min() > 0.97
