"""A tiny corpus that the bundled voice reads, and a tiny voice that is trained on it."""

import pytest

from hwtts.training.command import train
from hwtts.training.fitting.plan import Request
from hwtts.training.fitting.presets import Overrides
from hwtts.training.preparation.options import PrepareOptions
from hwtts.training.prepare import prepare

TEXTS = [
    f"The {who} {action}."
    for who in ("calm father", "busy nurse", "tired sailor", "small robot")
    for action in ("parked the car", "washed a green cup", "missed the last bus")
]
HELD_OUT = PrepareOptions(test=3, validation=1, from_scratch=True, frame_period_ms=10)


@pytest.fixture(scope="session")
def highway_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def cache(highway_cache, monkeypatch):
    monkeypatch.setenv("HWTTS_CACHE", highway_cache)


@pytest.fixture(scope="session")
def corpus(hwtts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "metadata.csv").write_text("".join(f"s{n:02}|{text}\n" for n, text in enumerate(TEXTS)))
    hwtts("batch", folder / "metadata.csv", "-o", folder / "wavs")
    return folder


@pytest.fixture(scope="session")
def prepared(corpus, highway_cache, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HWTTS_CACHE", highway_cache)
        return prepare(corpus, tmp_path_factory.mktemp("prepared"), HELD_OUT)


@pytest.fixture(scope="session")
def voice(prepared, highway_cache, tmp_path_factory):
    overrides = Overrides(epochs=12, depth=2, widths=(24,), batch_size=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HWTTS_CACHE", highway_cache)
        request = Request(prepared.folder, HELD_OUT, preset="hm1", overrides=overrides)
        return train(request, tmp_path_factory.mktemp("voice") / "tiny.voice", "cpu")
