"""The options that the speaking commands share, and the voice that they load."""

import gc
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwtts.errors import HwttsError
from hwtts.output.formats import ENCODINGS, FORMATS
from hwtts.synthesis.voices.bundled import bundled_voices
from hwtts.tts_cli.text_input import load_lexicon

if TYPE_CHECKING:
    from hwtts.synthesis.speaker import Speaker


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


class Vocoder(StrEnum):
    FAST = "fast"
    PYWORLD = "pyworld"


def complete_voice(incomplete: str) -> list[str]:
    """With none to offer, the shell completes a path."""
    return [name for name in bundled_voices() if name.startswith(incomplete)]


VoiceOption = Annotated[
    str,
    typer.Option(
        "--voice",
        metavar="NAME|PATH",
        help="A name from `hwtts voices`, or a .voice file.",
        autocompletion=complete_voice,
    ),
]
RateOption = Annotated[float, typer.Option(metavar="FACTOR", help="Pace, from 0.5 to 4. The pitch stays.")]
PitchOption = Annotated[float, typer.Option(metavar="SEMITONES", help="Pitch shift, from -12 to 12.")]
VolumeOption = Annotated[
    float, typer.Option(metavar="FACTOR", help="Amplitude, from 0 to 4. It never clips.")
]
SentencePauseOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Silence between sentences.  [default: 0.4 / rate]")
]
ParagraphPauseOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Silence between paragraphs.  [default: 0.8 / rate]")
]
FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="NAME", help=f"One of {', '.join(FORMATS)}.", autocompletion=lambda: FORMATS
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="pcm16, or mulaw for telephony (8 kHz).", autocompletion=lambda: ENCODINGS
    ),
]
SampleRateOption = Annotated[
    int | None, typer.Option(metavar="HZ", help="From 8000 to 96000.  [default: the voice's]")
]
JobsOption = Annotated[
    int | None,
    typer.Option("-j", "--jobs", metavar="N", help="The most processes to use.  [default: all cores]"),
]
DeviceOption = Annotated[Device, typer.Option(help="Where the networks run.")]
VocoderOption = Annotated[Vocoder, typer.Option(help="pyworld is the slower reference library.")]

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def load_speaker(
    voice: str, lexicon: Path | None, device: Device = Device.CPU, vocoder: Vocoder = Vocoder.FAST
) -> "Speaker":
    """Also tunes the process for speaking, which a library may not do to its caller's."""
    # All that loads here stays to the end. Frozen, it is neither searched for garbage nor copied by a fork.
    gc.disable()
    try:
        from hwtts.synthesis.speaker import Speaker

        _keep_freed_memory()
        return Speaker(voice, load_lexicon(lexicon), device.value, vocoder.value)
    finally:
        gc.freeze()
        gc.enable()


def protect_inputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse to write over a file that the command reads, or to write two things to one file."""
    taken = {os.path.realpath(path) for path in inputs if path and os.access(path, os.F_OK)}
    for path in outputs:
        if path and os.path.realpath(path) in taken:
            raise HwttsError(
                f"{path}: this file is named twice, and would be overwritten. Choose another name."
            )
        if path:
            taken.add(os.path.realpath(path))


def _keep_freed_memory() -> None:
    """glibc would hand each sentence's arrays back to the system, and fault the next one's in again."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, 8 << 20)
            mallopt(_M_TRIM_THRESHOLD, 32 << 20)
