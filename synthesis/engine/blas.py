"""Keeping numpy's matrix products on one thread.

They are small, so more threads would only spin, and the samples would vary with their number.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from hwtts.forks import forks_held

_Counts = list[tuple[Any, int]]  # threadpoolctl's libraries, each with a number of threads.


class _Limit:
    """Lets threads work side by side. A limit on the whole process stands until the last one is done."""

    def __init__(self, libraries: Sequence[Any]) -> None:
        self._per_thread = [library for library in libraries if _is_per_thread(library)]
        self._shared = [library for library in libraries if library not in self._per_thread]
        self._lock = threading.Lock()
        self._n_inside = 0
        self._shared_counts: _Counts = []

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with forks_held():
            with self._lock:
                own_counts = _limit(self._per_thread)
                if not self._n_inside:
                    self._shared_counts = _limit(self._shared)
                self._n_inside += 1
            try:
                yield
            finally:
                with self._lock:
                    self._n_inside -= 1
                    _set(own_counts if self._n_inside else own_counts + self._shared_counts)


def _limit(libraries: Sequence[Any]) -> _Counts:
    """Returns the counts to put back."""
    before = [(library, library.get_num_threads()) for library in libraries]
    _set([(library, 1) for library in libraries])
    return before


def _set(counts: _Counts) -> None:
    for library, n_threads in counts:
        library.set_num_threads(n_threads)
        # Or threadpoolctl would ignore every other thread, and so the one that lifts the limit.
        if hasattr(library, "clear_controlling_thread"):
            library.clear_controlling_thread()


def _is_per_thread(library: Any) -> bool:
    """That depends on how the library was built, so set a limit and look from another thread."""
    before, seen = _limit([library]), []
    other = threading.Thread(target=lambda: seen.append(library.get_num_threads()))
    other.start()
    other.join()
    _set(before)
    return seen != [1]


def _choose() -> Callable[[], AbstractContextManager[None]]:
    blas = np.show_config("dicts").get("Build Dependencies", {}).get("blas", {})
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1" and "openblas" in blas.get("name", ""):
        return forks_held  # The commands so save the search for loaded libraries.
    from threadpoolctl import ThreadpoolController

    return _Limit(ThreadpoolController().select(user_api="blas").lib_controllers)


one_blas_thread = _choose()
