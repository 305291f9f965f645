import io
import json
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest

from hwtts import HwttsError, Voice
from hwtts.synthesis.voices.file import read_voice
from hwtts.training.alignment.model import Aligner
from hwtts.training.fitting.export import load_networks

STORED = sorted(Path(__file__).with_name("stored").glob("format-*.voice"))


def altered(tmp_path, member, change):
    with zipfile.ZipFile(STORED[0]) as source, zipfile.ZipFile(tmp_path / "v.voice", "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == member else source.read(name))
    return tmp_path / "v.voice"


def with_json(**changes):
    return lambda data: json.dumps(json.loads(data) | changes)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_voice_of_every_released_format_opens_whole(path):
    voice = read_voice(path)
    assert len(voice.description.phone_features + voice.description.frame_features) == 382
    assert voice.provenance["sentences"]["train"]
    Aligner.from_arrays(voice.aligner_arrays)
    load_networks(voice)
    load_networks(voice, first_epoch=True)
    samples = Voice.load(path).speak("The same words as ever.").samples
    assert len(samples) / 16000 == pytest.approx(1.6, abs=0.5)
    assert 0.03 < samples.std() < 0.2


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("voice.json", with_json(format_version=99), "newer hwtts"),
        ("voice.json", with_json(phone_features=["mood=cheerful"]), "newer hwtts"),
        ("voice.json", with_json(phone_features=["phone=AA"]), "damaged"),
        ("voice.json", with_json(phone_features=[]), "damaged"),
        ("voice.json", with_json(audio={"sample_rate": 10**9}), "damaged"),
        ("voice.json", with_json(delivery={"gain": float("nan")}), "damaged"),
        ("voice.json", lambda data: data[:-20], "damaged"),
        ("acoustic.int8.onnx", lambda data: data[: len(data) // 2], "damaged"),
        ("acoustic.int8.onnx", lambda _: read_voice(STORED[0]).graph("duration"), "damaged"),
    ],
)
def test_a_faulty_voice_is_refused_by_name(tmp_path, member, change, message):
    with pytest.raises(HwttsError, match=rf"v\.voice: .*{message}"):
        Voice.load(altered(tmp_path, member, change)).speak("Hello.")


def test_pickled_arrays_are_not_loaded(tmp_path):
    pickled = io.BytesIO()
    np.savez(pickled, means=np.array([print], object))
    with pytest.raises(HwttsError, match="damaged"):
        read_voice(altered(tmp_path, "aligner.npz", lambda _: pickled.getvalue())).arrays("aligner")


def test_a_graph_cannot_read_another_file(tmp_path, monkeypatch):
    def with_weights_outside(data):
        onnx.save(
            onnx.load_from_string(data), tmp_path / "g.onnx", save_as_external_data=True, location="other"
        )
        return (tmp_path / "g.onnx").read_bytes()

    monkeypatch.chdir(tmp_path)
    path = altered(tmp_path, "duration.int8.onnx", with_weights_outside)
    assert (tmp_path / "other").stat().st_size
    with pytest.raises(HwttsError, match="damaged"):
        Voice.load(path)
