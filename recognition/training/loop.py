"""The training loop that both networks share: it runs to a time budget, and resumes."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from recognition.device import choose_device, mixed_precision
from recognition.training.optimiser import Optimiser, pace_at

Batch = TypeVar("Batch")
CHECKPOINT_SECONDS = 180
# Lines are batched by width, so batches differ. From here on all share the statistics of reading.
SETTLED = 0.58


@dataclass(frozen=True)
class Job(Generic[Batch]):
    network: nn.Module
    batches: Callable[[int], Iterable[Batch]]  # given a seed
    loss: Callable[[nn.Module, Batch], Tensor]
    validate: Callable[[nn.Module], dict[str, float]]
    rate: float


def on_device(network: nn.Module) -> nn.Module:
    return network.to(choose_device(), memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


def hold_statistics(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.eval()


def averaged(networks: Sequence[nn.Module]) -> nn.Module:
    """The first, with the mean of their weights. They must have been tuned from one network."""
    for own in zip(*(network.state_dict().values() for network in networks), strict=True):
        if own[0].is_floating_point():
            own[0].copy_(torch.stack(own).mean(0))
    return networks[0]


def learn(
    optimiser: Optimiser,
    loss_of: Callable[[nn.Module, Batch], Tensor],
    batch: Batch,
    progress: float,
) -> float:
    with mixed_precision(choose_device()):
        loss = loss_of(optimiser.network, batch)
    optimiser.step(loss, pace_at(progress))
    return loss.item()


def run(job: Job[Batch], folder: Path, minutes: float) -> dict[str, float]:
    """Train until `minutes` are spent, those of earlier runs in `folder` included."""
    network = on_device(job.network)
    optimiser = Optimiser(network, job.rate)
    saved = resume(optimiser, folder)
    steps, spent = saved.get("steps", 0), saved.get("spent", 0.0)
    batches = iter(job.batches(steps))
    while spent < minutes * 60:
        network.train()
        if spent > SETTLED * minutes * 60:
            hold_statistics(network)
        losses, stop = [], min(spent + CHECKPOINT_SECONDS, minutes * 60)
        while spent < stop:
            started = time.monotonic()
            losses.append(learn(optimiser, job.loss, next(batches), spent / (minutes * 60)))
            spent += time.monotonic() - started
        steps += len(losses)
        save_checkpoint(optimiser, folder, steps=steps, spent=spent)
        point = {"minutes": spent / 60, "steps": steps, "loss": sum(losses) / len(losses)}
        extend_curve(folder, point | job.validate(network.eval()))
    return job.validate(network.eval())


def resume(optimiser: Optimiser, folder: Path) -> dict[str, Any]:
    """Restore the folder's checkpoint, if it has one, and give what was saved with it."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "checkpoint.pt").exists():
        return {}
    saved: dict[str, Any] = torch.load(folder / "checkpoint.pt", choose_device(), weights_only=True)
    optimiser.network.load_state_dict(saved.pop("network"))
    optimiser.restore(saved.pop("optimiser"))
    return saved


def save_checkpoint(optimiser: Optimiser, folder: Path, **progress: float) -> None:
    state = {"network": optimiser.network.state_dict(), "optimiser": optimiser.state()}
    torch.save(state | progress, partial := folder / "partial.pt")
    partial.replace(folder / "checkpoint.pt")


def extend_curve(folder: Path, point: dict[str, float]) -> None:
    with (folder / "curve.jsonl").open("a") as curve:
        print(json.dumps({key: round(value, 3) for key, value in point.items()}), file=curve)
