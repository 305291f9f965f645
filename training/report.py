"""A page that shows how training went: one HTML file, with its pictures and audio inside."""

import base64
import io
import shlex
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from hwtts.files import write_text
from hwtts.output.wav import wav_bytes
from hwtts.synthesis.engine.renderer import Renderer
from hwtts.synthesis.voices.file import VoiceFile
from hwtts.training.bare_paths import bare_findings, without_folders
from hwtts.training.fitting.scores import SCORE_LABELS
from hwtts.training.preparation.findings import faults_in
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.training.preparation.split import Split
from hwtts.training.report_figures import comparison_figure, loss_figure
from hwtts.training.seen_sentences import seen_warnings
from hwtts.training.verdict import Verdict, baseline_scores, judge
from hwtts.vocoder.features import AudioSettings, Floats
from hwtts.vocoder.limiter import limit_peaks
from hwtts.vocoder.synthesis import Vocoder

_N_SAMPLES = 3
_MEANINGS = {
    "mcd_db": "The error in the spectrum, which makes each vowel and consonant. Lower is better.",
    "mgc_rmse": "The same error in the network's own units, with loudness counted. Lower is better.",
    "bap_db": "The error in how breathy or noisy each frequency band is. Lower is better.",
    "f0_rmse_hz": "The error in pitch. It is larger for high and lively voices. Lower is better.",
    "f0_corr": "Whether the pitch rises and falls where the speaker's does: 1 is always, 0 is by chance.",
    "vuv_error_percent": "How often a voiced sound, as in z, and a voiceless one, as in s, are mixed up. "
    "Lower is better.",
    "duration_rmse_ms": "The error in how long each speech sound lasts. Lower is better.",
    "duration_corr": "Whether sounds are long where the speaker's are: 1 is always, 0 is by chance.",
}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 1rem;
  color: #1b1f24; background: #fff; overflow-wrap: anywhere; }
