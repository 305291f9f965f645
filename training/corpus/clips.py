"""A corpus as its files describe it, before any audio is decoded."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_MAX_SECONDS = 30.0  # Of a clip, once trimmed.


@dataclass(frozen=True)
class Clip:
    id: str  # Unique in its corpus, whatever the letter case, and usable as a file name.
    audio: Path
    text: str
    source: str  # "file:line" of the transcript


@dataclass(frozen=True)
class Problem:
    name: str  # The file, or "file:line".
    reason: str
    remedy: str
    skipped: bool = True  # False for a warning: the clip is still used.

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}. {self.remedy}"


@dataclass(frozen=True)
class Corpus:
    root: Path
    layout: str
    clips: tuple[Clip, ...]  # In the order of the metadata, or else in natural order of their names.
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]  # Choices that were made in reading it.
    licence: str  # The text of its COPYING or LICENSE file, or "".
