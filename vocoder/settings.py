"""The constants of the vocoder's synthesis, which each voice stores."""

import math
from dataclasses import dataclass
from typing import Annotated

from hwtts.records import Range
from hwtts.vocoder.features import AudioSettings

Share = Annotated[float, Range(0.01, 1)]


@dataclass(frozen=True)
class VocoderSettings:
    response_s: Annotated[float, Range(0.01, 0.1)] = 0.021
    lead_s: Annotated[float, Range(0.0005, 0.004)] = 0.002  # Pulses and noise ring before their time, too.
    taper_share: Share = 0.3  # Of a response, at its end.
    high_pass_hz: Annotated[float, Range(10, 200)] = 50.0
    unvoiced_hz: Annotated[float, Range(100, 1000)] = 200.0  # Bursts of noise a second.
    voicing_fade: tuple[Share, Share] = (0.35, 0.55)  # Pulses come in between these values of voicing.

    def __post_init__(self) -> None:
        if self.voicing_fade[0] >= self.voicing_fade[1]:
            raise ValueError

    def response_samples(self, audio: AudioSettings) -> int:
        """A size that suits the FFT."""
        return 128 * math.ceil(self.response_s * audio.sample_rate / 128)

    def longest_burst(self, audio: AudioSettings) -> int:
        return self.response_samples(audio) // 2