h1 { margin: 0.25rem 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 1.75rem 0 0.5rem; font-size: 1.2rem; }
h3 { margin: 0; font-size: 1rem; }
p, ul, ol, table { max-width: 44rem; margin: 0.5rem 0; }
ul, ol { padding-left: 1.4rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.4rem 0.75rem 0.4rem 0; border-top: 1px solid #d0d7de; text-align: left; }
td { overflow-wrap: normal; }
td[colspan] { padding-top: 0; border: 0; }
code { display: block; margin: 0.25rem 0; padding: 0.25rem 0.5rem; background: #f0f2f4; }
small { display: block; color: #59636e; font-size: 0.875rem; font-weight: normal; }
img, audio { display: block; width: 100%; max-width: 26rem; }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: 1.5rem; }
.good { color: #116329; } .fair { color: #7d4e00; } .poor { color: #b3261e; }
"""


def write_report(path: Path, voice: VoiceFile, corpus: PreparedCorpus, split: Split) -> None:
    provenance, name = voice.provenance, voice.path.name
    findings, baseline = bare_findings(corpus.findings, corpus.name), baseline_scores(corpus, split)
    tested = [corpus.utterances[index] for index in split.test]
    verdict = judge(provenance, baseline, seen_warnings(voice, tested), faults_in(corpus.findings))
    title = escape(f"Training report: {name}")
    page = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><small>{title}</small>",
        _verdict_section(verdict, name),
        _samples_section(voice, corpus, split),
        _scores_section(provenance["scores"], baseline),
        _training_section(voice, corpus, split),
        f"<h2>Corpus check</h2><ul>{_items(findings)}</ul></html>",
    ]
    write_text(path, "\n".join(page) + "\n")


def _verdict_section(verdict: Verdict, voice_name: str) -> str:
    parts = [f"<h1>{verdict.headline}</h1><p>{verdict.basis}</p>"]
    if verdict.aspects:
        rows = (
            f"<tr><th>{aspect.name.capitalize()}<small>{escape(aspect.measure)}: {aspect.value:.2f}. "
            f"Fair from {aspect.fair_from}, good from {aspect.good_from}.</small>"
            f'<td class="{aspect.grade}"><b>{aspect.grade}</b>'
            for aspect in verdict.aspects
        )
        parts.append(f"<table>{''.join(rows)}</table><small>These limits are rules of thumb.</small>")
    warnings = [concern.warning for concern in verdict.concerns]
    parts.append(f"<h2>Warnings</h2><ul>{_items(warnings or ['None.'])}</ul>")
    speak = f'hwtts synth "This is my voice." --voice {shlex.quote(voice_name)}'
    listen = f"<li>Listen to the sentences below, and to one of your own:<code>{escape(speak)}</code>"
    parts.append(f"<h2>What to do next</h2><ol>{listen}{_items(verdict.next_steps)}</ol>")
    return "".join(parts)


def _samples_section(voice: VoiceFile, corpus: PreparedCorpus, split: Split) -> str:
    if split.test:
        shown, origin = split.test, "were kept out of this training"
    elif split.validation:
        shown, origin = split.validation, "chose the epoch to keep, but were not trained on"
    else:
        shown, origin = split.train, "were trained on, so new ones may sound worse"
    renderer = Renderer(voice)
    samples = "".join(_sample(renderer, corpus, index) for index in shown[:_N_SAMPLES])
    return (
        f"<h2>Listen</h2><p>These sentences {origin}. Each recording has been through the vocoder, so a "
        "fault that you hear in it comes from the recording or its analysis, and not from training.</p>"
        f'<div class="grid">{samples}</div>'
    )


def _sample(renderer: Renderer, corpus: PreparedCorpus, index: int) -> str:
    utterance, natural, settings = corpus.utterances[index], corpus.features(index), corpus.settings
    predicted = renderer.networks.acoustics(
        renderer.networks.phone_features(utterance.words), utterance.state_frames
    )
    figure = comparison_figure(natural, predicted, settings)
    return (
        f"<div><h3>{escape(utterance.text)}</h3>"
        f"{_audio('Voice', renderer.render(utterance.words).samples, settings)}"
        f"{_audio('Recording, vocoded', Vocoder(settings).render(natural), settings)}"
        f"{_image(figure, 'Natural and predicted spectra and pitch')}</div>"
    )


def _scores_section(measured: Mapping[str, float], baseline: Mapping[str, float]) -> str:
    if not measured:
        return ""
    guessed = {name: f"{value:.2f}" for name, value in baseline.items()}
    rows = (
        f"<tr><th>{label}<td><b>{measured[name]:.2f}</b><td>{guessed.get(name, '')}"
        f'<tr><td colspan="3"><small>{escape(_MEANINGS[name])}</small>'
        for name, label in SCORE_LABELS.items()
        if name in measured
    )
    return (
        "<h2>Scores on the test sentences</h2><p>The average guess is what a voice that had learned only the "
        "speaker's average sound, pitch and pace would score. No one says a sentence twice alike, so no "
        "voice comes near an error of 0.</p>"
        f"<table><tr><th>Score<td>This voice<td>Average guess{''.join(rows)}</table>"
    )


def _training_section(voice: VoiceFile, corpus: PreparedCorpus, split: Split) -> str:
    provenance = voice.provenance
    earlier = provenance["started_from"]
    start = f"a voice of the corpus {earlier.get('corpus')}" if earlier else "scratch"
    facts = [
        f"Corpus: {corpus.name}",
        f"Sentences: {len(split.train)} to train on ({provenance['train_minutes']:.1f} minutes), "
        f"{len(split.validation)} for validation, {len(split.test)} for the test",
        f"Started from: {start}",
        f"Command: {provenance['command']}",
    ]
    figures = (
        _image(loss_figure(stage, losses, provenance["best_epoch"].get(stage)), f"The {stage} loss by epoch")
        for stage, losses in provenance["losses"].items()
        if losses
    )
    return (
        f"<h2>Training</h2><ul>{_items(map(without_folders, facts))}</ul>"
        "<p>The loss is a network's error, and should fall and level out. Where the validation loss rises "
        "again, the network is learning its sentences by heart.</p>"
        f'<div class="grid">{"".join(figures)}</div>'
    )


def _items(lines: Iterable[str]) -> str:
    return "".join(f"<li>{escape(line)}" for line in lines)


def _image(figure: Figure, description: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<img alt="{escape(description)}" src="{source}">'


def _audio(label: str, samples: Floats, settings: AudioSettings) -> str:
    wav = wav_bytes(limit_peaks(samples, settings.sample_rate), settings.sample_rate)
    source = f"data:audio/wav;base64,{base64.b64encode(wav).decode()}"
    return f'<p>{label}<audio controls aria-label="{label}" src="{source}"></audio></p>'
