"""Keeping numpy's matrix products on one thread.

They are small, so more threads would only spin, and the samples would vary with their number.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np


def _limited_in_turn() -> Callable[[], AbstractContextManager[None]]:
    """Threads take turns, because threadpoolctl lets only one of them at a time set OpenBLAS's limit."""
    from threadpoolctl import ThreadpoolController

    libraries, turn = ThreadpoolController().select(user_api="blas"), threading.Lock()

    @contextmanager
    def limited() -> Iterator[None]:
        with turn, libraries.limit(limits=1):
            yield

    return limited


def _has_one_thread_anyway() -> bool:
    """True for the commands, which so save the search for loaded libraries."""
    blas = np.show_config("dicts").get("Build Dependencies", {}).get("blas", {})
    return os.environ.get("OPENBLAS_NUM_THREADS") == "1" and "openblas" in blas.get("name", "")


one_blas_thread: Callable[[], AbstractContextManager[None]] = (
    nullcontext if _has_one_thread_anyway() else _limited_in_turn()
)
