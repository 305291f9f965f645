"""The entry point: sets the process up for speed, and turns errors into one line."""

import gc
import os
import signal
import sys

from hwtts.errors import HwttsError, name_options_as_flags
from hwtts.signals import unwind_on_stop_signals
from hwtts.tts_cli.standard_streams import CLOSED_PIPE_STATUS, guard_standard_streams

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
    unwind_on_stop_signals()
    output = guard_standard_streams()
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        status = _run(command)
    except HwttsError as error:
        status = f"hwtts: {error}"
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except BrokenPipeError:
        status = CLOSED_PIPE_STATUS
    except OSError as error:  # Even asking whether a file exists can fail, as in a folder that is locked.
        if error.filename is None:
            raise
        status = f"hwtts: {error.filename}: cannot use it ({error.strerror}). Check the path."
    if output.has_lost_reader and isinstance(status, int):
        status = CLOSED_PIPE_STATUS
    if not status and command in _QUICK_TO_EXIT:
        sys.stderr.flush()
        os._exit(0)
    sys.exit(status)


def _run(command: str) -> str | int | None:
    """Returns the exit status."""
    from hwtts.tts_cli.app import COMMANDS, build_app

    try:
        # Setting up only the command that is asked for keeps start-up short.
        build_app((command,) if command in COMMANDS else COMMANDS)(prog_name="hwtts")
    except SystemExit as ending:
        return ending.code
    finally:
        sys.stdout.flush()  # The interpreter's own flush would report a failure with a traceback.
    return None
