"""Telling a recording that starts or stops in the middle of a word.

Such a clip is loud up to its very edge, and the phones that are missing are forced on the frames there.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from hwtts.training.alignment.mismatch import Misfit
from hwtts.training.alignment.segments import Alignment
from hwtts.training.corpus.audio import Edge

_NEAR_S = 0.06  # Further from the speech, a loud edge is a click or a breath.
_QUIET_DB = -32.0
_DB_PER_DEFICIT = 2.0
# An edge must stand out from the corpus's own, since some editors trim every clip close. A word starts
# more sharply than it ends, so the limits are for (start, end).
_ABOVE_USUAL_DB, _LOWEST_LIMITS_DB, _HIGHEST_LIMITS_DB = 30.0, (-6.0, -12.0), (14.0, 6.0)


def cut_ends(
    edges: Sequence[tuple[Edge, Edge]], alignments: Sequence[Alignment], misfits: Sequence[Misfit]
) -> list[str]:
    """For each clip "start", "end", "start and end" or ""."""
    levels_db = np.array([(start.level_db, end.level_db) for start, end in edges])
    margins_s = np.array(list(map(_margins_s, edges, alignments)))
    scores = levels_db + _DB_PER_DEFICIT * np.array([(misfit.at_start, misfit.at_end) for misfit in misfits])
    usual = np.quantile(scores, 0.5, axis=0, method="lower")
    limits = np.clip(usual + _ABOVE_USUAL_DB, _LOWEST_LIMITS_DB, _HIGHEST_LIMITS_DB)
    is_cut = (margins_s < _NEAR_S) & (levels_db > _QUIET_DB) & (scores > limits)
    return [" and ".join(compress(("start", "end"), row)) for row in is_cut]


def _margins_s(edges: tuple[Edge, Edge], alignment: Alignment) -> tuple[float, float]:
    """The sound before the first word, and after the last."""
    start, end = edges
    first_pause_end_s, *_, last_word_end_s, _ = alignment.state_ends_s[:, -1]
    return first_pause_end_s - start.time_s, end.time_s - last_word_end_s
