"""Intonation, pauses, emphasis and joins, measured on the audio."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import soundfile

from hwtts import Voice
from hwtts.training.corpus.reader import read_corpus
from hwtts.vocoder.features import Floats
from hwtts.vocoder.world_libraries import pyworld

FRAME_S = 0.005
METHOD = (
    "Pitch is pyworld's (DIO and StoneMask), in semitones. Final movement is the median of the last 100 ms "
    "of voicing, less that of the 300 ms before. A pause is the longest stretch 35 dB under the peak frame. "
    "Spread is the standard deviation of pitch within a sentence, on the last sentences of the speaker's "
    "corpus. A step is the difference of two neighbouring samples, of 32,768, within 2 ms of a join."
)

# A question, and a statement that ends in the same words.
_PAIRS = (
    ("Is the kettle still warm?", "The kettle is still warm."),
    ("Did they paint the door yellow?", "They painted the door yellow."),
    ("Can you hear the music?", "You can hear the music."),
    ("Are we leaving on Monday?", "We are leaving on Monday."),
    ("Has the baker closed his shop?", "The baker has closed his shop."),
    ("Will she bring her camera?", "She will bring her camera."),
    ("Do you know my brother?", "You know my brother."),
    ("Was the water cold enough?", "The water was cold enough."),
    ("Should I wait in the hall?", "I should wait in the hall."),
    ("Have they found the missing cat?", "They have found the missing cat."),
)
_CLAUSES = (
    ("We waited by the river", "nobody came"),
    ("The road was long", "we were all weary"),
    ("Her room is warm", "mine is nearly frozen"),
    ("You may read now", "I will listen"),
)
_EMPHASES = (
    ("I wanted the", "green", "one in the window."),
    ("She will", "never", "agree to that."),
    ("They sailed on", "Monday", "before the storm."),
    ("Give it to", "Molly", "when you leave."),
    ("That was", "my", "idea all along."),
    ("The room is", "very", "quiet tonight."),
)
_QUIET_DB = 35
_FARTHEST_SEMITONES = 10  # From the median. Beyond it are the tracker's octave errors.
_N_RECORDINGS = 40


def loud_frames(samples: Floats, rate: int) -> np.ndarray:
    size = round(FRAME_S * rate)
    power = np.square(samples[: len(samples) // size * size]).reshape(-1, size).mean(axis=1)
    return power > power.max() * 10 ** (-_QUIET_DB / 10)


def _semitones(samples: Floats, rate: int) -> np.ndarray:
    """One for each frame; NaN where it is unvoiced."""
    audio = samples.astype(np.float64)
    rough_hz, times = pyworld.dio(audio, rate, f0_floor=60, f0_ceil=500, frame_period=1000 * FRAME_S)
    f0_hz = pyworld.stonemask(audio, rough_hz, times, rate)
    return 12 * np.log2(np.where(f0_hz > 0, f0_hz, np.nan))


def _voiced(samples: Floats, rate: int) -> np.ndarray:
    pitch = _semitones(samples, rate)
    return pitch[abs(pitch - np.nanmedian(pitch)) < _FARTHEST_SEMITONES]


def _final_movement(voice: Voice, text: str) -> float:
    pitch = _voiced(voice.speak(text).samples, voice.sample_rate)
    n_last = round(0.1 / FRAME_S)
    return np.median(pitch[-n_last:]) - np.median(pitch[-4 * n_last : -n_last])


def _pause_ms(voice: Voice, first: str, mark: str, second: str) -> float:
    speech = voice.speak(first + mark + (second[0].upper() + second[1:] if "." in mark else second) + ".")
    before, after = speech.words[len(first.split()) - 1 :][:2]
    loud = loud_frames(speech.samples, voice.sample_rate)[
        int(before.start / FRAME_S) : int(after.end / FRAME_S)
    ]
    return 1000 * FRAME_S * max((len(list(run)) for is_loud, run in groupby(loud) if not is_loud), default=0)


def _emphasis(voice: Voice, before: str, word: str, after: str) -> tuple[float, float]:
    """What the tag adds to the word: semitones, and a share of its length."""

    def pitch_and_length(markup: str) -> tuple[float, float]:
        speech = voice.speak(f"<speak>{before} {markup} {after}</speak>", ssml=True)
        timed = speech.words[len(before.split())]
        pitch = _semitones(speech.samples, voice.sample_rate)
        return np.nanmedian(
            pitch[int(timed.start / FRAME_S) : int(timed.end / FRAME_S)]
        ), timed.end - timed.start

    (plain, plain_s), (marked, marked_s) = map(pitch_and_length, (word, f"<emphasis>{word}</emphasis>"))
    return marked - plain, marked_s / plain_s - 1


def _spread(samples: Floats, rate: int) -> float:
    return _voiced(samples, rate).std()


def _spreads(voice: Voice, corpus: Path | None) -> str:
    if corpus is None:
        return "-"
    clips = read_corpus(corpus).clips[-_N_RECORDINGS:]
    recordings = (soundfile.read(clip.audio, always_2d=True) for clip in clips)
    own = np.mean([_spread(channels.mean(axis=1), rate) for channels, rate in recordings])
    ours = np.mean([_spread(voice.speak(clip.text).samples, voice.sample_rate) for clip in clips])
    return f"{ours:.2f} / {own:.2f} = {ours / own:.2f}"


def _steps(voice: Voice, sentences: Sequence[str]) -> str:
    """A join is where one sentence's sound ends, or where the next one's starts after the silence."""
    chunks = [chunk.pcm for chunk in voice.stream(" ".join(sentences))]
    steps = abs(np.diff(np.concatenate(chunks).astype(int)))
    reach, end, joins = voice.sample_rate // 500, 0, []
    for chunk, following in pairwise(chunks):
        end += len(chunk)
        joins += [end, end + np.flatnonzero(following)[0]]
    return f"{max(steps[join - reach : join + reach].max() for join in joins)} / {steps.max()}"


def measure_prosody(name: str, corpus: Path | None, sentences: Sequence[str]) -> dict[str, str]:
    voice = Voice.load(name)
    questions, statements = np.array([[_final_movement(voice, text) for text in pair] for pair in _PAIRS]).T
    rise, stretch = np.mean([_emphasis(voice, *parts) for parts in _EMPHASES], axis=0)
    marks = {"no punctuation": " and ", "a comma": ", and ", "a full stop": ". ", "a paragraph": ".\n\n"}
    pauses = {
        place: np.mean([_pause_ms(voice, first, mark, second) for first, second in _CLAUSES])
        for place, mark in marks.items()
    }
    return {
        "Yes/no questions that end rising": f"{sum(questions > 0)} of {len(_PAIRS)}",
        "Final movement of questions, median": f"{np.median(questions):+.1f}",
        "Statements that end falling": f"{sum(statements < 0)} of {len(_PAIRS)}",
        "Final movement of statements, median": f"{np.median(statements):+.1f}",
        **{f"Pause at {place}, ms": f"{mean_ms:.0f}" for place, mean_ms in pauses.items()},
        "Emphasis: pitch": f"{rise:+.1f}",
        "Emphasis: length, by the timestamps": f"{stretch:+.0%}",
        "Spread of pitch: voice / speaker": _spreads(voice, corpus),
        "Largest step: at joins / in speech": _steps(voice, sentences),
    }
