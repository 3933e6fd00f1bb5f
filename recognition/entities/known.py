"""The surnames and places that a collection is known to have, as spellings to try."""

import functools
import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from recognition.entities.decoders import as_name
from recognition.entities.guesses import Guess
from recognition.handwriting.lattice import to_symbols
from recognition.vocabulary import TAUGHT_PLACES, Vocabulary

SHARES = {"surname": 0.3, "place": 0.8}  # of mentions that are of a known one, once many are known
FEW = 10
HEAD_ALONE = 0.3  # the chance that a place is written without its river or district
QUALIFIER = re.compile(r"[ -](sur|sous|en|les|lès|upon|on|in|under)[ -].*", re.IGNORECASE)
TRIED = 12


def known_like(texts: Sequence[str], kind: str, vocabulary: Vocabulary) -> dict[str, Guess]:
    """By their symbols. Each one's confidence is its chance before anything is read."""
    known = _known(kind, vocabulary)
    near = (process.extract(text, list(known), scorer=fuzz.ratio, limit=TRIED) for text in texts)
    return {symbols: known[symbols] for found in near for symbols, _, _ in found}


@functools.lru_cache(maxsize=8)
def _known(kind: str, vocabulary: Vocabulary) -> dict[str, Guess]:
    counts = Counter(vocabulary.counts(TAUGHT_PLACES if kind == "place" else f"taught.{kind}"))
    counts.update(vocabulary.lists.get(kind, {}))
    each = SHARES.get(kind, 0) / (sum(counts.values()) + FEW)
    spelt = {text: text if kind == "place" else as_name(text) for text in counts}
    heads = [(QUALIFIER.sub("", text), text, HEAD_ALONE) for text in counts if kind == "place"]
    shared = Counter(head for head, _, _ in heads)
    ways = [way for way in heads if shared[way[0]] == 1] + [(spelt[t], t, 1.0) for t in counts]
    return {
        to_symbols(written): Guess(written, spelt[text], each * share * counts[text])
        for written, text, share in ways
        if to_symbols(written)
    }
