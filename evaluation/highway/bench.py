"""Training and scoring many networks on one corpus, without making a voice of each."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from hwtts.evaluation.highway.inputs import sentence_inputs
from hwtts.evaluation.highway.shuffled_frames import ShuffledFrames
from hwtts.frontend.features.frame_features import FRAME_FEATURES
from hwtts.frontend.features.phone_features import registry
from hwtts.models.acoustic import AcousticNetwork
from hwtts.models.duration import DurationNetwork
from hwtts.training.fitting.examples import Examples, measure
from hwtts.training.fitting.fit import Fitted, Run, fit
from hwtts.training.fitting.hardware import Hardware
from hwtts.training.fitting.objectives import AcousticObjective, DurationObjective
from hwtts.training.fitting.presets import tuned_rate
from hwtts.training.fitting.recipe import Recipe
from hwtts.training.fitting.scores import Sums, sentence_sums
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import Split
from hwtts.vocoder.features import AcousticFeatures

BATCH_FRAMES = 512


class Bench:
    """All three parts of the split must have sentences."""

    def __init__(self, corpus: PreparedCorpus, split: Split, hardware: Hardware) -> None:
        self.corpus, self.split, self._hardware = corpus, split, hardware
        self.names = tuple(registry()), FRAME_FEATURES
        self._statistics = measure(corpus, split.train)
        self._train, self._validation = (
            Examples(corpus, part, self.names, self._statistics, hardware.device) for part in split[:2]
        )

    def on_frames(self, recipe: Recipe, frame_share: float) -> Recipe:
        """A preset's recipe, with the batch size and learning rate for shuffled frames."""
        schedule = recipe.acoustic_schedule
        n_steps = math.ceil(schedule.epochs * frame_share * self._train.n_frames / BATCH_FRAMES)
        rate = tuned_rate(recipe.acoustic, schedule.optimiser, n_steps)
        return replace(
            recipe, acoustic_schedule=replace(schedule, batch_size=BATCH_FRAMES, learning_rate=rate)
        )

    def fit_acoustic(
        self, recipe: Recipe, seed: int, checkpoints: Path, frame_share: float | None = None
    ) -> tuple[AcousticNetwork, Fitted]:
        """A `frame_share` needs a recipe from `on_frames`, and a network that sees one frame at a time."""
        torch.manual_seed(seed)
        (n_phone_features, n_frame_features), period_s = (
            map(len, self.names),
            self.corpus.settings.frame_period_s,
        )
        network = AcousticNetwork(recipe.acoustic, n_phone_features, n_frame_features, period_s)
        network.set_statistics(*self._statistics)
        self._train.silence_unseen_inputs(network.phone_projection)
        schedule, train, validation = recipe.acoustic_schedule, self._train, self._validation
        if frame_share is not None:
            train, validation = ShuffledFrames(train, frame_share), ShuffledFrames(validation, frame_share)
        run = Run(train, validation, self._hardware, seed, checkpoints)
        return network, fit("acoustic", AcousticObjective(network, recipe.loss), schedule, run)

    def fit_duration(self, recipe: Recipe, seed: int, checkpoints: Path) -> DurationNetwork:
        torch.manual_seed(seed)
        network = DurationNetwork(recipe.duration, len(self.names[0]))
        self._train.silence_unseen_inputs(network.phone_projection)
        run = Run(self._train, self._validation, self._hardware, seed, checkpoints)
        fit("duration", DurationObjective(network), recipe.duration_schedule, run)
        return network

    @torch.no_grad()
    def sums(
        self, indices: Sequence[int], acoustic: AcousticNetwork, duration: DurationNetwork | None = None
    ) -> Sums:
        """As `corpus_sums`. Without a duration network, the two duration scores mean nothing."""
        corpus, device, rows = self.corpus, self._hardware.device, []
        acoustic.to(device)
        for index in indices:
            utterance = corpus.utterances[index]
            inputs = sentence_inputs(utterance, self.names, corpus.settings.frame_period_s, device)
            with self._hardware.mixed_precision():
                prediction = acoustic(inputs)
            statics = acoustic.mlpg(*prediction.means) * acoustic.deviations[0] + acoustic.mean
            predicted = AcousticFeatures.from_statics(
                statics[0].cpu().numpy(), prediction.voicing.flatten().cpu().numpy()
            )
            phone_s = np.zeros(len(utterance.phones))
            if duration is not None:
                phone_s = duration(inputs.phone_features.cpu())[0].exp().sum(dim=1).numpy()
            natural = corpus.features(index)
            rows.append(
                sentence_sums(utterance, natural, predicted, phone_s, corpus.settings.frame_period_ms)
            )
        acoustic.cpu()
        return np.array(rows)


def count_parameters(network: torch.nn.Module) -> int:
    return sum(map(torch.numel, network.parameters()))
