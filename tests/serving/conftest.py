import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving():
    """Run `hwtts serve` on loopback, after the Python in `setup`. It must stop without a word."""

    @contextmanager
    def run(*arguments, setup="", stop=signal.SIGINT):
        script = f"{setup}\nfrom hwtts.tts_cli.main import main; main()"
        command = [sys.executable, "-c", script, "serve", "--port", "0", "--voice", "slt", *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield int(re.search(r"http://127\.0\.0\.1:(\d+)/v1", server.stderr.readline())[1])
                server.send_signal(stop)
                assert not server.communicate(timeout=60)[1]
            finally:
                server.kill()

    return run
