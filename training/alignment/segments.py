"""From a path through the graph to words, phones and durations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.features.contexts import phone_sequence
from hwtts.frontend.phones import STATES_PER_PHONE
from hwtts.frontend.utterance import Word
from hwtts.training.alignment.cepstra import FRAME_PERIOD_S
from hwtts.training.alignment.graph import Graph, Indices


@dataclass(frozen=True, eq=False)
class Alignment:
    """The phones run: a pause, each word's with a pause after it if `word.pause`, a pause."""

    words: tuple[Word, ...]
    state_frames: NDArray[np.int32]  # (n_phones, 3). Zero only for a pause that is missing at an end.

    @classmethod
    def of(cls, graph: Graph, nodes: Indices) -> "Alignment":
        visited, frames = np.unique(nodes, return_counts=True)
        taken = [graph.branches[index] for index in np.flatnonzero(np.isin(graph.entries, visited))]
        words = tuple(
            branch.word._replace(
                phones=branch.phones, pause=index + 2 < len(taken) and not taken[index + 1].word
            )
            for index, branch in enumerate(taken)
            if branch.word
        )
        missing = (int(taken[0].word is not None), int(taken[-1].word is not None))
        return cls(words, np.pad(frames.reshape(-1, STATES_PER_PHONE), (missing, (0, 0))).astype(np.int32))

    @property
    def phones(self) -> tuple[str, ...]:
        return tuple(phone_sequence(self.words)[0])

    @property
    def state_ends_s(self) -> NDArray[np.float64]:
        """(n_phones, 3). A boundary lies midway between the centres of two frames."""
        return np.maximum(self.state_frames.cumsum() - 0.5, 0).reshape(-1, STATES_PER_PHONE) * FRAME_PERIOD_S
