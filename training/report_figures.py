"""The training report's pictures. Each is narrow enough to be read on a phone."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hwtts.vocoder.features import AcousticFeatures, AudioSettings
from hwtts.vocoder.warping import cepstrum_to_log_response

_WIDTH_INCHES = 4.2


def loss_figure(stage: str, losses: Sequence[Sequence[float]], best_epoch: int | None) -> Figure:
    """`losses` has each epoch's training and validation loss."""
    figure = Figure(figsize=(_WIDTH_INCHES, 2.8), layout="constrained")
    axes = figure.subplots()
    for label, curve in zip(("training", "validation"), zip(*losses, strict=True), strict=False):
        axes.plot(range(1, len(curve) + 1), curve, marker=".", label=label)
    if best_epoch:
        axes.axvline(best_epoch, color="grey", linestyle=":", label="kept")
    axes.set(title=f"{stage} network", xlabel="epoch", ylabel="loss")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend()
    return figure


def comparison_figure(
    natural: AcousticFeatures, predicted: AcousticFeatures, settings: AudioSettings
) -> Figure:
    figure = Figure(figsize=(_WIDTH_INCHES, 4.6), layout="constrained")
    *spectrum_axes, pitch_axes = figure.subplots(3, sharex=True)
    to_db = cepstrum_to_log_response(512, settings.alpha).real * 20 / np.log(10)
    top_db = (natural.mgc @ to_db).max()
    times = np.arange(len(natural)) * settings.frame_period_s
    for axes, name, features in zip(
        spectrum_axes, ("natural", "predicted"), (natural, predicted), strict=True
    ):
        extent = (0, times[-1], 0, settings.sample_rate / 2000)
        axes.imshow(
            (features.mgc @ to_db).T,
            origin="lower",
            aspect="auto",
            extent=extent,
            vmin=top_db - 80,
            vmax=top_db,
        )
        axes.set(ylabel=f"{name} (kHz)")
        pitch_axes.plot(times, np.where(features.is_voiced, features.f0_hz, np.nan), label=name)
    pitch_axes.set(xlabel="seconds", ylabel="pitch (Hz)")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
