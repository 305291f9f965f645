from pathlib import Path

import onnxruntime
import pytest

from hwtts import HwttsError, Voice
from hwtts.synthesis.cuda import INSTALL_COMMAND


def test_libraries_are_loaded_first_and_quietly_and_the_remedy_is_the_manuals(monkeypatch, capsys):
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("no cuBLAS"), raising=False)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(HwttsError, match='device="cpu"') as refusal:
        Voice.load(device="cuda")
    assert capsys.readouterr() == ("", "no cuBLAS\n")
    assert str(refusal.value).endswith(INSTALL_COMMAND)
    assert INSTALL_COMMAND in (Path(__file__).parents[2] / "docs" / "speaking.md").read_text()
