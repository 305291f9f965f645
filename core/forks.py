"""Making a fork wait until other threads are between sentences.

A child inherits every lock as it stood: those of ONNX Runtime, of BLAS and of a module that is being
imported. One that another thread held would never be released there.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# A caller's own code may run in a held step, and may be waiting for the thread that forks.
_LONGEST_WAIT_S = 10.0


class _Gate:
    def __init__(self) -> None:
        self._holders: set[int] = set()
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._holders &= {threading.get_ident()}
        self._n_forks = 0

    def hold(self, is_held: bool) -> bool:
        """Returns whether this thread held forks back before."""
        thread = threading.get_ident()
        was_held = thread in self._holders
        if is_held != was_held:
            with self._changed:
                if is_held:
                    self._changed.wait_for(lambda: not self._n_forks)
                    self._holders.add(thread)
                else:
                    self._holders.discard(thread)
                    self._changed.notify_all()
        return was_held

    def close(self) -> None:
        with self._changed:
            self._n_forks += 1
            self._changed.wait_for(lambda: self._holders <= {threading.get_ident()}, _LONGEST_WAIT_S)

    def open(self) -> None:
        with self._changed:
            self._n_forks -= 1
            self._changed.notify_all()


_GATE = _Gate()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_GATE.close, after_in_parent=_GATE.open, after_in_child=_GATE.reset)


@contextmanager
def forks_held(is_held: bool = True) -> Iterator[None]:
    """For short work that waits for no input or output. False lets forks through again, inside such work."""
    was_held = _GATE.hold(is_held)
    try:
        yield
    finally:
        _GATE.hold(was_held)


def forks_held_for_each(items: Iterable[T], is_held: bool = True) -> Iterator[T]:
    """The same, while each item is being made."""
    iterator = iter(items)
    while True:
        with forks_held(is_held):
            try:
                item = next(iterator)
            except StopIteration:
                return
        yield item
