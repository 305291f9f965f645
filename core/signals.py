"""Ending on a signal by unwinding, which removes the half-written files that a plain kill would leave."""

import signal
import sys

# Besides Ctrl-C: kill, a closed terminal, Ctrl-\ and Windows's Ctrl-Break.
STOP_SIGNALS: tuple[signal.Signals, ...] = tuple(
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK") if hasattr(signal, name)
)


def unwind_on_stop_signals() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _unwind)


def _unwind(number: int, _: object) -> None:
    # A closed terminal and its shell each send a hang-up, and the second would cut the unwinding short.
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: None)
    sys.exit(128 + number)
