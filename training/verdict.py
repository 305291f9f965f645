"""What a trained voice's measurements come to, in plain words, and what its maker can do about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from hwtts.errors import option_name
from hwtts.frontend.phones import PAUSE
from hwtts.training.fitting.scores import scores, sentence_sums
from hwtts.training.preparation.findings import Faults
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import Split
from hwtts.vocoder.features import AcousticFeatures

_AVERAGED_SENTENCES = 100
_FEW_SENTENCES = 10
_GOOD_MINUTES = 8  # What is left to train on of ten minutes.
_FEW_EPOCHS = 3
_STILL_FALLING = 0.98  # The last validation loss against the one before.
_HAS_RISEN = 1.05  # The last against the lowest.

_RECORD_MORE = "Record more: ten minutes give a clear voice, and an hour a better one."


class Grade(StrEnum):
    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"


class Aspect(NamedTuple):
    name: str
    measure: str
    value: float
    fair_from: float
    good_from: float

    @property
    def grade(self) -> Grade:
        if self.value >= self.good_from:
            return Grade.GOOD
        return Grade.FAIR if self.value >= self.fair_from else Grade.POOR


class Concern(NamedTuple):
    warning: str
    remedy: str


@dataclass(frozen=True)
class Verdict:
    headline: str
    basis: str
    aspects: list[Aspect]
    concerns: list[Concern]

    @property
    def next_steps(self) -> list[str]:
        return list(dict.fromkeys(concern.remedy for concern in self.concerns))


def judge(
    provenance: Mapping[str, Any],
    baseline: Mapping[str, float],
    seen_warnings: Sequence[str],
    faults: Faults,
) -> Verdict:
    """`baseline` is from `baseline_scores`, and `faults` are those of the corpus check."""
    n_test = len(provenance["sentences"]["test"])
    aspects = list(_aspects(provenance["scores"], baseline))
    concerns = [*_of_training(provenance), *_of_corpus(faults), *_of_aspects(aspects)]
    if 0 < n_test < _FEW_SENTENCES:
        concerns.append(Concern("So few test sentences give only rough scores.", _RECORD_MORE))
    concerns += [
        Concern(
            f"About the test set: {warning} The scores may be better than on new text.",
            "For a fair test, record sentences of your own, and score them with hwtts eval.",
        )
        for warning in seen_warnings
    ]
    if not aspects:
        basis = "No scores could be taken on held-out sentences, so judge it by ear."
        return Verdict("This voice was not scored.", basis, aspects, concerns)
    sentences = "1 sentence that was" if n_test == 1 else f"{n_test} sentences that were"
    basis = (
        f"This rests on how closely the voice predicts the recordings of {sentences} kept out of this "
        "training. No one listened, and nothing here measures how natural or clear it sounds."
    )
    return Verdict(_headline(aspects), basis, aspects, concerns)


def baseline_scores(corpus: PreparedCorpus, split: Split) -> dict[str, float]:
    """The errors, on the test sentences, of always guessing the speaker's average frame and phone length.

    Errors vary with the speaker and the sample rate. Against these, they can be read for any corpus.
    """
    if not split.test:
        return {}
    statics, voicing, phone_frames = [], [], []
    for index in split.train[:_AVERAGED_SENTENCES]:
        utterance, features = corpus.utterances[index], corpus.features(index)
        is_phone, n_frames = np.array(utterance.phones) != PAUSE, utterance.state_frames.sum(axis=1)
        is_speech = np.repeat(is_phone, n_frames)
        statics.append(features.statics[is_speech])
        voicing.append(features.is_voiced[is_speech])
        phone_frames.append(n_frames[is_phone])
    mean_statics, mean_voicing, mean_frames = (
        np.concatenate(parts).mean(axis=0) for parts in (statics, voicing, phone_frames)
    )
    rows = []
    for index in split.test:
        utterance, natural = corpus.utterances[index], corpus.features(index)
        guess = AcousticFeatures.from_statics(
            np.tile(mean_statics, (len(natural), 1)), np.full(len(natural), mean_voicing)
        )
        phone_s = np.full(len(utterance.phones), mean_frames * corpus.settings.frame_period_s)
        rows.append(sentence_sums(utterance, natural, guess, phone_s, corpus.settings.frame_period_ms))
    # A constant follows nothing, and its correlation as computed is rounding noise.
    errors = scores(np.array(rows)) | {"f0_corr": 0.0, "duration_corr": 0.0}
    return {name: value for name, value in errors.items() if np.isfinite(value)}


def _aspects(measured: Mapping[str, float], baseline: Mapping[str, float]) -> Iterator[Aspect]:
    """The limits are rules of thumb.

    A voice that was trained on an hour has about half the baseline's MCD for its own speaker, and over four
    fifths of it for another.
    """
    if "mcd_db" in measured and baseline.get("mcd_db"):
        removed = 1 - measured["mcd_db"] / baseline["mcd_db"]
        yield Aspect(
            "sound", "How much less error the spectrum has than an average guess", round(removed, 2), 0.2, 0.4
        )
    if "f0_corr" in measured:
        yield Aspect("pitch", "Correlation with the speaker's", round(measured["f0_corr"], 2), 0.3, 0.6)
    if "duration_corr" in measured:
        yield Aspect(
            "timing", "Correlation with the speaker's", round(measured["duration_corr"], 2), 0.5, 0.7
        )


def _headline(aspects: Sequence[Aspect]) -> str:
    good = {aspect.name for aspect in aspects if aspect.grade is Grade.GOOD}
    if good == {"sound", "pitch", "timing"}:
        return "This voice follows its speaker closely."
    if any(aspect.name == "sound" and aspect.grade is Grade.POOR for aspect in aspects):
        return "This voice has not learned its speaker."
    return "This voice has learned its speaker in part."


def _of_training(provenance: Mapping[str, Any]) -> Iterator[Concern]:
    if (minutes := provenance["train_minutes"]) < _GOOD_MINUTES:
        yield Concern(f"It was trained on only {minutes:.1f} minutes of speech.", _RECORD_MORE)
    train_longer = (
        f"Train for longer: raise {option_name('epochs')}, or leave it out if you gave a low number."
    )
    losses = [validation for _, validation in provenance["losses"]["acoustic"]]
    if len(losses) < _FEW_EPOCHS:
        yield Concern(f"Training stopped after epoch {len(losses)}.", train_longer)
    elif losses[-1] == min(losses) and losses[-1] < _STILL_FALLING * losses[-2]:
        yield Concern("It was still improving when training stopped.", train_longer)
    elif losses[-1] > _HAS_RISEN * min(losses):
        best = provenance["best_epoch"]["acoustic"]
        yield Concern(f"It got worse on new sentences after epoch {best}, which was kept.", _RECORD_MORE)


def _of_corpus(faults: Faults) -> Iterator[Concern]:
    read_the_check = "Mend what the corpus check at the foot of this page names, and train again."
    if n_skipped := faults.n_skipped:
        yield Concern(f"Files or lines of the corpus that could not be used: {n_skipped}.", read_the_check)
    if faults.has_warnings:
        yield Concern("The corpus check has warnings about recordings that were used.", read_the_check)
    if faults.has_unheard_phones:
        yield Concern("Some sounds of English are not in the recordings.", _RECORD_MORE)


def _of_aspects(aspects: Sequence[Aspect]) -> Iterator[Concern]:
    remedies = {
        "sound": "Check that the recordings are of one person, with one microphone, in a quiet room.",
        "pitch": "Look at the natural pitch in the pictures below: jumps come from noise or a creaky voice.",
        "timing": "Check that the transcripts say exactly what was said, and read at an even pace.",
    }
    for aspect in aspects:
        if aspect.grade is Grade.POOR:
            yield Concern(f"The voice follows the speaker's {aspect.name} poorly.", remedies[aspect.name])
