"""Cues: the whole words near a token that tell what it means, as "oven" does for "350F"."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

NEAR = 10  # Words, to each side.
FAR = 1000  # The distance of a cue that is not near.

# A number counts as one word, and the signs that can be cues do too.
_WORD = re.compile(r"[A-Za-z]+|\d+(?:[.,:]\d+)*|[=%<>≤≥²^+§£&]", re.ASCII)

_DOUBLES = re.compile("[^aeiou]+[aeiou][bdgmnprt]")  # Its last letter, as "chop" does.

Cue = frozenset[str]


def cue(listed: str) -> Cue:
    """Words in lower case, with their regular endings. An underscore joins a pair: "time_signature"."""
    return frozenset(form for word in listed.split() for form in _forms(word.replace("_", " ")))


def _forms(word: str) -> tuple[str, ...]:
    if len(word) < 3:
        return (word,)
    plural = word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    stem = word + word[-1] if _DOUBLES.fullmatch(word) else word.removesuffix("e")
    return word, plural, f"{stem}ed", f"{stem}ing"


EQUATION = cue("=")


class WrittenWords:
    """The words of one sentence as they are written, to look for cues in."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = " ".join(_WORD.findall(text)).lower().split()
        self._pairs = list(map(" ".join, pairwise(["", *self._words])))

    @cached_property
    def _starts(self) -> list[int]:
        return [word.start() for word in _WORD.finditer(self._text)]

    def among(self, wanted: Cue) -> Cue:
        return wanted.intersection(self._words + self._pairs)

    def distance(self, wanted: Cue, position: int, before: int, after: int) -> int:
        """How many words from `position` the nearest cue is, among so many before it and after it."""
        here = bisect_left(self._starts, position)
        nearby = range(max(0, here - before), min(here + after, len(self._words)))
        places = (at for at in nearby if self._words[at] in wanted or self._pairs[at] in wanted)
        return min((abs(at - here) for at in places), default=FAR)
