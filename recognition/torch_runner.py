"""Running a network on a GPU, with the work of several pages gathered into each batch."""

import threading
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np
import torch
from torch import nn

from recognition.arrays import Floats
from recognition.device import mixed_precision

BATCH_PIXELS = 16_000_000
Request = tuple[Floats, Future[Floats]]


class TorchRunner:
    """Whichever thread gets the device also runs all that the others have asked for meanwhile."""

    def __init__(self, network: nn.Module, device: str) -> None:
        self.network = network.eval().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.device = device
        self.batch_pixels = BATCH_PIXELS
        self._waiting: deque[Request] = deque()
        self._turn = threading.Lock()

    def __call__(self, images: Sequence[Floats]) -> list[Floats]:
        requests: list[Request] = [(image, Future()) for image in images]
        self._waiting.extend(requests)
        with self._turn:
            by_shape = defaultdict(list)  # padding further would change what is read
            while self._waiting:
                request = self._waiting.popleft()
                by_shape[request[0].shape].append(request)
            for alike in by_shape.values():
                self._serve(alike)
        return [future.result() for _, future in requests]

    def _serve(self, requests: list[Request]) -> None:
        pixels = requests[0][0].size
        while requests:
            batch = requests[: max(1, self.batch_pixels // pixels)]
            try:
                outputs = self._run(np.stack([image for image, _ in batch]))
            except Exception as error:
                if isinstance(error, torch.OutOfMemoryError) and len(batch) > 1:
                    self.batch_pixels = len(batch) // 2 * pixels
                    continue
                for _, future in batch:
                    future.set_exception(error)
            else:
                for (_, future), output in zip(batch, outputs, strict=True):
                    future.set_result(output)
            requests = requests[len(batch) :]

    def _run(self, images: Floats) -> Floats:
        with torch.inference_mode(), mixed_precision(self.device):
            return np.asarray(self.network(torch.from_numpy(images).to(self.device)[:, None]).cpu())
