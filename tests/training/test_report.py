"""The training report, from one short run."""

import html
import re
import shutil
from copy import deepcopy

import numpy as np
import pytest

from hwtts.synthesis.voices.file import VoiceFile, read_voice
from hwtts.training.bare_paths import bare_findings
from hwtts.training.fitting.scores import SCORE_LABELS
from hwtts.training.preparation.findings import faults_in
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import split
from hwtts.training.report import write_report
from hwtts.training.verdict import baseline_scores, judge

TEXTS = [
    f"The {who} {what}."
    for who in ("old cook", "shy king", "big dog")
    for what in ("ran off", "sat down", "sang well")
]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def folder(hwtts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (corpus := folder / "Jo Smith" / "my takes").mkdir(parents=True)
    rows = "".join(f"s{n}|{text}\n" for n, text in enumerate(TEXTS))
    (corpus / "metadata.csv").write_text(rows)
    hwtts("batch", corpus / "metadata.csv", "-o", corpus / "wavs")
    (corpus / "metadata.csv").write_text(f"{rows}<b>gone|It has no audio.\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HWTTS_CACHE", str(folder / "cache"))
        hwtts("prepare", corpus, "-o", folder / "features")
        hwtts("train", folder / "features", "-o", folder / "me.voice", "--scratch", "--epochs", 1)
    return folder


@pytest.fixture(scope="module")
def corpus(folder):
    return PreparedCorpus.open(folder / "features")


def text_of(path):
    return html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "\n", path.read_text(), flags=re.DOTALL))


def test_it_opens_with_a_verdict_warnings_and_next_steps(folder):
    text = text_of(folder / "me.report.html")
    in_order = [
        "This voice has not learned its speaker.",
        "1 sentence that was kept out",
        "No one listened",
        "Warnings",
        "Training stopped after epoch 1.",
        "could not be used",
        "Some sounds of English",
        "What to do next",
        "Record more",
        "MCD (dB)",
    ]
    assert sorted(in_order, key=text.index) == in_order
    for label in set(SCORE_LABELS.values()) - {"F0 RMSE (Hz)", "F0 correlation"}:  # These need voicing.
        assert re.search(rf"{re.escape(label)}[\s\d.-]+\n[A-Z].+(Lower is better|by chance)\.", text)


def test_it_names_no_folder_and_keeps_names_as_text(folder):
    text = text_of(folder / "me.report.html")
    assert "Skipped metadata.csv:10" in text
    assert "<b>gone" in text
    assert folder.name not in text
    assert "Jo Smith" not in text


def test_it_draws_every_stage_and_tells_what_the_starting_voice_had_met(folder, corpus, monkeypatch):
    voice, parts = read_voice(folder / "me.voice"), split(corpus.utterances)
    provenance = deepcopy(voice.provenance)
    provenance["losses"] = {"acoustic": [[2, 2]], "second": [[1, 1]], "third": [[3, 3], [2, 2]]}
    provenance["started_from"] = {
        "started_from": None,
        "sentences": {"train": provenance["sentences"]["test"]},
    }
    monkeypatch.setattr(VoiceFile, "provenance", property(lambda _: provenance))
    write_report(path := folder / "other.html", voice, corpus, parts)
    assert re.findall(r'alt="The (\w+) loss', path.read_text()) == ["acoustic", "second", "third"]
    assert "started from a voice that was trained on the text of 1" in text_of(path).split("What to do")[0]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_it_fits_a_phone(folder):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 320, "height": 568}, is_mobile=True)
        page.goto((folder / "me.report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_average_guess_has_the_spread_of_the_phone_lengths_as_its_error(corpus):
    everything = tuple(range(len(corpus.utterances)))
    baseline = baseline_scores(corpus, split(corpus.utterances)._replace(train=everything, test=everything))
    lengths_ms = [
        corpus.settings.frame_period_ms * frames.sum()
        for utterance in corpus.utterances
        for phone, frames in zip(utterance.phones, utterance.state_frames, strict=True)
        if phone != "pau"
    ]
    assert baseline["duration_rmse_ms"] == pytest.approx(np.std(lengths_ms))


def verdict_of(scores, losses=(3, 2, 2), findings=()):
    provenance = {
        "scores": dict(zip(("mcd_db", "f0_corr", "duration_corr"), scores, strict=False)),
        "sentences": {"test": dict.fromkeys(range(12))},
        "train_minutes": 9,
        "losses": {"acoustic": [[1, loss] for loss in losses]},
        "best_epoch": {"acoustic": 2},
    }
    return judge(provenance, {"mcd_db": 10}, [], faults_in(findings))


@pytest.mark.parametrize(
    ("scores", "headline", "n_warnings"),
    [
        ((5, 0.7, 0.8), "follows its speaker closely", 0),
        ((7, 0.7, 0.8), "in part", 0),
        ((5, 0.1, 0.8), "in part", 1),
        ((9, 0.7, 0.8), "has not learned", 1),
        ((5,), "in part", 0),
        ((), "was not scored", 0),
    ],
)
def test_the_verdict_follows_the_scores(scores, headline, n_warnings):
    verdict = verdict_of(scores)
    assert headline in verdict.headline
    assert len(verdict.concerns) == n_warnings


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"losses": (3, 2, 1)}, "still improving"),
        ({"losses": (3, 2, 3)}, "worse on new sentences after epoch 2"),
        ({"findings": ["Warning: a.wav: it is clipped."]}, "corpus check has warnings"),
        ({"findings": ["Skipped a.wav: it is silent.", "Usable: 9 clips. Skipped: 1 clip."]}, "used: 1."),
        ({"findings": ["Phones never heard: ZH."]}, "not in the recordings"),
    ],
)
def test_each_concern_has_its_warning(changes, warning):
    (concern,) = verdict_of((5, 0.7, 0.8), **changes).concerns
    assert warning in concern.warning


@pytest.mark.parametrize("root", ["/home/J. Smith/a, b", r"C:\Users\Jo Smith\takes", "../../jo/takes"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Skipped {}/wavs/a.wav: it is silent.", "Skipped wavs/a.wav: it is silent."),
        ("  {}/list.csv:3: one", "  list.csv:3: one"),
        ("a.wav: its transcript ({}/a.txt:1) differs.", "a.wav: its transcript (a.txt:1) differs."),
        ("/mnt/Jo's disk/a b.wav: cannot find wavs/c.wav.", "a b.wav: cannot find wavs/c.wav."),
        ("The same as /mnt/jo/a.wav and /mnt/al/b.wav.", "The same as a.wav and b.wav."),
        (r"cannot find 'D:\Jo Smith\a.wav' or \\nas\jo\a.wav", "cannot find 'a.wav' or a.wav"),
        ("cannot find ~/jo/a.wav", "cannot find a.wav"),
        ("and/or, 1 / 2, https://example.org/a", "and/or, 1 / 2, https://example.org/a"),
    ],
)
def test_findings_lose_their_folders(root, line, expected):
    lines = [f"{root}: LJSpeech layout.", line.format(root)]
    assert bare_findings(lines, "takes") == ["takes: LJSpeech layout.", expected]
