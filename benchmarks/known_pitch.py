"""Speech-like signals whose pitch is known: glottal pulses through formants, with fricatives and pauses."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from hwtts.vocoder.pitch import Flags
from hwtts.vocoder.warping import Doubles

RATE = 16000
_FORMANTS_HZ = [(300, 2300, 3000), (730, 1100, 2450), (330, 870, 2250), (530, 1850, 2500), (570, 840, 2400)]


@dataclass(frozen=True)
class Talker:
    median_hz: float
    swing_octaves: float = 0.25
    final_rise_octaves: float = 0.0
    creaks: bool = False  # At the end of every other word.
    noise_db: float = -55.0  # This and the next two are against the vowels' level.
    hum_db: float = -200.0
    rumble_db: float = -200.0
    mains_hz: float = 50.0
    telephone: bool = False


@dataclass(frozen=True, eq=False)
class Phrase:
    samples: Doubles
    times: Doubles
    f0_hz: Doubles  # Zero where unvoiced. In creak, the pitch that the voice would have had.
    is_creak: Flags

    @property
    def is_clear(self) -> Flags:
        return inner((self.f0_hz > 0) & ~self.is_creak)


TALKERS = {
    "55 Hz": Talker(55, 0.2),
    "110 Hz": Talker(110),
    "210 Hz": Talker(210),
    "350 Hz": Talker(350),
    "600 Hz": Talker(600, 0.2),
    "110 Hz, expressive": Talker(110, 0.55, 1.3),
    "220 Hz, expressive": Talker(220, 0.55, 1.3),
    "110 Hz, creaky": Talker(110, creaks=True),
    "210 Hz, creaky": Talker(210, creaks=True),
    "110 Hz, noise 5 dB down": Talker(110, noise_db=-5),
    "210 Hz, noise 5 dB down": Talker(210, noise_db=-5),
    "100 Hz, 50 Hz hum 10 dB down": Talker(100, hum_db=-10),
    "120 Hz, 60 Hz hum 10 dB down": Talker(120, hum_db=-10, mains_hz=60),
    "210 Hz, 60 Hz hum 10 dB down": Talker(210, hum_db=-10, mains_hz=60),
    "60 Hz, 50 Hz hum 20 dB down": Talker(60, 0.2, hum_db=-20),
    "110 Hz, rumble as loud": Talker(110, rumble_db=0),
    "210 Hz, rumble as loud": Talker(210, rumble_db=0),
    "110 Hz, telephone": Talker(110, telephone=True),
}


def phrase(talker: Talker, seed: int) -> Phrase:
    """Five words, each a hiss, a vowel and a gap."""
    rng = np.random.default_rng(seed)
    times = np.arange(3 * RATE) / RATE
    waves = [np.sin(2 * np.pi * (rng.uniform(*hz) * times + rng.random())) for hz in ((0.5, 1), (2, 3))]
    octaves = talker.swing_octaves * (0.7 * waves[0] + 0.3 * waves[1])
    rise = np.clip((times - 2.35) / 0.25, 0, 1)
    if talker.final_rise_octaves:
        octaves += rise * (talker.final_rise_octaves - octaves)
    f0_hz = talker.median_hz * 2**octaves
    samples, is_voiced, is_creak = np.zeros(len(times)), np.zeros(len(times)), np.zeros(len(times))
    for word in range(5):
        start = int((0.3 + 0.5 * word) * RATE)
        span, n_hiss = slice(start, start + int(0.34 * RATE)), int(0.08 * RATE)
        samples[start - n_hiss : start] = 0.3 * _filter(rng.normal(size=n_hiss), 2000, "high")
        is_voiced[span] = 1
        is_creak[span.stop - int(0.12 * RATE) : span.stop] = talker.creaks and word % 2 == 0
        samples[span] = _vowel(f0_hz[span], is_creak[span], rng) * rng.uniform(0.5, 1.4)
    if talker.telephone:
        samples = _filter(samples, [300, 3400], "band")
    mains = 2 * np.pi * (talker.mains_hz + rng.uniform(-0.1, 0.1)) * times
    for level_db, sound in (
        (talker.noise_db, rng.normal(size=len(times))),
        (talker.hum_db, sum(np.sin(k * mains + rng.uniform(0, 7)) / k for k in range(1, 12))),
        (talker.rumble_db, _filter(rng.normal(size=len(times)), 35, "low")),
    ):
        samples = samples + 10 ** (level_db / 20) * sound / np.std(sound)
    frames = slice(None, None, RATE // 100)
    return Phrase(0.05 * samples, times[frames].copy(), (f0_hz * is_voiced)[frames], is_creak[frames] > 0)


def inner(frames: Flags) -> Flags:
    """Without the 20 ms at each edge."""
    return ndimage.binary_erosion(frames, iterations=2)


def _vowel(f0_hz: Doubles, is_creak: Doubles, rng: np.random.Generator) -> Doubles:
    cycles = np.cumsum(f0_hz) / RATE
    numbers = np.arange(1, int(3800 / f0_hz.max()) + 1)
    source = np.cos(2 * np.pi * cycles[:, None] * numbers).sum(axis=1) * f0_hz / RATE * 2 * (1 - is_creak)
    at = np.argmax(is_creak)
    while is_creak.any() and at < len(source):  # Uneven pulses, two to three periods apart.
        source[at] += rng.uniform(0.4, 0.9)
        at += int(rng.uniform(1.8, 3) * RATE / f0_hz[at])
    samples = signal.lfilter([1, -1], np.poly([0.97, 0.9]), source + rng.normal(0, 0.003, len(source)))
    for formant_hz in _FORMANTS_HZ[rng.integers(len(_FORMANTS_HZ))]:
        pole = np.exp((2j * formant_hz - 90) * np.pi / RATE)
        samples = signal.lfilter([1], np.poly([pole, pole.conjugate()]), samples)
    return samples / samples.std() * signal.windows.tukey(len(samples), 0.06)


def _filter(samples: Doubles, hz: float | list[float], kind: str) -> Doubles:
    return signal.sosfiltfilt(signal.butter(2, hz, kind, fs=RATE, output="sos"), samples)
