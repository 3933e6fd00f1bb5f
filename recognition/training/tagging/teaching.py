"""Teach a collection's tagger from its own acts, whose tags may be only partly known."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from recognition.tagging.tagger import Tagger
from recognition.tagging.tags import Example, Tag
from recognition.training.drawing import shuffled
from recognition.training.tagging.acts import LABELS, generated
from recognition.training.tagging.channel import shipped_channel
from recognition.training.tagging.trainer import Settings, fit, new_network, shape_for

HOLD_BACK_EVERY = 5
FEWEST_TO_JUDGE = 10  # examples; with fewer, all are learnt and nothing is compared
STEPS_AN_EXAMPLE, FEWEST_STEPS, MOST_STEPS = 5, 60, 600
JUDGED_AFTER = 0.6  # of the steps
REPLAYED = 0.5  # generated words for each of its own
SLIPS = (0, 0, 0.03, 0.08)  # error rates added to its own acts, so that none is learnt by heart
SURELY_PLAIN = 0.9
SETTINGS = Settings(words=700, rate=2e-3, dropout=0.2)


@dataclass(frozen=True)
class TaggerOutcome:
    held_back: int  # words
    wrong_before: int
    wrong_after: int
    encoder: str  # the one that the kept tagger uses, if any


def teach_tagger(
    base: Tagger, examples: Sequence[Example], folder: Path, encoder: str = "", effort: float = 1
) -> TaggerOutcome:
    """Write a tagger into `folder`, which is to be sealed afterwards. It is `base` if that is best.

    Held-back examples are measured first and learnt last. If a `transformers` `encoder` is named,
    here or by KINSCRIBE_TEXT_ENCODER, a tagger that uses it is tried too, and kept only if it gets
    fewer of their words wrong. The examples may bring that encoder's vectors with them.
    """
    examples = [example for example in examples if any(example.tags)]
    if not examples:
        base.save(folder)
        return TaggerOutcome(0, 0, 0, base.shape.encoder)
    steps = effort * min(max(STEPS_AN_EXAMPLE * len(examples), FEWEST_STEPS), MOST_STEPS)
    encoder = encoder or os.environ.get("KINSCRIBE_TEXT_ENCODER", base.shape.encoder)
    held = range(2, len(examples), HOLD_BACK_EVERY) if len(examples) >= FEWEST_TO_JUDGE else ()
    pupils = _pupils(base, examples, encoder if held else "")
    before = _wrong(base, [pupils[0].examples[n] for n in held])
    for pupil in pupils:
        rest = [example for n, example in enumerate(pupil.anchored) if n not in held]
        pupil.learn(rest, JUDGED_AFTER * steps)
    wrong = [_wrong(pupil.tagger, [pupil.examples[n] for n in held]) for pupil in pupils]
    best, kept = pupils[wrong.index(min(wrong))], base
    if min(wrong) <= before:
        kept = best.learn(best.anchored, (1 - JUDGED_AFTER) * steps)
    kept.save(folder)
    words = sum(bool(tag) for n in held for tag in examples[n].tags)
    return TaggerOutcome(words, before, min(wrong), kept.shape.encoder)


class _Pupil:
    def __init__(self, base: Tagger, examples: Sequence[Example], encoder: str) -> None:
        self.tagger, self.examples = base, examples
        self.anchored = [_anchored(example, base) for example in examples]
        self.shape = shape_for(examples, base, encoder)

    def learn(self, examples: Sequence[Example], steps: float) -> Tagger:
        settings = replace(SETTINGS, steps=max(1, round(steps)))
        network = new_network(self.shape, settings, self.tagger)
        replayed = REPLAYED if set(LABELS) <= set(self.shape.labels) else 0
        self.tagger = fit(network, _mixed(examples, replayed), settings)
        return self.tagger


def _pupils(base: Tagger, examples: Sequence[Example], encoder: str) -> list[_Pupil]:
    compact = _Pupil(base, [replace(example, vectors=None) for example in examples], "")
    if not encoder:
        return [compact]
    if any(example.vectors is None for example in examples):
        from recognition.tagging.encoder import load_encoder

        encoded = load_encoder(encoder).encode([example.words for example in examples])
        examples = [replace(e, vectors=own) for e, own in zip(examples, encoded, strict=True)]
    return [compact, _Pupil(base, examples, encoder)]


def _anchored(example: Example, base: Tagger) -> Example:
    """An index says only which words are names. From that alone, every word would become one."""
    if all(example.tags):
        return example
    guesses = zip(example.tags, base.tag([example.words])[0], strict=True)
    tags = [
        tag or (Tag() if not guess.category and guess.confidence > SURELY_PLAIN else None)
        for tag, guess in guesses
    ]
    return replace(example, tags=tags)


def _mixed(examples: Sequence[Example], replayed: float) -> Iterator[Example]:
    rng = random.Random(len(examples))
    replay, owed = generated(-len(examples)), 0.0
    for example in shuffled(examples, rng):
        owed += replayed * len(example.tags)
        while owed > 0:
            yield (act := next(replay))
            owed -= len(act.tags)
        rate = rng.choice(SLIPS) if example.vectors is None else 0
        slipped = shipped_channel().misread(example, rate, rng) if rate else example
        yield slipped if slipped.tags else example


def _wrong(tagger: Tagger, examples: Sequence[Example]) -> int:
    return sum(
        not tag.allows(guess.category, guess.person)
        for example in examples
        for tag, guess in zip(example.tags, tagger.tag_example(example), strict=True)
        if tag
    )
