"""From a user's audio file to mono speech at one rate and one level, with its ends trimmed."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hwtts.errors import option_name
from hwtts.training.corpus.activity import find_activity
from hwtts.training.corpus.cleaning import without_noise, without_rumble
from hwtts.training.corpus.clips import DEFAULT_MAX_SECONDS, Clip, Problem
from hwtts.training.corpus.decoding import AudioFault, open_audio, read_channels
from hwtts.vocoder.features import Floats
from hwtts.vocoder.resampling import resample

VOICE_RATES = (16000, 22050, 24000)
SPEECH_RMS = 0.1
MARGIN_S = 0.15
NOISY_DB = 35.0  # Noise closer than this to the speech is reduced.

_MAX_SILENCE_S = 120.0  # A file is not even decoded if it is this much over the length limit.
_NOISY_MARGIN_S = 0.25
_SHORTEST_WORD_S = 0.2
_CLIPPED_SHARE = 0.001
_DEEPEST_DB = 15.0
_SILENT_RMS = 1e-4
_EDGE_S = 0.02


@dataclass(frozen=True)
class AudioInfo:
    sample_rate: int
    channels: int
    seconds: float


class Edge(NamedTuple):
    """Where the file's sound starts or stops, not counting any zeros that an editor has added."""

    time_s: float  # From the first sample that is kept.
    level_db: float  # Just inside the edge, against the speech.


@dataclass(frozen=True, eq=False)
class Recording:
    samples: Floats  # (n,) at the rate asked for. Peaks may exceed 1.
    offset_s: float  # The time in the user's file of samples[0].
    source_seconds: float
    source_rate: int
    channels: int
    digest: str  # Of the decoded audio: the same for a copy in another lossless format.
    edges: tuple[Edge, Edge]
    warnings: tuple[Problem, ...]


def probe(clip: Clip) -> AudioInfo | Problem:
    """Read the header alone."""
    try:
        with open_audio(clip.audio) as sound:
            return AudioInfo(sound.samplerate, sound.channels, sound.frames / sound.samplerate)
    except AudioFault as fault:
        return Problem(str(clip.audio), *fault.args)


def choose_sample_rate(infos: Iterable[AudioInfo]) -> int:
    """The highest voice rate that nine tenths of the audio reach, since upsampling leaves a band empty."""
    infos = list(infos)
    total = sum(info.seconds for info in infos)
    for rate in reversed(VOICE_RATES):
        if sum(info.seconds for info in infos if info.sample_rate >= rate) >= 0.9 * total > 0:
            return rate
    return VOICE_RATES[0]


def load_recording(
    clip: Clip, sample_rate: int, *, max_seconds: float = DEFAULT_MAX_SECONDS
) -> Recording | Problem:
    try:
        return _load(clip, sample_rate, max_seconds)
    except AudioFault as fault:
        return Problem(str(clip.audio), *fault.args)


def _load(clip: Clip, sample_rate: int, max_seconds: float) -> Recording:
    with open_audio(clip.audio) as sound:
        source_rate, seconds = sound.samplerate, sound.frames / sound.samplerate
        if seconds > max_seconds + _MAX_SILENCE_S:
            raise _too_long(seconds, max_seconds)
        channels = read_channels(sound)
    warnings: list[tuple[str, str]] = []
    mono = _to_mono(channels, warnings)
    digest = hashlib.sha256(mono.data).hexdigest()

    samples = without_rumble(resample(mono - mono.mean(), source_rate, sample_rate), sample_rate)
    activity = find_activity(samples, sample_rate)
    if activity is None or activity.speech_power < _SILENT_RMS**2:
        if seconds < _SHORTEST_WORD_S:
            raise AudioFault(f"it is only {seconds:.2f} s long, too short for a word", "Record it again.")
        raise AudioFault(
            "it is silent, or holds only steady noise", "Check the microphone, and record it again."
        )
    # Noise hides the faintest consonants, so the margin grows with it.
    margin = round(np.interp(activity.snr_db, (15, NOISY_DB), (_NOISY_MARGIN_S, MARGIN_S)) * sample_rate)
    start = max(0, activity.start - margin)
    edges = _edges(mono, source_rate, start / sample_rate, activity.speech_power)
    samples = samples[start : activity.end + margin]
    if len(samples) > max_seconds * sample_rate:
        raise _too_long(len(samples) / sample_rate, max_seconds)

    first, last = (at * source_rate // sample_rate for at in (start, start + len(samples)))
    if (share := _clipped_share(channels[:, first:last])) > _CLIPPED_SHARE:
        warnings.append(
            (f"{share:.1%} of its samples are clipped", "Record it again with a lower input level.")
        )
    samples = samples * (SPEECH_RMS / activity.speech_power**0.5)
    if activity.noise_spectrum is not None and activity.snr_db < NOISY_DB:
        noise_spectrum = activity.noise_spectrum * (SPEECH_RMS**2 / activity.speech_power)
        samples = without_noise(samples, noise_spectrum, min(_DEEPEST_DB, 2 * (NOISY_DB - activity.snr_db)))
        reason = f"its background noise, {activity.snr_db:.0f} dB below the speech, was reduced"
        warnings.append((reason, "For a clearer voice, record closer to the microphone in a quieter room."))
    problems = tuple(Problem(str(clip.audio), *warning, skipped=False) for warning in warnings)
    return Recording(
        samples, start / sample_rate, seconds, source_rate, len(channels), digest, edges, problems
    )


def _edges(mono: Floats, rate: int, offset_s: float, speech_power: float) -> tuple[Edge, Edge]:
    is_sound, size = mono != 0, round(_EDGE_S * rate)
    first, last = int(is_sound.argmax()), len(mono) - int(is_sound[::-1].argmax())
    sound = mono[first:last]
    start_db, end_db = 10 * np.log10(
        np.array([sound[:size].var(), sound[-size:].var()]) / speech_power + 1e-9
    )
    return Edge(first / rate - offset_s, start_db), Edge(last / rate - offset_s, end_db)


def _too_long(seconds: float, max_seconds: float) -> AudioFault:
    return AudioFault(
        f"it is {seconds:.1f} s long, over the limit of {max_seconds:g} s",
        f"Split it into sentences, or raise {option_name('max_seconds')}.",
    )


def _to_mono(channels: Floats, warnings: list[tuple[str, str]]) -> Floats:
    """The mix, unless that loses much of the loudest channel."""
    if len(channels) == 1:
        return channels[0]
    mix, powers = channels.mean(axis=0), channels.var(axis=1)
    if mix.var() >= 0.6 * powers.max():
        return mix
    loudest = int(powers.argmax())
    fault = "a channel is silent or faint" if powers.min() < powers.max() / 3 else "its channels cancel"
    warnings.append((f"{fault}, so channel {loudest + 1} is used alone", "Record in mono."))
    return channels[loudest]


def _clipped_share(channels: Floats) -> float:
    """Samples in flat runs at the peak, wherever that is: a clipped take may have been turned down since."""
    top, bottom = channels.max(), channels.min()
    half = max(top, -bottom) / 2
    at_peak = (channels >= max(0.9999 * top, half)) | (channels <= min(0.9999 * bottom, -half))
    is_flat = (at_peak[:, 2:] & at_peak[:, 1:-1] & at_peak[:, :-2]).any()
    return float(np.count_nonzero(at_peak, axis=1).max() / at_peak.shape[1]) if is_flat else 0.0
