"""A page that shows how training went: one HTML file, with its pictures and audio inside."""

import base64
import io
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hwtts.files import write_text
from hwtts.output.wav import wav_bytes
from hwtts.synthesis.engine.renderer import Renderer
from hwtts.synthesis.voices.file import VoiceFile
from hwtts.training.fitting.scores import SCORE_LABELS
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import Split
from hwtts.vocoder.features import AcousticFeatures, AudioSettings, Floats
from hwtts.vocoder.limiter import limit_peaks
from hwtts.vocoder.synthesis import Vocoder
from hwtts.vocoder.warping import cepstrum_to_log_response

_N_SAMPLES = 3
_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em}img{max-width:100%}"
    "th{text-align:left;font-weight:normal;padding-right:2em}audio{vertical-align:middle;margin-right:1em}"
)


def write_report(path: Path, voice: VoiceFile, corpus: PreparedCorpus, split: Split) -> None:
    provenance, renderer = voice.provenance, Renderer(voice)
    title = escape(f"Training report: {voice.path.name}")
    facts = {
        "Corpus": corpus.name,
        "Sentences (training, validation, test)": ", ".join(str(len(part)) for part in split),
        "Minutes trained on": provenance["train_minutes"],
        "Command": provenance["command"],
    }
    scores = {SCORE_LABELS[name]: f"{value:.3f}" for name, value in provenance["scores"].items()}
    part, shown = next((name, indices) for name, indices in reversed(split._asdict().items()) if indices)
    page = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>',
        f"<h1>{title}</h1>{_table(facts)}",
        f"<h2>Scores on the test sentences</h2>{_table(scores) if scores else '<p>None were held out.'}",
        f"<h2>Loss</h2>{_image(_loss_figure(provenance), 'Loss by epoch')}",
        f"<h2>Sentences from the {part} set</h2>",
        *(_sample(renderer, corpus, index) for index in shown[:_N_SAMPLES]),
        "<h2>Corpus check</h2><ul>",
        *(f"<li>{escape(line)}" for line in corpus.findings),
        "</ul></html>",
    ]
    write_text(path, "\n".join(page) + "\n")


def _sample(renderer: Renderer, corpus: PreparedCorpus, index: int) -> str:
    utterance, natural, settings = corpus.utterances[index], corpus.features(index), corpus.settings
    predicted = renderer.networks.acoustics(
        renderer.networks.phone_features(utterance.words), utterance.state_frames
    )
    figure = _comparison_figure(natural, predicted, settings)
    return (
        f"<h3>{escape(utterance.text)}</h3>"
        f"<p>Voice {_audio(renderer.render(utterance.words).samples, settings)}"
        f"Recording, vocoded {_audio(Vocoder(settings).render(natural), settings)}"
        f"<p>{_image(figure, 'Natural and predicted spectra and pitch')}"
    )


def _loss_figure(provenance: Mapping[str, Any]) -> Figure:
    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, (name, losses) in zip(figure.subplots(1, 2), provenance["losses"].items(), strict=True):
        axes.plot(range(1, len(losses) + 1), losses, marker=".", label=["training", "validation"])
        axes.axvline(provenance["best_epoch"][name], color="grey", linestyle=":", label="kept")
        axes.set(title=f"{name} network", xlabel="epoch", ylabel="loss")
        axes.locator_params(axis="x", integer=True)
        axes.legend()
    return figure


def _comparison_figure(
    natural: AcousticFeatures, predicted: AcousticFeatures, settings: AudioSettings
) -> Figure:
    figure = Figure(figsize=(10, 5.5), layout="constrained")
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
    pitch_axes.legend(ncols=2)
    return figure


def _table(rows: Mapping[str, object]) -> str:
    cells = (f"<tr><th>{escape(name)}<td>{escape(str(value))}" for name, value in rows.items())
    return f"<table>{''.join(cells)}</table>"


def _image(figure: Figure, description: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=90)
    return (
        f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
    )


def _audio(samples: Floats, settings: AudioSettings) -> str:
    wav = wav_bytes(limit_peaks(samples, settings.sample_rate), settings.sample_rate)
    return f'<audio controls src="data:audio/wav;base64,{base64.b64encode(wav).decode()}"></audio>'
