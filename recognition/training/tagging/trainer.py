"""The one trainer of taggers. `train_tagger` is the way in."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from recognition.device import choose_device
from recognition.tagging.crf import posterior
from recognition.tagging.network import TaggerNetwork
from recognition.tagging.shape import TaggerShape
from recognition.tagging.tagger import Tagger
from recognition.tagging.tags import UNKNOWN, Example
from recognition.training.drawing import shuffled
from recognition.training.loop import learn
from recognition.training.optimiser import Optimiser
from recognition.training.tagging.batches import Batcher, TagBatch, grouped


@dataclass(frozen=True)
class Settings:
    steps: int = 600
    words: int = 800  # in a batch
    rate: float = 4e-3
    dropout: float = 0.25
    seed: int = 0

    @classmethod
    def for_endless_text(cls, steps: int) -> "Settings":
        """Nothing is seen twice, so it needs no dropout."""
        return cls(steps, words=1100, rate=5e-3, dropout=0)


def train_tagger(
    examples: Sequence[Example],
    settings: Settings | None = None,
    base: Tagger | None = None,
    encoder: str = "",
) -> Tagger:
    """Learn whatever labels the examples use, from whatever features they have.

        from words:    Example(words, tags)                 then  tagger.tag([words])
        from arrays:   Example((), tags, vectors)           then  tagger.tag_example(example)
        from both:     Example(words, tags, vectors)        then  tagger.tag_example(example)

    Any strings will do as labels: `Tag("geo")`, and `Tag()` for none. What is `UNKNOWN` in a tag
    is summed over. If the vectors came from `recognition.tagging.encoder`, name that `encoder`,
    and `tag` will make its own. It starts from `base` if there is one, and keeps its labels too.
    Keep the result with `tagger.save(folder)`, and `load_tagger(folder)`.
    """
    settings = settings or Settings()
    examples = [example for example in examples if example.tags]
    network = new_network(shape_for(examples, base, encoder), settings, base)
    return fit(network, shuffled(examples, random.Random(settings.seed)), settings)


def shape_for(examples: Sequence[Example], base: Tagger | None, encoder: str = "") -> TaggerShape:
    if not examples:
        raise ValueError("there are no examples to learn from")
    for example in examples:
        counts = {len(example.words), 0 if example.vectors is None else len(example.vectors)}
        if counts - {0} != {len(example.tags)}:
            raise ValueError("an example needs one tag for each of its words and vectors")
    shape = base.shape if base else TaggerShape((("", ""),), spelling=bool(examples[0].words))
    pairs = {(tag.category, tag.person) for example in examples for tag in example.tags if tag}
    labels = tuple(sorted({*shape.labels, *(pair for pair in pairs if UNKNOWN not in pair)}))
    given = examples[0].vectors
    vectors = None if given is None else (given[0].size // given.shape[-1], given.shape[-1])
    return replace(shape, labels=labels, vectors=vectors, encoder=encoder)


def new_network(shape: TaggerShape, settings: Settings, base: Tagger | None) -> TaggerNetwork:
    torch.manual_seed(settings.seed)
    network = TaggerNetwork(shape, settings.dropout)
    if base:
        _inherit(network, base)
    return network.to(choose_device())


def fit(network: TaggerNetwork, stream: Iterator[Example], settings: Settings) -> Tagger:
    list(losses(Optimiser(network, settings.rate), stream, settings, range(settings.steps)))
    return as_tagger(network)


def losses(
    optimiser: Optimiser, stream: Iterator[Example], settings: Settings, steps: range
) -> Iterator[float]:
    """Take these of the run's steps, one each time that it is advanced."""
    network = optimiser.network.train()
    assert isinstance(network, TaggerNetwork)
    batches = map(Batcher(network.shape), grouped(stream, settings.words, random.Random(steps[0])))
    for step, batch in zip(steps, batches, strict=False):
        yield learn(
            optimiser, partial(crf_loss, network.transitions()), batch, step / settings.steps
        )


def crf_loss(transitions: Tensor, network: nn.Module, batch: TagBatch) -> Tensor:
    """Minus the log probability, a word, of all the paths that the known tags allow."""
    inputs = batch.codes, batch.vectors, torch.from_numpy(batch.lengths)
    scores = network(*(None if x is None else x.to(choose_device()) for x in inputs)).float()
    plain, moves = scores.detach().cpu().numpy(), transitions.detach().cpu().numpy()
    every = posterior(plain, moves, batch.lengths)
    allowed = posterior(plain + batch.barred, moves, batch.lengths)
    # A CRF's gradient is a difference of marginals, so autograd need not walk the chain.
    slope: Tensor = (scores * scores.new_tensor(every.marginals - allowed.marginals)).sum()
    slope = slope + (transitions * scores.new_tensor(every.moves - allowed.moves)).sum()
    loss: Tensor = slope - slope.detach() + every.log_total - allowed.log_total
    return loss / int(batch.lengths.sum())


def as_tagger(network: TaggerNetwork) -> Tagger:
    """Rounded as it will be stored, so that what is measured is what is kept."""
    weights = network.state_dict().items()
    return Tagger(network.shape, {key: own.half().float().cpu().numpy() for key, own in weights})


def _inherit(network: TaggerNetwork, base: Tagger) -> None:
    """New labels and new features start with no say, so it first tags as the base does."""
    state = network.state_dict()
    rows = torch.tensor([network.shape.parts().index(part) for part in base.shape.parts()])
    state["parts.bias"].fill_(-3)
    if "from_vectors.weight" in state:
        state["from_vectors.weight"].zero_()
    for key in state.keys() & base.weights.keys():
        old = torch.from_numpy(base.weights[key])
        if key == "moves":
            state[key][rows[:, None], rows] = old
        elif key.startswith("parts."):
            state[key][rows] = old
        elif state[key].shape == old.shape:
            state[key].copy_(old)
