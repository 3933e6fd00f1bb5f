"""Lyon's surnames, looked up through the search service with nothing taught or keyed."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.bench import Bench
from benchmarks.checks import Check
from benchmarks.scratch_archive import open_scratch

MUST, TARGET = 90, 95


def measure(bench: Bench, split: str = "test") -> list[Check]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        found, exact = pool.submit(_in_a_fresh_archive, bench, split).result()
    return [
        Check("Lyon surnames in the top 10, exact search", exact, None),
        Check("Lyon surnames in the top 10", found, min(2 * exact, MUST), TARGET, at_least=True),
    ]


def _in_a_fresh_archive(bench: Bench, split: str) -> tuple[float, float]:
    open_scratch(bench.scratch("search"))
    from benchmarks.entities.search_lookups import shares_found

    return shares_found(bench, split)
