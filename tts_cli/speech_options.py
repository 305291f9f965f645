"""The options that the speaking commands share, and the voice that they load."""

import gc
import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hwtts.files import File, protect_inputs
from hwtts.output.formats import ENCODINGS, FORMATS
from hwtts.synthesis.options import RANGES, SpeechOptions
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
JobsOption = Annotated[
    int | None,
    typer.Option("-j", "--jobs", metavar="N", help="The most processes to use.  [default: all cores]"),
]
DeviceOption = Annotated[Device, typer.Option(help="Where the networks run.")]
VocoderOption = Annotated[Vocoder, typer.Option(help="pyworld is the slower reference library.")]

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def with_speech_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer each field of `SpeechOptions` as a flag, and give them to `command` as its `options`."""
    flags = [_flag(field) for field in fields(SpeechOptions)]

    @wraps(command)
    def with_flags(**given: Any) -> None:
        options = SpeechOptions(**{flag.name: given.pop(flag.name) for flag in flags})
        command(options=options, **given)

    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        parameters += flags if parameter.name == "options" else [parameter]
    # Typer reads both of these.
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def _flag(field: Field[Any]) -> inspect.Parameter:
    meaning, metavar = field.metadata["meaning"], None
    if limits := RANGES.get(field.name):
        meaning, metavar = f"{meaning} From {limits.low} to {limits.high}.", limits.unit.upper()
    if usual := field.metadata.get("usual"):
        meaning += f"  [default: {usual}]"
    flag = typer.Option(f"--{field.name.replace('_', '-')}", metavar=metavar, help=meaning)
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=field.default,
        annotation=Annotated[field.type, flag],
    )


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


def protect_sources(
    outputs: Iterable[File | None], file: Path | None, lexicon: Path | None, voice: str
) -> None:
    """No output may take the place of the text, the lexicon or the voice."""
    protect_inputs(outputs, [sys.stdin, file, lexicon, bundled_voices().get(voice.lower(), voice)])


def _keep_freed_memory() -> None:
    """glibc would hand each sentence's arrays back to the system, and fault the next one's in again."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, 8 << 20)
            mallopt(_M_TRIM_THRESHOLD, 32 << 20)
