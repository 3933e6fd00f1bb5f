"""The page network: a small U-Net from ink to the maps in `maps`."""

from torch import Tensor, nn
from torch.nn import functional

from recognition.blocks import Residual, convolution
from recognition.layout.maps import MAPS


class PageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(
                    convolution(1, 16, (5, 5), (2, 2)),
                    convolution(16, 32, stride=(2, 2)),
                    Residual(convolution(32, 32)),
                ),
                nn.Sequential(convolution(32, 64, stride=(2, 2)), Residual(convolution(64, 64))),
                nn.Sequential(
                    convolution(64, 96, stride=(2, 2)),
                    Residual(convolution(96, 96)),
                    Residual(convolution(96, 96, dilation=3)),
                ),
            ]
        )
        self.narrow = nn.ModuleList([convolution(96, 64, (1, 1)), convolution(64, 32, (1, 1))])
        self.up = nn.ModuleList([convolution(64, 64), convolution(32, 32)])
        self.maps = nn.Conv2d(32, MAPS * 4, 3, padding=1)

    def forward(self, ink: Tensor) -> Tensor:
        """Pages x 1 x height x width, to pages x MAPS x half that height and width."""
        levels = [ink]
        for down in self.down:
            levels.append(down(levels[-1]))
        features = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            features = up(functional.interpolate(narrow(features), scale_factor=2) + levels.pop())
        return functional.pixel_shuffle(self.maps(features), 2).float()
