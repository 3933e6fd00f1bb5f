"""A vector for each word of a page, in the space of `phoc`."""

from dataclasses import replace

from recognition.arrays import Floats, Grey
from recognition.layout.scaling import put_right
from recognition.model import Model
from recognition.prose.tokens import page_tokens
from recognition.results import Layout, PageReading
from recognition.spotting.head import embed_spans, load_head


def embed_words(page: Grey, layout: Layout, reading: PageReading, model: Model) -> Floats:
    """Unit vectors, one for each word of `reading.lines`. Only the words' boxes are used.

    `page` is the scan, as `read_lines` takes it. It is read again only if another model made
    the reading: otherwise the reading holds the frames already.
    """
    read = reading.lines
    if reading.model_version != model.version:
        lattices = model.engine.read(put_right(page, layout.turns, layout.negative), layout.lines)
        read = tuple(replace(a, lattice=b.pack()) for a, b in zip(read, lattices, strict=True))
    return embed_spans([token.span for token in page_tokens(layout.lines, read)])


def embedding_version(model: Model) -> str:
    """The hashes of the reader and of the head. Store it with the vectors."""
    return f"{model.version}-{load_head().version}"
