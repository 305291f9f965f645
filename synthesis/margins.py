"""Gives the silences at the two ends of a rendering the lengths that SSML's breaks ask for."""

import numpy as np
from numpy.typing import NDArray

from hwtts.vocoder.features import Floats

_FADE_S = 0.005


def with_margins(
    samples: Floats,
    sample_rate: int,
    edges_s: NDArray[np.float64],
    lead_s: float | None,
    tail_s: float | None,
) -> tuple[Floats, NDArray[np.float64]]:
    """The samples, cut or padded, and the edges of their phones, whose first and last are the silences."""
    start = 0 if lead_s is None else round((edges_s[1] - lead_s) * sample_rate)
    end = len(samples) if tail_s is None else round((edges_s[-2] + tail_s) * sample_rate)
    kept = samples[max(start, 0) : end].copy()
    fade = np.linspace(0, 1, min(round(_FADE_S * sample_rate), len(kept)), dtype=np.float32)
    if start > 0:
        kept[: len(fade)] *= fade
    if end < len(samples):
        kept[len(kept) - len(fade) :] *= fade[::-1]
    fitted = np.pad(kept, (max(-start, 0), max(end - len(samples), 0)))
    duration_s = len(fitted) / sample_rate
    inner_s = np.clip(edges_s[1:-1] - start / sample_rate, 0, duration_s)
    return fitted, np.concatenate([[0], inner_s, [duration_s]])
