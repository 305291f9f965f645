"""Work on clips with all cores. Threads are enough: WORLD, libsndfile and numpy release the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from hwtts.synthesis.workers import count_jobs

T = TypeVar("T")
R = TypeVar("R")


def parallel_map(function: Callable[[T], R], items: Iterable[T], most_workers: int = 32) -> Iterator[R]:
    """Results in order. Only a few are ever ahead, so memory stays flat and an interrupt is prompt."""
    workers = min(count_jobs(None), most_workers)
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 3 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
