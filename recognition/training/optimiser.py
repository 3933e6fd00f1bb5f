"""Muon for the hidden convolutions and recurrent layers, and AdamW for the rest."""

from typing import Any

import torch
from torch import Tensor, nn


class Optimiser:
    """Expects a channels-last network, where each kernel is already a matrix in memory."""

    def __init__(self, network: nn.Module, rate: float, decay: float = 0.05) -> None:
        self.network, self.rate = network, rate
        kernels = [weight for weight in network.parameters() if weight.ndim == 4]
        self.hidden = [kernel for kernel in kernels[:-1] if kernel.shape[1] > 1 and len(kernel) > 8]
        self.hidden += [weight for name, weight in network.named_parameters() if _recurrent(name)]
        self.matrices = [_matrix(kernel.data) for kernel in self.hidden]
        taken = {id(kernel) for kernel in self.hidden}
        rest = [weight for weight in network.parameters() if id(weight) not in taken]
        self.parts = [
            torch.optim.Muon(
                self.matrices, rate, decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    def step(self, loss: Tensor, pace: float) -> None:
        """`pace` is the share of the full learning rate to use."""
        self.network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        for kernel, matrix in zip(self.hidden, self.matrices, strict=True):
            matrix.grad = None if kernel.grad is None else _matrix(kernel.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = self.rate * pace
            part.step()

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self.parts]

    def restore(self, states: list[dict[str, Any]]) -> None:
        for part, state in zip(self.parts, states, strict=True):
            part.load_state_dict(state)


def pace_at(progress: float) -> float:
    """A short warm-up, a plateau, then a straight fall to almost nothing."""
    return max(0.01, min(0.05 + progress / 0.02, 1.0, (1 - progress) / 0.7))


def _recurrent(name: str) -> bool:
    return ".weight_ih_" in name or ".weight_hh_" in name


def _matrix(kernel: Tensor) -> Tensor:
    return kernel if kernel.ndim == 2 else kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
