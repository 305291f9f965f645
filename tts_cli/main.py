"""The entry point: sets the process up for speed, and turns errors into one line."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress

from hwtts.errors import HwttsError, name_options_as_flags

# These leave nothing for the interpreter to tidy, and its tidying is a tenth of a short run.
_QUICK_TO_EXIT = ("synth", "batch", "text")
# Imports make many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    name_options_as_flags()
    # Work is spread over cores by sentence or by clip; BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # While another program has a core, torch's threads would spin away their turns waiting for each other.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Unwinding removes half-written files, which a plain kill would leave behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        _run(sys.argv[1] if len(sys.argv) > 1 else "")
    except HwttsError as error:
        sys.exit(f"hwtts: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(command: str) -> None:
    from hwtts.tts_cli.app import COMMANDS, build_app

    try:
        # Setting up only the command that is asked for keeps start-up short.
        build_app((command,) if command in COMMANDS else COMMANDS)(prog_name="hwtts")
    except SystemExit as ending:
        if not ending.code and command in _QUICK_TO_EXIT:
            with suppress(OSError):  # The usual exit then reports it.
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
                os._exit(0)
        raise
