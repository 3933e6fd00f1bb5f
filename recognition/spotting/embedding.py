"""A vector for each word of a page, in the space of `phoc`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recognition.arrays import Floats, Grey
from recognition.handwriting.lattice import Lattice, Span
from recognition.layout.scaling import put_right
from recognition.model import Model
from recognition.results import Box, Layout, LineReading, PageReading
from recognition.spotting.frames import frames_of
from recognition.spotting.head import load_head


def embed_words(page: Grey, layout: Layout, reading: PageReading, model: Model) -> Floats:
    """Unit vectors, one for each word of `reading.lines`. Only the words' boxes are used.

    `page` is the scan, as `read_lines` takes it. It is read again only if another model made
    the reading: otherwise the reading holds the frames already.
    """
    if reading.model_version == model.version:
        return embed_lines(reading.lines)
    lattices = model.engine.read(put_right(page, layout.turns, layout.negative), layout.lines)
    return _embed(list(zip(lattices, reading.lines, strict=True)))


def embed_lines(lines: Sequence[LineReading]) -> Floats:
    return _embed([(Lattice.unpack(line.lattice), line) for line in lines if line.words])


def embedding_version(model: Model) -> str:
    """The hashes of the reader and of the head. Store it with the vectors."""
    return f"{model.version}-{load_head().version}"


def embed_spans(spans: Sequence[Span]) -> Floats:
    return load_head().embed([frames_of(span) for span in spans])


def word_spans(lattice: Lattice, boxes: Sequence[Box]) -> list[Span]:
    """A line's frames, shared among its words. Boxes may overlap, so they are cut half way."""
    count = len(lattice.log_probs)
    xs = [(before.right + after.x) / 2 for before, after in pairwise(boxes)]
    cuts = np.interp(xs, [lattice.left, lattice.right], [0, count]).round().astype(int).tolist()
    edges = [0, *cuts, count] if boxes else []
    return [Span(lattice, start, max(start, stop)) for start, stop in pairwise(edges)]


def _embed(lines: Sequence[tuple[Lattice, LineReading]]) -> Floats:
    spans = [word_spans(lattice, [word.box for word in line.words]) for lattice, line in lines]
    return embed_spans([span for own in spans for span in own])
