"""Made-up systems and scripted responses. No person's opinion is in these tests."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from hwtts.evaluation.listening.building import create_test
from hwtts.evaluation.listening.material import Material
from hwtts.evaluation.listening.systems import TtsSystem


@pytest.fixture(scope="session")
def buzz():
    def make(text, rate=16000, gain=0.1, lead_s=0.1, letter_s=0.01):
        t = np.arange(round(len(text) * letter_s * rate)) / rate
        wave = gain * (np.sin(2 * np.pi * 150 * t) + np.sin(2 * np.pi * 600 * t) / 2)
        return np.pad(wave, (round(lead_s * rate), 0)).astype(np.float32)

    return make


@pytest.fixture(scope="session")
def build(buzz):
    def make(folder, names=("clearvoice", "muddyvoice"), **material):
        systems = [TtsSystem(name, 16000, lambda text: (buzz(text), 16000), str) for name in names]
        return create_test(folder, systems, Material(**material))

    return make


@pytest.fixture(scope="session")
def scripted_answer():
    """Right and generous for the system called clearvoice; often wrong for any other."""

    def answer(trial, rng):
        prompt = trial.prompt
        is_good = trial.system == "clearvoice" or rng.random() < 0.3
        if prompt.part == "rhyme":
            return prompt.word if is_good else rng.choice(prompt.choices)
        if prompt.part == "sentence":
            return prompt.text if is_good else " ".join(prompt.text.split()[:3])
        return rng.choice([4, 5] if is_good else [1, 2])

    return answer


@pytest.fixture(scope="session")
def save_response():
    """Writes version 1 of the format, without the product's own writer."""

    def save(path, key, listener, answers, **changes):
        header = {"format": "hwtts-listening-response", "format_version": 1, "test_id": key.test_id}
        path.write_text(
            json.dumps(header | {"source": "person", "listener": listener, "answers": answers} | changes)
        )
        return path

    return save


@pytest.fixture
def first_release(tmp_path):
    """A test that release 0.1.0 built, scripted responses that its page saved, and its scores of them."""
    with zipfile.ZipFile(Path(__file__).with_name("stored") / "format-1.zip") as archive:
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"
