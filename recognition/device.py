"""Where the networks run. This is the one place that chooses."""

import functools
import os
import platform
import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


@functools.cache
def choose_device() -> str:
    """CUDA, MPS, else the CPU, unless KINSCRIBE_DEVICE names one."""
    if named := os.environ.get("KINSCRIBE_DEVICE"):
        return named
    apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if not (apple_silicon or shutil.which("nvidia-smi")):
        return "cpu"  # known without importing torch, which takes longer than reading ten pages
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def mixed_precision(device: str) -> "torch.autocast":
    """bfloat16 where the hardware has it; emulating it is far slower than float32."""
    import torch

    kind = torch.device(device).type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(kind, torch.bfloat16, enabled=native)
