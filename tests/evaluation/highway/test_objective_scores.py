import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from hwtts.errors import HwttsError
from hwtts.evaluation.objective.choice import choose
from hwtts.evaluation.objective.comparison import bootstrap, evaluate, format_evaluations, intervals
from hwtts.frontend.utterance import Word
from hwtts.training.fitting.scores import SCORE_LABELS, scores, sentence_sums
from hwtts.training.preparation.options import PrepareOptions
from hwtts.training.preparation.prepared import Utterance
from hwtts.training.seen_sentences import SeenSentences
from hwtts.vocoder.features import AcousticFeatures


def features(mgc_1, f0_hz, voicing):
    mgc = np.zeros((len(f0_hz), 60), np.float32)
    mgc[:, 1] = mgc_1
    return AcousticFeatures(mgc, np.log(f0_hz), np.array(voicing, float), np.zeros((len(f0_hz), 25)))


def test_scores_match_values_worked_out_by_hand_and_leave_out_silence(prepared):
    word: Word = prepared.utterances[0].words[0]._replace(phones=("AA1", "M"), pause=False)
    utterance = Utterance("a", "", (word,), np.ones((4, 3), np.int32))
    natural = features(0, [100.0] * 12, [1] * 12)
    predicted = features([9] * 3 + [1] * 3 + [3] * 3 + [9] * 3, [104.0] * 12, [0] * 4 + [1] * 8)
    result = scores(sentence_sums(utterance, natural, predicted, np.array([9, 0.04, 0.02, 9]), 10)[None])
    assert result["mcd_db"] == pytest.approx(2 * 6.14185, rel=1e-4)
    assert result["mgc_rmse"] == pytest.approx((5 / 60) ** 0.5)
    assert result["f0_rmse_hz"] == pytest.approx(4)
    assert result["vuv_error_percent"] == pytest.approx(100 / 6)
    assert result["duration_rmse_ms"] == pytest.approx(10)


def test_an_interval_is_as_wide_as_the_standard_error_says():
    sums = np.ones((400, 17))
    sums[:, 1] = np.random.default_rng(1).normal(5, 1, 400)
    low, high = intervals(bootstrap(sums))["mcd_db"]
    assert high - low == pytest.approx(2 * 1.96 * sums[:, 1].std() / 20, rel=0.1)


def test_the_command_agrees_with_training_on_the_recordings(hwtts, corpus, voice):
    (result,) = json.loads(hwtts("eval", corpus, "--voice", voice.path, "--json").stdout)
    assert {name: result[name] for name in SCORE_LABELS} == pytest.approx(
        voice.provenance["scores"], abs=1e-3
    )
    assert all(low <= result[name] <= high for name, (low, high) in result["ci95"].items())
    assert (result["sentences"], result["n_trained_on"]) == (["s09", "s10", "s11"], 0)


def test_a_voice_differs_from_itself_by_nothing(prepared, voice):
    first, second = evaluate(prepared.folder, [voice.path, voice.path])
    assert first.scores == pytest.approx(voice.provenance["scores"], abs=1e-3)
    assert second.difference_ci95 == dict.fromkeys(SCORE_LABELS, (0, 0))


def test_sentences_that_were_trained_on_are_named_even_under_new_ids(corpus, voice, tmp_path):
    texts = [line.split("|")[1] for line in (corpus / "metadata.csv").read_text().splitlines()[:2]]
    for number, text in enumerate(texts):
        shutil.copy(corpus / "wavs" / f"s{number:02}.wav", tmp_path / f"take{number}.wav")
        (tmp_path / f"take{number}.txt").write_text(text.lower())
    evaluations = evaluate(tmp_path, [voice.path], PrepareOptions(test=2))
    assert evaluations[0].n_trained_on == 2
    assert "trained on 2 of these 2 sentences" in format_evaluations(evaluations)


def test_an_edited_transcript_is_still_known_by_its_id(prepared, voice):
    edited = [replace(prepared.utterances[0], text="Something else."), *prepared.utterances[1:]]
    assert "s00" in SeenSentences.of(voice, edited).train
    assert not SeenSentences.of(voice, edited[:1]).train


def seen(train="", validation="", test=""):
    return SeenSentences(frozenset(train), frozenset(validation), frozenset(test), frozenset())


@pytest.mark.parametrize(
    ("seen_by_voice", "expected"),
    [
        ([seen("ab", "c", "de")], "de"),
        ([seen("a", "b", "cdef"), seen("abc", "d", "ef")], "ef"),
        ([seen("ab", "c"), seen("d")], "ef"),
        ([seen("abcd", "", "ef"), seen("abcdef")], "ef"),
        ([seen("abcdef")], "f"),
    ],
)
def test_the_fairest_sentences_are_chosen(seen_by_voice, expected):
    assert choose("abcdef", seen_by_voice) == list(expected)


def test_voices_of_other_settings_are_scored_at_their_own_with_a_note(corpus, prepared, voice, monkeypatch):
    settings = replace(voice.description.audio, alpha=0.58)
    other = replace(voice, description=replace(voice.description, audio=settings))
    monkeypatch.setattr(
        "hwtts.evaluation.objective.comparison.read_voice", {"ours": voice, "other": other}.get
    )
    ours, theirs = evaluate(corpus, ["ours", "other"])
    assert ours.sentences == theirs.sentences
    assert theirs.scores["mcd_db"] > ours.scores["mcd_db"]
    assert "not comparable" in theirs.notes[0]
    assert "mcd_db" not in theirs.difference_ci95
    with pytest.raises(HwttsError, match=r"alpha 0\.58.*Give the corpus itself"):
        evaluate(prepared.folder, ["other"])
