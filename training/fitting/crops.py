"""Batches of one-second stretches of speech, each with its recording."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hwtts.training.fitting.examples import Examples, FrameBatch

CROP_S = 1.12
# Phones on each side that the spectral streams' convolutions can reach, or nearly.
_CONTEXT_PHONES = 8
_MOST_PASSES = 2  # Over a tiny corpus, in one epoch.


class CropBatch(NamedTuple):
    frames: FrameBatch
    samples: Tensor  # (batch, n_samples), zero past the end of a short sentence


class Crops(Examples):
    """The same examples, but a row is the frame where a crop starts, and an epoch takes a sample."""

    def __init__(self, sentences: Examples, most_crops: int) -> None:
        vars(self).update(vars(sentences))
        self._length = round(CROP_S / self.corpus.settings.frame_period_s)
        self._n_crops = min(most_crops, math.ceil(_MOST_PASSES * self.n_frames / self._length))

    def __len__(self) -> int:
        return self._n_crops

    def batches(self, size: int, rng: np.random.Generator | None = None) -> Iterator[list[int]]:
        """Around one frame from each of equal stretches of the corpus, and inside that frame's sentence."""
        places = (np.arange(len(self)) + (rng.random(len(self)) if rng else 0.5)) * self.n_frames / len(self)
        centres = (rng.permutation(places) if rng else places).astype(int)
        sentences = self._sentences_at(centres)
        latest = self._frame_edges[sentences + 1] - self._length
        starts = np.maximum(np.minimum(centres - self._length // 2, latest), self._frame_edges[sentences])
        for first in range(0, len(self), size):
            yield starts[first : first + size].tolist()

    def crop_batch(self, rows: list[int]) -> CropBatch:
        starts, settings = np.array(rows), self.corpus.settings
        sentences = self._sentences_at(starts)
        ends = np.minimum(starts + self._length, self._frame_edges[sentences + 1])
        phone_starts = np.maximum(self._frame_phones[starts] - _CONTEXT_PHONES, self._phone_edges[sentences])
        phone_ends = np.minimum(
            self._frame_phones[ends - 1] + 1 + _CONTEXT_PHONES, self._phone_edges[sentences + 1]
        )
        samples = np.zeros((len(rows), settings.n_samples(self._length)), np.float32)
        for row, sentence, start in zip(
            samples, sentences, starts - self._frame_edges[sentences], strict=True
        ):
            recorded = self.corpus.samples(self._indices[sentence], settings.n_samples(start), len(row))
            row[: len(recorded)] = recorded
        frames = self._stretches((phone_starts, phone_ends), (starts, ends), self._length)
        return CropBatch(frames, torch.from_numpy(samples).to(self.device))
