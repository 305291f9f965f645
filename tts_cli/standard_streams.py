"""Standard output that fails as any other file does, whichever command prints to it."""

import io
import os
import sys
from typing import Any

from hwtts.files import writing

CLOSED_PIPE_STATUS = 141  # As if SIGPIPE had ended it.


class StandardOutput(io.FileIO):
    has_failed = False
    has_lost_reader = False

    def write(self, data: Any) -> int:
        if self.has_failed:  # Or the interpreter's last flush would report it again.
            return memoryview(data).nbytes
        with writing("standard output"):
            try:
                return super().write(data)
            except OSError as error:
                self.has_failed, self.has_lost_reader = True, isinstance(error, BrokenPipeError)
                raise


def guard_standard_streams() -> StandardOutput:
    """Text goes out as UTF-8."""
    if sys.stderr is None:  # It was closed, and `print` would put messages into standard output.
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    given = sys.stdout
    # Writing to a closed output must fail, and not vanish. So does writing to a file that is open to read.
    descriptor = os.open(os.devnull, os.O_RDONLY) if given is None else given.fileno()
    output = StandardOutput(descriptor, "w", closefd=False)
    if isinstance(given, io.TextIOWrapper) and given.isatty():
        given.reconfigure(encoding="utf-8")  # Windows's console needs Python's own writer.
    else:
        is_prompt = getattr(given, "write_through", False)  # PYTHONUNBUFFERED
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(output), "utf-8", line_buffering=is_prompt)
    return output
