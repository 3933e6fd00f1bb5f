"""Run pages side by side."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

import loky

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_AT_ONCE = 8
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"
)


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], apart: bool
) -> Iterator[Result]:
    """In processes if `apart`, since decoding holds Python's lock. Else in threads, which share
    one copy of a large model and hand a GPU their lines together.
    """
    count = min(loky.cpu_count(), MOST_AT_ONCE, len(items))
    if count < 2:
        yield from map(work, items)
        return
    pool: Executor = (
        loky.ProcessPoolExecutor(count, env=ONE_THREAD) if apart else ThreadPoolExecutor(count)
    )
    running: deque[Future[Result]] = deque()
    with pool:
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) > 2 * count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()
