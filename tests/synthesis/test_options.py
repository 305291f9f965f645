import re
from dataclasses import fields
from pathlib import Path

import pytest

from hwtts.synthesis.options import RANGES, Options, SpeechOptions


def test_type_checkers_see_the_same_options():
    assert Options.__annotations__ == {field.name: field.type for field in fields(SpeechOptions)}


@pytest.mark.parametrize("command", ["synth", "batch"])
def test_the_help_and_the_manual_give_every_range(hwtts, command):
    shown = " ".join(hwtts(command, "--help").stdout.split())
    manual = (Path(__file__).parents[2] / "docs" / "speaking.md").read_text()
    for name, (low, high, _) in RANGES.items():
        flag = f"--{name.replace('_', '-')}"
        assert re.search(rf"{flag} [A-Z]+ [^-]*From {low} to {high}\.", shown)
        assert f"| `{flag}` | {low} to {high} |" in manual
