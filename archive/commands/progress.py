"""Progress bars for work that comes in named parts."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

SECONDS_BETWEEN_LOG_LINES = 10


def refresh_interval() -> float:
    return 0.1 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    bars: dict[str, tqdm[Any]] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(part: str, done: float) -> None:
        if part not in bars:
            close()
            shape = "{l_bar}{bar}| {elapsed}<{remaining}"
            bars[part] = tqdm(
                desc=part, total=100, bar_format=shape, mininterval=refresh_interval()
            )
        bars[part].update(round(100 * done) - bars[part].n)

    try:
        yield show
    finally:
        close()
