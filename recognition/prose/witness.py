"""Tags from the images of words, with no transcript: by themselves, or as a check on the text's."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from recognition.arrays import Floats
from recognition.prose.tokens import Token
from recognition.record_templates import RecordTemplate
from recognition.spotting.head import SHIPPED_HEAD, embed_spans, tagger_features
from recognition.tagging.tagger import Tagger, load_tagger
from recognition.tagging.tags import Tag

# The share of its confidence that a tag keeps if the witness is sure that it is wrong. The witness
# learns nothing from a collection, so it may cast doubt but never overrule.
KEPT_IN_DISPUTE = 0.5


@functools.cache
def image_tagger() -> Tagger:
    return load_tagger(SHIPPED_HEAD.parent)


def tag_tokens(tokens: Sequence[Token], tagger: Tagger, template: RecordTemplate) -> list[Tag]:
    """One text's tags, from whichever source the template chooses."""
    words = [token.word.text for token in tokens]
    if template.tags_from == "text":
        return tagger.tag([words])[0]
    witness = image_tagger()
    seen = witness.marginals(vectors=tagger_features(embed_spans([t.span for t in tokens])))
    if template.tags_from == "images":
        return witness.likeliest(seen)
    return witnessed(tagger.tag([words])[0], seen, witness.shape.labels)


def witnessed(tags: Sequence[Tag], seen: Floats, labels: Sequence[tuple[str, str]]) -> list[Tag]:
    """`seen` is the witness's probability of each of its `labels`, for each word."""
    checked = []
    for tag, row in zip(tags, seen, strict=True):
        label = tag.category, tag.person
        agreement = float(row[labels.index(label)] / row.max()) if label in labels else 1
        kept = KEPT_IN_DISPUTE + (1 - KEPT_IN_DISPUTE) * agreement
        checked.append(replace(tag, confidence=tag.confidence * kept))
    return checked
