"""Who speaks in each clip, and keeping to one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from hwtts.errors import HwttsError, option_name
from hwtts.training.corpus.folder import folded, is_container
from hwtts.training.corpus.transcripts import Transcript

EVERYONE = "all"

_NAMED_IN_ID = re.compile(r"(p\d{3}|s5)_\d{3}(?!\d)")  # VCTK
_NAMED_IN_LIBRI_ID = re.compile(r"(\d+)[-_]\d+[-_]\d")
_SITTING = re.compile(
    r"(session|day|week|take|part|batch|set|chapter|ch|book|disc|cd|vol|volume)[-_ ]?\d+"
    r"|(train|training|dev|val|valid|validation|eval|test)([-_].*)?|retakes?|\d{4}-\d\d-\d\d.*",
    re.IGNORECASE,
)
_LISTED = 10
_SHOWN_CHARACTERS = 24  # Common Voice's ids have 128.


def with_speakers(transcripts: Sequence[Transcript], layout: str, root: Path) -> list[Transcript]:
    """Where the metadata names no speaker, the file's name may, or else the folder that it is in."""
    pattern = _NAMED_IN_LIBRI_ID if layout.startswith("Libri") else _NAMED_IN_ID
    if any(transcript.speaker for transcript in transcripts):
        return list(transcripts)
    if all(matches := [pattern.match(Path(each.audio or each.name).name) for each in transcripts]):
        return [
            replace(each, speaker=match[1]) for each, match in zip(transcripts, matches, strict=True) if match
        ]
    folders = {each.audio.parts[:-1] for each in transcripts if each.audio}
    telling = {parts: _telling_names(parts, root) for parts in folders}
    levels = zip(*filter(None, telling.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    speakers = {
        parts: names[min(shared, len(names) - 1)] if names else "" for parts, names in telling.items()
    }
    return [
        replace(each, speaker=speakers[each.audio.parts[:-1]]) if each.audio else each for each in transcripts
    ]


def _telling_names(parts: Sequence[str], root: Path) -> list[str]:
    below = parts[len(root.parts) :] if parts[: len(root.parts)] == root.parts else parts
    return [name for name in below if not is_container(name) and not _SITTING.fullmatch(name)]


def of_speaker(transcripts: Sequence[Transcript], wanted: str | None, corpus: Path) -> list[Transcript]:
    """`wanted` is a name, its start, several names with commas between them, or "all"."""
    counts = Counter(folded(each.speaker) for each in transcripts if each.speaker and each.audio)
    spellings = {folded(each.speaker): each.speaker for each in reversed(transcripts)}
    listed = ", ".join(
        f"{' '.join(spellings[name][:_SHOWN_CHARACTERS].split())} ({count} clip{'s' * (count > 1)})"
        for name, count in counts.most_common(_LISTED)
    ) + (f" and {len(counts) - _LISTED} more" if len(counts) > _LISTED else "")
    if wanted is None:
        if len(counts) > 1:
            raise HwttsError(
                f"{corpus}: it seems to have {len(counts)} speakers: {listed}. "
                f"Choose one with {option_name('speaker', 'NAME')}, "
                f"or give {option_name('speaker', EVERYONE)} if they are one person."
            )
        return list(transcripts)
    key = folded(wanted).strip()
    if key == EVERYONE and key not in counts:
        return list(transcripts)
    if not counts:
        raise HwttsError(
            f"{corpus}: it names no speakers, so there is no '{wanted}'. Leave out {option_name('speaker')}."
        )
    chosen = set()
    for name in [key] if key in counts else map(str.strip, key.split(",")):
        # Only a name too long to type may be cut short: "1" must not choose speaker 19.
        starting = [other for other in counts if len(other) > _SHOWN_CHARACTERS and other.startswith(name)]
        if name not in counts and len(starting) != 1:
            raise HwttsError(f"{corpus}: it has no speaker '{name}'. Choose from: {listed}.")
        chosen.add(name if name in counts else starting[0])
    everyone = len(chosen) == len(counts)
    return [each for each in transcripts if folded(each.speaker) in chosen or (everyone and not each.speaker)]
