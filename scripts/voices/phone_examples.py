"""Sentences with a row of inputs and a row of targets for each phone."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hwtts.training.fitting.examples import batches_by_length
from hwtts.vocoder.features import Floats

_PAD_TO = 8


class PhoneExamples:
    def __init__(self, sentences: Sequence[tuple[Floats, Floats]]) -> None:
        self._sentences = [[torch.from_numpy(array).half() for array in pair] for pair in sentences]

    def __len__(self) -> int:
        return len(self._sentences)

    def batches(self, size: int, rng: np.random.Generator | None = None) -> Iterator[list[int]]:
        return batches_by_length(np.array([len(inputs) for inputs, _ in self._sentences]), size, rng)

    def batch(self, rows: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs, the targets and the mask, padded with zeros."""
        inputs, targets = zip(*(self._sentences[row] for row in rows), strict=True)
        masks = [torch.ones(len(each), 1) for each in inputs]
        padded = (torch.nn.utils.rnn.pad_sequence(list(part), True) for part in (inputs, targets, masks))
        return tuple(functional.pad(part, (0, 0, 0, -part.shape[1] % _PAD_TO)).float() for part in padded)
