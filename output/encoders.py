"""Writing samples in any of the formats, chunk by chunk, to a file or a pipe."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwtts.files import protect_other_kinds, replacing, writing
from hwtts.forks import forks_held
from hwtts.output.formats import AudioFormat
from hwtts.output.wav import Pcm, WavWriter

if TYPE_CHECKING:
    from hwtts.output.compressed import CompressedWriter

_OPENING_BYTES = 4096


class Destination(NamedTuple):
    audio_format: AudioFormat
    open: Callable[[int], AbstractContextManager[Callable[[Pcm], None]]]  # At a sample rate.


def to_file(target: Path | BinaryIO, audio_format: AudioFormat) -> Destination:
    return Destination(audio_format, partial(audio_output, target, audio_format))


class Encoder:
    """Writes nothing before the first samples, so an early error leaves a pipe empty."""

    def __init__(self, file: BinaryIO, audio_format: AudioFormat, sample_rate: int, *, rewinds: bool) -> None:
        self._file, self._format, self._sample_rate, self._rewinds = file, audio_format, sample_rate, rewinds
        self._writer: WavWriter | CompressedWriter | None = None

    def write(self, pcm: Pcm) -> None:
        data = (_mulaw_codes()[pcm] if self._format.mulaw else pcm).data
        if self._format.name == "pcm":
            self._file.write(data)
        else:
            self._writer = self._writer or self._open()
            self._writer.write(data)
        self._file.flush()

    def finish(self) -> None:
        if self._writer:
            self._writer.finish()
            self._file.flush()

    def _open(self) -> "WavWriter | CompressedWriter":
        if self._format.name == "wav":
            return WavWriter(self._file, self._sample_rate, rewinds=self._rewinds, mulaw=self._format.mulaw)
        with forks_held():  # soundfile takes a lock to open a file.
            from hwtts.output.compressed import CompressedWriter

            return CompressedWriter(self._file, self._format.name, self._sample_rate, rewinds=self._rewinds)


@contextmanager
def audio_output(
    target: Path | BinaryIO, audio_format: AudioFormat, sample_rate: int
) -> Iterator[Callable[[Pcm], None]]:
    """A function that takes samples. A path is replaced only if the block ends without an error."""
    if isinstance(target, Path):
        protect_other_kinds(target, audio_format.extension, "audio", _may_be_audio)
    with replacing(target) if isinstance(target, Path) else _borrowed(target) as file:
        encoder = Encoder(file, audio_format, sample_rate, rewinds=_rewinds(file))
        yield encoder.write
        encoder.finish()


def _may_be_audio(path: Path) -> bool:
    """Every format's header or opening silence has one of these bytes, and UTF-8 text has neither."""
    with path.open("rb") as file:
        start = file.read(_OPENING_BYTES)
    return b"\x00" in start or b"\xff" in start


@contextmanager
def _borrowed(file: BinaryIO) -> Iterator[BinaryIO]:
    with writing("the audio output"):
        yield file


def _rewinds(file: BinaryIO) -> bool:
    """A file that the shell opened with >> lets us seek, and still writes at its end."""
    if not file.seekable():
        return False
    if sys.platform == "win32":  # Where pipes claim to be seekable too.
        return file.readable()
    import fcntl

    try:
        return not fcntl.fcntl(file.fileno(), fcntl.F_GETFL) & os.O_APPEND
    except io.UnsupportedOperation:  # It is in memory.
        return True


@cache
@forks_held()
def _mulaw_codes() -> NDArray[np.uint8]:
    """G.711's byte for every 16-bit sample, with the negative ones at the end as an index finds them."""
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, np.arange(1 << 16, dtype=np.uint16).view(np.int16), 8000, "ULAW", format="RAW")
    return np.frombuffer(file.getvalue(), np.uint8)
