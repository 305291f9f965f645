"""Teaching a voice the teacher's phrasing, timing and intonation, from far more text than it has audio of."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import translator
from phone_examples import PhoneExamples
from teacher_prosody import Reading
from torch import Tensor, nn
from torch.nn import functional

from hwtts.frontend.questions import asks_yes_or_no
from hwtts.models.acoustic import AcousticNetwork
from hwtts.models.config import NetworkConfig, StackConfig
from hwtts.models.duration import PhoneNetwork, PhrasingNetwork
from hwtts.models.mlpg import Mlpg, with_deltas
from hwtts.progress import say
from hwtts.synthesis.engine.networks import Networks
from hwtts.synthesis.engine.phrasing import last_phones
from hwtts.synthesis.voices.description import QuestionRise
from hwtts.synthesis.voices.file import VoiceFile, write_voice
from hwtts.training.fitting.calibration import calibrate
from hwtts.training.fitting.examples import Examples, Statistics
from hwtts.training.fitting.fit import Run, fit
from hwtts.training.fitting.hardware import Hardware
from hwtts.training.fitting.networks import TorchNetworks
from hwtts.training.fitting.objectives import DurationObjective, Objective, pitch_error, voicing_error
from hwtts.training.fitting.recipe import DEFAULT, Schedule
from hwtts.training.fitting.scores import held_out_scores
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import Split
from hwtts.vocoder.features import BAP_SIZE, MGC_SIZE, AcousticFeatures

_PHRASING = NetworkConfig({"all": StackConfig(64, blocks=6, dilated=True)}, DEFAULT.duration.block)
_SCHEDULES = {
    "translator": Schedule(20, 1.2e-2, 16, "muon", weight_decay=0.1),
    "phrasing": Schedule(5, 1.2e-2, 32, "muon", weight_decay=0.1),
    "duration": Schedule(10, 1.2e-2, 32, "muon", weight_decay=0.05),
    "pitch": Schedule(14, 1.2e-2, 24, "muon", weight_decay=0.05),
}
_HELD_OUT = 300
_CPU = Hardware(torch.device("cpu"))


class _TimedCorpus:
    """The teacher's readings in the shape of a prepared corpus. Their voicing is the voice's own guess."""

    def __init__(self, readings: Sequence[Reading], network: PhoneNetwork, voice: VoiceFile) -> None:
        self.settings, self._readings, self._networks = voice.description.audio, readings, Networks(voice)
        self._timed = [translator.translate(network, reading) for reading in readings]
        self.utterances = [timed.utterance for timed in self._timed]
        self._floor_hz = voice.provenance["pitch_range_hz"][0]

    def features(self, index: int) -> AcousticFeatures:
        utterance, times_s = self._timed[index]
        phone_features = self._networks.phone_features(utterance.words)
        guessed = self._networks.acoustics(phone_features, utterance.state_frames)
        f0_hz = self._readings[index].prosody.f0_hz
        # The teacher's curve runs on through consonants, and slopes to zero at a silence.
        is_steady = np.convolve(f0_hz < self._floor_hz, np.ones(3), "same") == 0
        known = np.flatnonzero(guessed.is_voiced & (translator.curve_at(is_steady, times_s) == 1))
        log_f0 = guessed.log_f0
        if len(known):
            log_f0 = np.interp(
                np.arange(len(times_s)), known, np.log(translator.curve_at(f0_hz, times_s[known]))
            )
        return replace(guessed, log_f0=log_f0, voicing=guessed.voicing.clip(0, 1))


class _PitchObjective(Objective):
    """The F0 stream alone, on its own rows of the projection."""

    def __init__(self, acoustic: AcousticNetwork) -> None:
        self._rows = slice(acoustic.widths[0], acoustic.widths[0] + acoustic.widths[1])
        phones, frames = acoustic.phone_projection, acoustic.frame_projection
        self._originals = [phones.weight, phones.bias, frames.weight]
        copies = nn.ParameterList(each[self._rows].detach().clone() for each in self._originals)
        super().__init__(nn.ModuleDict({"projection": copies, "stream": acoustic.streams["f0"]}))
        self._deviations = acoustic.deviations[:, MGC_SIZE : MGC_SIZE + 1]
        self._mlpg = Mlpg(1, acoustic.mlpg.reach)
        self._mlpg.set_deviations(self._deviations)

    def forward(self, examples: Examples, rows: list[int]) -> Tensor:
        inputs, statics, voicing = examples.frame_batch(rows)
        weight, bias, frame_weight = self.network["projection"]
        of_phones = functional.linear(inputs.phone_features, weight, bias)
        outputs = self.network["stream"](
            of_phones, functional.linear(inputs.frame_features, frame_weight), inputs
        )
        with torch.autocast("cpu", enabled=False):
            *means, guessed = outputs.float().split(1, dim=2)
            log_f0 = statics[..., MGC_SIZE:-BAP_SIZE]
            error = self._mlpg(*means) - log_f0
            slopes = with_deltas(error)[:, :, 1] * (self._deviations[0] / self._deviations[1])
            losses = (
                pitch_error(error, voicing)
                + pitch_error(slopes, voicing) / 4
                + voicing_error(guessed, voicing) / 4
            )
            return (losses * inputs.frame_mask[..., 0]).sum() / inputs.frame_mask.sum()

    @torch.no_grad()
    def put_back(self) -> None:
        for original, learned in zip(self._originals, self.network["projection"], strict=True):
            original[self._rows] = learned


class _PhrasingObjective(Objective):
    def forward(self, examples: PhoneExamples, rows: list[int]) -> Tensor:
        inputs, targets, mask = examples.batch(rows)
        has_pause, is_boundary = targets.split(1, dim=2)
        odds = self.network(inputs, mask)
        losses = functional.binary_cross_entropy_with_logits(odds, has_pause, is_boundary, reduction="sum")
        return losses / is_boundary.sum().clamp(min=1)


def learn_prosody(
    voice: VoiceFile,
    audio: tuple[PreparedCorpus, Split, Iterable[tuple[int, Reading]]],
    readings: Sequence[Reading],
    checkpoints: Path,
    output: Path,
) -> VoiceFile:
    """`audio` is the voice's corpus, its split, and the teacher's readings of some of its sentences."""
    corpus, split, aligned = audio
    torch.manual_seed(0)

    def train(name: str, objective: Objective, examples: Sequence) -> None:
        fit(name, objective, _SCHEDULES[name], Run(*examples, _CPU, 0, checkpoints))

    def both_parts(sentences: Sequence) -> list[PhoneExamples]:
        held_out = min(_HELD_OUT, len(sentences) // 10)
        return [PhoneExamples(sentences[held_out:]), PhoneExamples(sentences[:held_out])]

    pairs = (translator.example(r, corpus.utterances[i], corpus.features(i).mgc[:, 0]) for i, r in aligned)
    timing = translator.new_translator()
    train("translator", translator.TranslatorObjective(timing), both_parts(list(filter(None, pairs))))
    timed = _TimedCorpus(readings, timing, voice)
    hours = sum(each.n_frames for each in timed.utterances) * translator.FRAME_S / 3600
    say(f"Prosody from {hours:.1f} hours.")

    networks, description = TorchNetworks.load(voice), voice.description
    names = description.phone_features, description.frame_features
    statistics = Statistics(networks.acoustic.mean, networks.acoustic.deviations)
    parts = range(_HELD_OUT, len(readings)), range(_HELD_OUT)
    examples = [Examples(timed, part, names, statistics, _CPU.device) for part in parts]
    train("duration", DurationObjective(networks.duration), examples)
    train("pitch", pitch := _PitchObjective(networks.acoustic), examples)
    pitch.put_back()
    networks = replace(networks, phrasing=networks.phrasing or PhrasingNetwork(_PHRASING, len(names[0])))
    speaking = Networks(voice)
    pauses = [_pauses(speaking, *pair) for pair in zip(readings, timed.utterances, strict=True)]
    train("phrasing", _PhrasingObjective(networks.phrasing), both_parts(pauses))

    rising = _share_rising(timed)
    say(f"The teacher ends {rising:.0%} of yes/no questions rising.")
    learned = replace(description.delivery.pauses, after_mark_s=None)
    description = replace(
        description,
        shapes=replace(description.shapes, phrasing=networks.phrasing.config),
        delivery=replace(
            description.delivery, pauses=learned, question_rise=None if rising > 0.5 else QuestionRise()
        ),
    )
    members = voice.members() | networks.members()
    draft = write_voice(checkpoints / "draft.voice", description, members, {})
    provenance = voice.provenance | {
        "scores": held_out_scores(draft, corpus, split.test),
        "parameters": networks.count_parameters(),
        "prosody_hours": round(hours, 1),
    }
    description = replace(description, delivery=calibrate(draft, corpus, split.validation))
    finished = write_voice(output, description, members, provenance)
    shutil.rmtree(checkpoints)
    return finished


def _share_rising(timed: _TimedCorpus) -> float:
    """Of yes/no questions: those whose last 0.1 s of voice is higher than the 0.3 s before."""
    rises = []
    for index, utterance in enumerate(timed.utterances):
        if asks_yes_or_no(utterance.words):
            features = timed.features(index)
            if len(voiced := features.log_f0[features.is_voiced]) >= 40:
                rises.append(np.median(voiced[-10:]) > np.median(voiced[-40:-10]))
    return float(np.mean(rises))


def _pauses(
    networks: Networks, reading: Reading, spoken: translator.Utterance
) -> tuple[np.ndarray, np.ndarray]:
    features = networks.phone_features(reading.words)
    targets = np.zeros((len(features), 2))
    for phone, word in zip(last_phones(reading.words)[:-1], spoken.words, strict=False):
        targets[phone] = word.pause, 1
    return features.astype(np.float16), targets
