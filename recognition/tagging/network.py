"""The tagger's network, for training. `tagger.py` runs the same weights without torch."""

import torch
from torch import Tensor, nn

from recognition.tagging.shape import SPELLING_GAIN, SPELLING_WIDTH, TRANSITION_GAIN, TaggerShape
from recognition.tagging.spelling import BUCKETS


class TaggerNetwork(nn.Module):
    membership: Tensor

    def __init__(self, shape: TaggerShape, dropout: float = 0) -> None:
        super().__init__()
        self.shape, self.dropout = shape, nn.Dropout(dropout)
        if shape.spelling:
            self.spelling = nn.Parameter(0.03 * torch.randn(BUCKETS, SPELLING_WIDTH))
            self.from_spelling = nn.Linear(SPELLING_WIDTH, shape.width)
        if shape.vectors:
            self.mix = nn.Parameter(torch.zeros(shape.vectors[0]))
            self.from_vectors = nn.Linear(shape.vectors[1], shape.width, bias=False)
        widths = [shape.width] + [2 * shape.hidden] * (shape.depth - 1)
        self.onward = nn.ModuleList(_remembering(width, shape.hidden) for width in widths)
        self.back = nn.ModuleList(_remembering(width, shape.hidden) for width in widths)
        parts = len(shape.parts())
        self.parts = nn.Linear(2 * shape.hidden + shape.width, parts)
        self.moves = nn.Parameter(torch.zeros(parts, parts))
        self.register_buffer("membership", torch.from_numpy(shape.membership()), persistent=False)

    def forward(self, codes: Tensor | None, vectors: Tensor | None, lengths: Tensor) -> Tensor:
        """Words x texts x codes, and words x texts x layers x width, to a score for each label."""
        own = self._features(codes, vectors)
        places = torch.arange(len(own), device=own.device)[:, None]
        # Reversing each text within its own length is exact, and far quicker than packing.
        mirror = (lengths - 1 - places) % len(own), torch.arange(len(lengths), device=own.device)
        seen = own
        for onward, back in zip(self.onward, self.back, strict=True):
            seen = self.dropout(seen)
            seen = torch.cat([onward(seen)[0], back(seen[mirror])[0][mirror]], 2)
        parts: Tensor = self.parts(self.dropout(torch.cat([seen, own], 2)))
        return parts @ self.membership

    def transitions(self) -> Tensor:
        return self.membership.T @ (TRANSITION_GAIN * self.moves) @ self.membership

    def _features(self, codes: Tensor | None, vectors: Tensor | None) -> Tensor:
        features = []
        if codes is not None:
            used = codes > 0
            counts = used.sum(2).flatten()
            bags = nn.functional.embedding_bag(
                codes[used], self.spelling, (counts.cumsum(0) - counts).int(), mode="sum"
            )
            bags = bags * SPELLING_GAIN * counts.clamp(min=1)[:, None] ** -0.5
            features.append(self.from_spelling(bags.view(*codes.shape[:2], -1)))
        if vectors is not None:
            mixed = (vectors * self.mix.softmax(0)[:, None]).sum(2)
            mixed = nn.functional.layer_norm(mixed, mixed.shape[2:])
            features.append(self.from_vectors(self.dropout(mixed)))
        return nn.functional.layer_norm(torch.stack(features).sum(0), (self.shape.width,))


def _remembering(width: int, hidden: int) -> nn.LSTM:
    """Its forget gates start open, some of them wide: whose name this is was said long before."""
    layer = nn.LSTM(width, hidden)
    layer.get_parameter("bias_hh_l0").data[hidden : 2 * hidden] = torch.linspace(0, 3, hidden)
    return layer
