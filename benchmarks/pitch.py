"""How well pitch is tracked: on signals of known pitch, and against Praat on recordings.

    python benchmarks/pitch.py [CORPUS ...] [--clips 40] [--pictures FOLDER]

--pictures draws both trackers over the spectrograms of each corpus's clips where they differ most.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import parselmouth
from known_pitch import RATE, TALKERS, Talker, inner, phrase
from matplotlib.figure import Figure
from reporting import new_parser, print_table
from threadpoolctl import threadpool_limits

from hwtts.training.corpus.audio import load_recording
from hwtts.training.corpus.clips import Problem
from hwtts.training.corpus.reader import read_corpus
from hwtts.vocoder.features import Floats
from hwtts.vocoder.pitch import Flags, PitchRange, find_pitch_range, track_pitch
from hwtts.vocoder.warping import Doubles

N_PHRASES = 10
CLEAR_STRENGTH = 0.75
WIDE_FLOOR_HZ = 60
HEADER = ["Range, Hz", "Gross errors", "Left unvoiced", "Median error, cents", "Bias, cents"]


@dataclass(frozen=True, eq=False)
class Tracks:
    samples: Floats
    times: Doubles
    ours_hz: Doubles
    reference_hz: Doubles  # Zero unless clearly voiced.

    @property
    def ratios(self) -> Doubles:
        is_clear = self.reference_hz > 0
        return self.ours_hz[is_clear] / self.reference_hz[is_clear]


def is_gross(ratios: Doubles) -> Flags:
    return np.abs(ratios[ratios > 0] - 1) > 0.2


def scores(pitch_range: PitchRange, clips: Sequence[Tracks]) -> list[str]:
    ratios = np.concatenate([clip.ratios for clip in clips])
    cents = 1200 * np.log2(ratios[ratios > 0])
    return [
        "{:.0f} to {:.0f}".format(*pitch_range),
        f"{is_gross(ratios).mean():.2%}",
        f"{np.mean(ratios == 0):.2%}",
        f"{np.median(np.abs(cents)):.1f}",
        f"{np.median(cents):+.1f}",
    ]


def known_row(talker: Talker) -> list[str]:
    phrases = [phrase(talker, seed) for seed in range(100, 100 + N_PHRASES)]
    pitch_range = find_pitch_range([one.samples for one in phrases], RATE)
    clips, in_pauses = [], []
    for one in phrases:
        ours_hz = track_pitch(one.samples, RATE, one.times, pitch_range)
        clips.append(Tracks(one.samples, one.times, ours_hz, one.f0_hz * one.is_clear))
        in_pauses += list(ours_hz[inner(one.f0_hz == 0)] > 0)
    return [*scores(pitch_range, clips), f"{np.mean(in_pauses):.2%}"]


def frame_times(samples: Floats) -> Doubles:
    return np.arange(len(samples) * 100 // RATE + 1) / 100


def praat_hz(samples: Floats, floor_hz: float) -> Doubles:
    sound, times = parselmouth.Sound(samples.astype(np.float64), RATE), frame_times(samples)
    pitch = sound.to_pitch_ac(0.005, floor_hz, pitch_ceiling=600)
    hz, strength = pitch.selected_array["frequency"], pitch.selected_array["strength"]
    is_clear = np.interp(times, pitch.xs(), (hz > 0) & (strength > CLEAR_STRENGTH), 0, 0) == 1
    return np.interp(times, pitch.xs(), hz) * is_clear


def corpus_rows(corpora: Sequence[Path], n_clips: int, pictures: Path | None) -> Iterator[list[str]]:
    for path in corpora:
        clips = read_corpus(path).clips
        loaded = (load_recording(clip, RATE) for clip in clips[:: max(1, len(clips) // n_clips)][:n_clips])
        recordings = [one.samples for one in loaded if not isinstance(one, Problem)]
        pitch_range = find_pitch_range(recordings, RATE)
        start = time.process_time()
        ours = [track_pitch(samples, RATE, frame_times(samples), pitch_range) for samples in recordings]
        cpu_s = (time.process_time() - start) / (sum(map(len, recordings)) / RATE)

        # Praat's floor comes from its own first pass (De Looze and Hirst, 2008), and owes nothing to ours.
        wide = [praat_hz(samples, WIDE_FLOOR_HZ) for samples in recordings]
        floor_hz = 0.75 * np.percentile(np.concatenate([hz[hz > 0] for hz in wide]), 25)
        tracked = [
            Tracks(samples, frame_times(samples), ours_hz, praat_hz(samples, floor_hz))
            for samples, ours_hz in zip(recordings, ours, strict=True)
        ]
        wide_ratios = np.concatenate(
            [replace(one, reference_hz=hz).ratios for one, hz in zip(tracked, wide, strict=True)]
        )
        if pictures:
            pictures.mkdir(parents=True, exist_ok=True)
            tracked.sort(key=lambda clip: -is_gross(clip.ratios).sum())
            draw(tracked[:5], pictures / f"{path.name}.png")
        yield [
            path.name,
            *scores(pitch_range, tracked),
            f"{is_gross(wide_ratios).mean():.2%}",
            f"{1000 * cpu_s:.1f}",
        ]


def draw(clips: Sequence[Tracks], path: Path) -> None:
    figure = Figure((16, 2.5 * len(clips)), layout="constrained")
    for axes, clip in zip(figure.subplots(len(clips), squeeze=False)[:, 0], clips, strict=True):
        with np.errstate(divide="ignore"):
            power, *_, image = axes.specgram(
                clip.samples, NFFT=560, Fs=RATE, noverlap=480, pad_to=2048, cmap="gray_r"
            )
        image.set_clim(10 * np.log10(power.max()) + np.array([-55, 0]))
        for hz, style, label in ((clip.reference_hz, "co", "Praat"), (clip.ours_hz, "r.", "hwtts")):
            axes.plot(clip.times[hz > 0], hz[hz > 0], style, markersize=4, label=label)
        axes.set(ylim=(0, 1000), ylabel="Hz")
    figure.axes[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, metavar="CORPUS")
    parser.add_argument("--clips", type=int, default=40)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    print_table(
        "Known pitch",
        f"{N_PHRASES} phrases each, but for creak and 20 ms at the edges. A gross error is over 20%.",
        ["Voice", *HEADER, "Pauses and hiss voiced"],
        ([name, *known_row(talker)] for name, talker in TALKERS.items()),
    )
    if arguments.corpora:
        print_table(
            "Against Praat",
            f"{arguments.clips} clips each, on frames where Praat's strength is over {CLEAR_STRENGTH}.",
            ["Corpus", *HEADER, f"Gross, with Praat down to {WIDE_FLOOR_HZ} Hz", "CPU ms for a second"],
            corpus_rows(arguments.corpora, arguments.clips, arguments.pictures),
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
