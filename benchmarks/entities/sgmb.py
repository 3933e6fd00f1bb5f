"""sGMB's entities from word images: by way of a transcript, without one, and by both."""

from collections.abc import Sequence

import numpy as np

from benchmarks.bench import Bench
from benchmarks.checks import Check
from benchmarks.entities.analogies import analogy_score, questions
from benchmarks.entities.sgmb_pages import sgmb_model, sgmb_pages, transcript
from benchmarks.entities.word_pages import WordPage
from recognition.arrays import Floats
from recognition.model import Model
from recognition.scoring.tags import tag_scores
from recognition.spotting.head import tagger_features
from recognition.tagging.encoder import cached_features
from recognition.tagging.tagger import Tagger
from recognition.tagging.tags import Example, Tag
from recognition.training.tagging.trainer import Settings, train_tagger

ENCODER = "FacebookAI/roberta-base"
SETTINGS = Settings(steps=600, dropout=0.3)


def measure(bench: Bench, split: str = "test") -> list[Check]:
    """Both taggers learn from what the reader makes of `train`, mistakes and all."""
    asked, model = questions(bench.output / "words" / "analogies"), sgmb_model(bench)
    learnt, judged = sgmb_pages(bench, "train"), sgmb_pages(bench, split)
    vectors = [page.vectors(model) for page in judged]
    texts = [word.text for page in judged for word in page.words]
    tagger, by_text = _tagged(_read(bench, learnt, model), _read(bench, judged, model))
    seen = _seen(learnt, [page.vectors(model) for page in learnt])
    _, by_image = _tagged(seen, _seen(judged, vectors))
    together = [text * image for text, image in zip(by_text, by_image, strict=True)]

    def score(marginals: Sequence[Floats]) -> float:
        return tag_scores(map(_tags, judged), map(tagger.likeliest, marginals))["category"]

    return [
        Check("sGMB macro-F1, two-stage", score(by_text), 70, 80, at_least=True),
        Check("sGMB macro-F1, recognition-free", score(by_image), 60, 80, at_least=True),
        Check("sGMB macro-F1, the two together", score(together), None),
        Check("sGMB word analogies", analogy_score(np.vstack(vectors), texts, asked), None),
    ]


def _tagged(learnt: Sequence[Example], judged: Sequence[Example]) -> tuple[Tagger, list[Floats]]:
    tagger = train_tagger(learnt, SETTINGS)
    return tagger, [tagger.marginals(text.words, text.vectors) for text in judged]


def _read(bench: Bench, pages: Sequence[WordPage], model: Model) -> list[Example]:
    texts = [transcript(page, model) for page in pages]
    features = cached_features(ENCODER, texts, bench.output / "words" / "features")
    return list(map(Example, texts, map(_tags, pages), features))


def _seen(pages: Sequence[WordPage], vectors: Sequence[Floats]) -> list[Example]:
    pairs = zip(pages, vectors, strict=True)
    return [Example((), _tags(page), tagger_features(own)) for page, own in pairs]


def _tags(page: WordPage) -> list[Tag]:
    return [Tag(word.tag) for word in page.words]
