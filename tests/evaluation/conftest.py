import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run_unread(hwtts_path):
    """Run the command as under `2>&1 | head`, with the reader gone from the start."""

    def run(*arguments):
        reader, writer = os.pipe()
        os.close(reader)
        with os.fdopen(writer, "wb") as pipe:
            command = [hwtts_path, *map(str, arguments)]
            subprocess.run(command, stdout=pipe, stderr=pipe, env=os.environ | {"PYTHONUNBUFFERED": "1"})

    return run
