"""FLAC, Ogg Vorbis, Opus and MP3, through libsndfile."""

import io
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, TypeVar, cast

import soundfile

T = TypeVar("T")

_BLOCK_BYTES = 1 << 18  # One long Vorbis write overflows the stack.
_HELD_IN_MEMORY_BYTES = 1 << 20


class CompressedWriter:
    def __init__(self, file: BinaryIO, name: str, sample_rate: int, *, rewinds: bool) -> None:
        self._destination, self._output = file, _Recorder()
        # libsndfile cannot read FLAC whose header lacks the length, so a stream gets it only when whole.
        is_held = name == "flac" and not rewinds
        self._file = cast(BinaryIO, SpooledTemporaryFile(_HELD_IN_MEMORY_BYTES)) if is_held else file  # noqa: SIM115
        self._start = self._file.tell() if rewinds or is_held else None
        self._n_bytes = 0
        settings = _settings(name, sample_rate)
        self._encoder = _shielded(lambda: soundfile.SoundFile(self._output, "w", sample_rate, 1, **settings))

    def write(self, data: bytes | memoryview) -> None:
        """16-bit samples."""
        raw = memoryview(data).cast("B")
        for start in range(0, len(raw), _BLOCK_BYTES):
            _shielded(partial(self._encoder.buffer_write, raw[start : start + _BLOCK_BYTES], "int16"))
            self._pass_on()

    def finish(self) -> None:
        _shielded(self._encoder.close)
        self._pass_on()
        if self._file is not self._destination:
            with self._file as held:
                held.seek(0)
                shutil.copyfileobj(held, self._destination)

    def _pass_on(self) -> None:
        """An encoder goes back only to put the length into its header, which a stream does without."""
        for position, data in self._output.writes:
            if position >= self._n_bytes:
                self._n_bytes += self._file.write(data)
            elif self._start is not None:
                self._file.seek(self._start + position)
                self._file.write(data)
                self._file.seek(self._start + self._n_bytes)
        self._output.writes.clear()


def _shielded(call: Callable[[], T]) -> T:
    """Call libsndfile away from the main thread: Ctrl-C inside one of its callbacks would be lost."""
    if threading.current_thread() is not threading.main_thread():
        return call()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(call).result()


class _Recorder:
    """Stands in for the file, since libsndfile would swallow a closed pipe or a full disk."""

    def __init__(self) -> None:
        self.writes: list[tuple[int, bytes]] = []
        self._position = self._size = 0

    def write(self, data: bytes) -> int:
        self.writes.append((self._position, bytes(data)))
        self._position += len(data)
        self._size = max(self._size, self._position)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def tell(self) -> int:
        return self._position


def _settings(name: str, sample_rate: int) -> dict[str, Any]:
    if name == "flac":
        return {"format": "FLAC", "subtype": "PCM_16"}
    if name != "mp3":
        return {"format": "OGG", "subtype": "OPUS" if name == "opus" else "VORBIS"}
    # At a constant bit rate players find the length of a stream, and seek truly in a book.
    # libsndfile maps the level onto the range of bit rates that MP3 has at this sample rate.
    lowest, wanted, highest = (
        (8, 32, 64) if sample_rate < 16000 else (8, 64, 160) if sample_rate < 32000 else (32, 96, 320)
    )
    level = (highest - wanted) / (highest - lowest)
    return {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": level}
