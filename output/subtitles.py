"""A sentence as subtitle cues of readable length, with its own spelling and punctuation."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from hwtts.output.timestamps import Caption

LINE_CHARACTERS = 42
LONGEST_CUE_S = 7.0


class Cue(NamedTuple):
    lines: list[str]
    start: float
    end: float


def sentence_cues(captions: Iterable[Caption]) -> Iterator[Cue]:
    if parts := [part for caption in captions for part in _fitted(caption)]:
        yield from _cues(parts)


def _fitted(caption: Caption) -> Iterator[Caption]:
    """A word too long for a line, such as a web address, shares its time among its parts."""
    if len(caption.text.rstrip()) <= LINE_CHARACTERS:
        yield caption
        return
    parts = textwrap.wrap(caption.text, LINE_CHARACTERS, drop_whitespace=False)
    seconds_each = (caption.end - caption.start) / len(caption.text)
    for part, end in zip(parts, accumulate(map(len, parts)), strict=True):
        yield Caption(
            part, caption.start + (end - len(part)) * seconds_each, caption.start + end * seconds_each
        )


def _cues(captions: Sequence[Caption]) -> Iterator[Cue]:
    start, end = captions[0].start, captions[-1].end
    lines = _lines(captions)
    if len(captions) == 1 or (max(map(len, lines)) <= LINE_CHARACTERS and end - start <= LONGEST_CUE_S):
        yield Cue(lines, start, end)
        return
    at = min(range(1, len(captions)), key=lambda at: _cost_of_cut(captions, at))
    yield from _cues(captions[:at])
    yield from _cues(captions[at:])


def _cost_of_cut(captions: Sequence[Caption], at: int) -> float:
    """Near the middle is good; at punctuation or in a silence is better."""
    before, after = captions[at - 1], captions[at]
    is_punctuated = not before.text.rstrip()[-1:].isalnum() and before.text.endswith(" ")
    return abs(at / len(captions) - 0.5) - 0.2 * is_punctuated - 0.3 * (after.start - before.end)


def _lines(captions: Sequence[Caption]) -> list[str]:
    """One line if it fits, or else two as even as they can be."""
    text = "".join(caption.text for caption in captions).strip()
    if len(text) <= LINE_CHARACTERS:
        return [text]
    at = min(accumulate(len(caption.text) for caption in captions), key=lambda at: abs(2 * at - len(text)))
    return [line for line in (text[:at].strip(), text[at:].strip()) if line]
