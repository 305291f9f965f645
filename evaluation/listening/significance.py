"""Confidence intervals and tests that allow for both the listeners and the texts being samples.

Answers from one listener, or to one text, are alike, so counting them as independent would claim too much.
Variances are clustered both ways (Cameron, Gelbach and Miller, 2011).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hwtts.evaluation.quality.ratings import Doubles

ALPHA = 0.05
_ROUNDING = 1e-20


@dataclass(frozen=True, eq=False)
class Scores:
    """One system's marks on one measure. Both are (n_listeners, n_texts), and 0 where nothing was heard."""

    points: Doubles
    out_of: Doubles
    step: float = 1.0  # The least by which two marks can differ: 1 where they count things right or wrong.

    @property
    def mean(self) -> float:
        return float(self.points.sum() / self.out_of.sum())

    @property
    def influence(self) -> Doubles:
        """Each answer's part in the error of the mean."""
        return (self.points - self.mean * self.out_of) / self.out_of.sum()


def interval(scores: Scores) -> tuple[float, float]:
    """Wilson's interval on the effective number of answers: it stays honest near 0 and 1."""
    mean, n = scores.mean, float(scores.out_of.sum())
    variance, freedom = _clustered_variance(scores.influence, scores.out_of > 0)
    if not freedom:
        return 0.0, 1.0
    if variance > _ROUNDING:
        n = min(mean * (1 - mean) / variance, n / scores.step)
    angles, shares = _t_distribution(freedom)
    weight = freedom * np.tan(np.interp(1 - ALPHA, shares, angles)) ** 2 / n  # t squared over n
    centre, half_width = mean + weight / 2, np.sqrt(weight * mean * (1 - mean) + weight**2 / 4)
    low, high = (centre - half_width) / (1 + weight), (centre + half_width) / (1 + weight)
    return max(0.0, float(low)), min(1.0, float(high))


def p_value(a: Scores, b: Scores) -> float:
    """Two-sided, for equal means. One step is discounted, since a few errors are far from normal."""
    variance, freedom = _clustered_variance(a.influence - b.influence, a.out_of + b.out_of > 0)
    # A lone answer shows nothing of how its system's answers vary.
    if not freedom or min(np.count_nonzero(a.out_of), np.count_nonzero(b.out_of)) < 2:
        return 1.0
    step = a.step / min(a.out_of.sum(), b.out_of.sum())
    t = max(0, abs(a.mean - b.mean) - step) / max(variance**0.5, step)
    return float(1 - np.interp(np.arctan(t / freedom**0.5), *_t_distribution(freedom)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for their number, in the order given."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _clustered_variance(influence: Doubles, is_heard: NDArray[np.bool_]) -> tuple[float, int]:
    """With its degrees of freedom. A lone listener is not a sample: only the texts vary then."""

    def variance(sums: Doubles) -> float:
        return float(sums @ sums) * len(sums) / (len(sums) - 1)

    clusterings = [influence.sum(axis)[is_heard.any(axis)] for axis in (0, 1)]
    clusterings = [sums for sums in clusterings if len(sums) > 1]
    if not clusterings:
        return 0.0, 0
    each = [variance(sums) for sums in clusterings]
    return max(*each, sum(each) - variance(influence[is_heard])), min(map(len, clusterings)) - 1


@cache
def _t_distribution(freedom: int) -> tuple[Doubles, Doubles]:
    """P(|T| < t) against arctan(t / sqrt(freedom)), whose density is a power of the cosine."""
    angles = np.linspace(0, np.pi / 2, 20_001)
    area = np.append(0, np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)))
    return angles, area / area[-1]
