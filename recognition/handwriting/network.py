"""The line reader: convolutions from ink to a CTC lattice."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.blocks import Residual, convolution
from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.crops import HEIGHT


@dataclass(frozen=True)
class ReaderShape:
    channels: tuple[int, int, int] = (32, 64, 96)
    width: int = 256
    dilations: tuple[int, ...] = (1, 2, 4, 1, 2, 4)
    rectify: bool = True


class Rectifier(nn.Module):
    """A spatial transformer: a shift, a height and a slant for each stretch of a line."""

    def __init__(self) -> None:
        super().__init__()
        last = nn.Conv2d(32, 3, (HEIGHT // 8, 5), padding=(0, 2), bias=False)
        nn.init.zeros_(last.weight)
        self.locate = nn.Sequential(
            nn.AvgPool2d(2),
            convolution(1, 16, stride=(2, 2)),
            convolution(16, 32, stride=(2, 4)),
            last,
        )

    def forward(self, ink: Tensor) -> Tensor:
        width = ink.shape[3]
        moves = 0.1 * functional.interpolate(self.locate(ink).float(), (1, width), mode="bilinear")
        shift, scale, slant = moves.unbind(1)
        ys = torch.linspace(-1, 1, HEIGHT, device=ink.device)[:, None]
        xs = torch.linspace(-1, 1, width, device=ink.device)
        grid = torch.stack([xs + slant * ys * HEIGHT / width, ys * (1 + scale) + shift], dim=3)
        return functional.grid_sample(ink, grid, align_corners=True)


class ReaderNetwork(nn.Module):
    def __init__(self, shape: ReaderShape) -> None:
        super().__init__()
        self.shape = shape
        first, second, third = shape.channels
        self.rectify = Rectifier() if shape.rectify else nn.Identity()
        self.strokes = nn.Sequential(
            convolution(1, first, (5, 5), (2, 2)),
            convolution(first, second, stride=(2, 2)),
            Residual(convolution(second, second)),
            convolution(second, third, stride=(2, 1)),
            Residual(convolution(third, third)),
        )
        self.columns = convolution(third * HEIGHT // 8, shape.width, (1, 1))
        self.context = nn.Sequential(
            *(
                Residual(convolution(shape.width, shape.width, (1, 3), dilation=step))
                for step in shape.dilations
            )
        )
        self.dropout = nn.Dropout2d(0.1)
        self.letters = nn.Conv2d(shape.width, len(ALPHABET), 1)

    def forward(self, ink: Tensor) -> Tensor:
        """Lines x 1 x HEIGHT x width, 0 to 1, to log probabilities: lines x frames x alphabet."""
        strokes = self.strokes(self.rectify(ink))  # lines x channels x 5 x frames
        stacked = strokes.permute(0, 3, 2, 1).flatten(2).unsqueeze(1).permute(0, 3, 1, 2)
        features = self.context(self.dropout(self.columns(stacked)))  # lines x width x 1 x frames
        scores: Tensor = self.letters(features)
        return scores.squeeze(2).transpose(1, 2).float().log_softmax(2)
