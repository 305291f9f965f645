"""The names of notes and chords, in a sentence about music."""

import re

from hwtts.frontend.reading import numbers
from hwtts.frontend.reading.cues import cue
from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.reading.vocabulary import table

_CHORD = re.compile(r"([A-G])([#♯b♭]?)(maj|min|m|dim|aug|sus|add|)(1[13]|[24-79]|)(?![\w'#])")
_MUSIC = cue(
    """chord major minor key_of scale sonata triad progression guitar piano clarinet trumpet tuned arpeggio
    strum octave capo"""
)
_CERTAIN_CHORD = re.compile(r"\b[A-G](?:[#♯♭]|b?m(?:aj)?[79])")
_NAMES = table(
    "#|♯=sharp, b|♭=flat, maj=major, min|m=minor, dim=diminished, aug=augmented, sus=sus, add=add, ="
)


def chord(cursor: Cursor) -> bool:
    found = cursor.match(_CHORD)
    if not found:
        return False
    if not cursor.is_near(_MUSIC) and not _CERTAIN_CHORD.search(cursor.around(30)):
        return False
    if found[0] == "Am" and cursor.word_after(found.end()) == "I":
        return False
    note, accidental, quality, step = found.groups()
    spoken = f"{note} {_NAMES[accidental]} {_NAMES[quality]} {step and numbers.cardinal(step)}"
    return cursor.say(spoken, found.end(), "code")
