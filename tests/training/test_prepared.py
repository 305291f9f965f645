"""The stored form of a corpus, and how it is split."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwtts.errors import HwttsError
from hwtts.frontend.utterance import Word
from hwtts.training.alignment.segments import Alignment
from hwtts.training.preparation import prepared
from hwtts.training.preparation.framing import fit_frames
from hwtts.training.preparation.packing import FRAME, PackedFeatures
from hwtts.training.preparation.prepared import (
    FILE_NAME,
    PreparedCorpus,
    Utterance,
    is_prepared,
    write_prepared,
)
from hwtts.training.preparation.split import split
from hwtts.vocoder.features import AcousticFeatures, AudioSettings

WORDS = (
    Word("oh", 0, 2, is_capitalised=True, punctuation=",", pause=True, phones=("OW1",), pos="UH"),
    Word("i", 4, 5, is_letter=True, phones=("AY1",), pos="PRP"),
)


def random_features(n_frames, seed=0):
    rng = np.random.default_rng(seed)
    return AcousticFeatures(
        (rng.standard_normal((n_frames, 60)) / np.arange(1, 61)).astype(np.float32),
        np.log(rng.uniform(50, 700, n_frames)).astype(np.float32),
        (rng.random(n_frames) < 0.5).astype(np.float32),
        rng.uniform(-60, 0, (n_frames, 25)).astype(np.float32),
    )


def clip(frames_a_state):
    utterance = Utterance(f"clip {frames_a_state}", "Oh, I", WORDS, np.full((5, 3), frames_a_state))
    samples = np.sin(np.arange(round(15 * frames_a_state * 110.25)) / frames_a_state)
    return utterance, PackedFeatures.pack(random_features(15 * frames_a_state, frames_a_state)), samples


def write(folder, clips):
    settings, arrays = AudioSettings(22050, 5.0, 0.455), {"means": np.eye(2)}
    write_prepared(
        folder,
        clips,
        name="me",
        licence="mine",
        settings=settings,
        pitch_range=(60.0, 300.0),
        aligner_arrays=arrays,
    )


def test_what_is_written_is_read_back(tmp_path):
    write(tmp_path, [clip(2), clip(9)])
    corpus = PreparedCorpus.open(tmp_path)
    assert (corpus.name, corpus.licence, corpus.pitch_range) == ("me", "mine", (60, 300))
    assert corpus.settings == AudioSettings(22050, 5.0, 0.455)
    assert corpus.aligner_arrays["means"].tolist() == [[1, 0], [0, 1]]
    assert corpus.utterances[1].words == WORDS
    assert corpus.utterances[1].phones == ("pau", "OW1", "pau", "AY1", "pau")
    original, stored = random_features(135, 9), corpus.features(1)
    assert (np.abs(stored.mgc - original.mgc) <= np.ptp(original.mgc, axis=0) / 500).all()
    np.testing.assert_allclose(stored.bap_db, original.bap_db, atol=0.12)
    np.testing.assert_allclose(stored.f0_hz, original.f0_hz, rtol=1e-4)
    np.testing.assert_allclose(corpus.samples(1), clip(9)[2], atol=1e-3)
    np.testing.assert_allclose(corpus.samples(0, 3300, 50), clip(2)[2][3300:], atol=1e-3)


def test_a_corpus_of_format_1_opens_whole():
    corpus = PreparedCorpus.open(Path(__file__).with_name("stored") / "format-1")
    assert not corpus.has_samples
    assert [utterance.text for utterance in corpus.utterances] == ["A red box.", "We sang, and left."]
    for index, utterance in enumerate(corpus.utterances):
        features = corpus.features(index)
        assert len(features) == utterance.n_frames
        assert 150 < np.median(features.f0_hz[features.is_voiced]) < 220


def test_an_hour_of_frames_is_well_under_50_mb():
    assert FRAME.itemsize * 360_000 < 35e6


def test_a_failed_write_leaves_the_old_corpus_and_the_users_files(tmp_path):
    write(tmp_path, [clip(2)])
    (tmp_path / "notes.txt").write_text("mine")
    before = PreparedCorpus.open(tmp_path).fingerprint

    def interrupted():
        yield clip(3)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, interrupted())
    assert PreparedCorpus.open(tmp_path).fingerprint == before
    write(tmp_path, [clip(3)])
    assert PreparedCorpus.open(tmp_path).fingerprint != before
    assert {path.name for path in tmp_path.iterdir()} == {FILE_NAME, "notes.txt"}


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(HwttsError, match="other files"):
        write(tmp_path, [clip(2)])
    assert not is_prepared(tmp_path)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-100], lambda data: data[:200] + b"flip" + data[204:], lambda _: b""]
)
def test_damage_is_noticed(tmp_path, damage):
    write(tmp_path, [clip(2)])
    (tmp_path / FILE_NAME).write_bytes(damage((tmp_path / FILE_NAME).read_bytes()))
    with pytest.raises(HwttsError, match="damaged"):
        PreparedCorpus.open(tmp_path)


def test_a_later_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(prepared, "FORMAT_VERSION", 99)
        write(tmp_path, [clip(2)])
    with pytest.raises(HwttsError, match="later release"):
        PreparedCorpus.open(tmp_path)


def test_reading_needs_no_audio_library():
    code = "import sys; from hwtts.training.preparation import prepared, split; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"soundfile", "pyworld", "pysptk"} & set(modules.split())


@given(
    frames=st.lists(st.sampled_from([1, 2, 7, 90]), min_size=15, max_size=15),
    missing=st.sampled_from([[], [0], [-1], [0, -1]]),
    period_ms=st.sampled_from([5, 6.25, 8, 10]),
)
def test_every_state_gets_frames_and_no_pause_is_long(frames, missing, period_ms):
    aligned = np.reshape(frames, (5, 3))
    aligned[missing] = 0
    packed = PackedFeatures.pack(random_features(int((aligned.sum() - 1) * 10 / period_ms) + 1))
    state_frames, fitted, _ = fit_frames(Alignment(WORDS, aligned), packed, period_ms / 1000)
    assert state_frames.min() >= 1
    assert state_frames.sum() == len(fitted.frames)
    assert state_frames[::2].sum(axis=1).max() * period_ms <= 605
    assert np.abs(state_frames[1::2] * period_ms - aligned[1::2] * 10).max() <= 10


def test_speech_frames_stay_with_their_phones_when_a_pause_is_cut():
    aligned = np.array([[0, 0, 0], [1, 2, 3], [100, 1, 100], [3, 2, 1], [1, 1, 1]])
    packed = PackedFeatures.pack(random_features(216))
    state_frames, fitted, _ = fit_frames(Alignment(WORDS, aligned), packed, 0.01)
    assert state_frames.sum(axis=1).tolist() == [6, 6, 60, 6, 3]
    assert not fitted.frames["is_voiced"][:6].any()
    assert fitted.frames[6:12].tobytes() == packed.frames[:6].tobytes()
    assert fitted.frames[72:].tobytes() == packed.frames[207:].tobytes()


def test_samples_stay_with_their_frames_when_a_pause_is_cut():
    aligned = np.array([[0, 0, 0], [1, 2, 3], [100, 1, 100], [3, 2, 1], [1, 1, 1]])
    framed = fit_frames(Alignment(WORDS, aligned), PackedFeatures.pack(random_features(216)), 0.01)
    samples = framed.samples(np.arange(216 * 160.0), AudioSettings())
    assert len(samples) == 81 * 160
    assert not samples[:800].any()
    assert samples[[7 * 160, 73 * 160]].tolist() == [160, 208 * 160]


def texts(*lines):
    return [SimpleNamespace(text=str(line)) for line in lines]


def test_the_last_clips_are_held_out():
    assert split(texts(*range(100))) == (tuple(range(88)), tuple(range(88, 94)), tuple(range(94, 100)))
    assert split(texts(*range(6)), 1, 2) == ((0, 1, 2), (3, 4), (5,))
    assert split(texts(*range(6)), 0, 0) == (tuple(range(6)), (), ())


def test_a_tiny_corpus_keeps_its_clips_for_training():
    assert split(texts("a", "b")) == ((0, 1), (), ())
    assert split(texts(*"abcde")) == ((0, 1, 2), (3,), (4,))
    with pytest.raises(HwttsError, match="none to train on"):
        split(texts("a", "b"), 1, 1)


@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.sampled_from(["Take {}.", "take {}", "“TAKE, {}!”"])), min_size=1
    )
)
def test_takes_of_one_text_stay_on_one_side(takes):
    parts = split(texts(*(form.format(number) for number, form in takes)))
    assert parts.train
    assert sorted(sum(parts, ())) == list(range(len(takes)))
    for one, other in ((0, 1), (0, 2), (1, 2)):
        assert not {takes[index][0] for index in parts[one]} & {takes[index][0] for index in parts[other]}
