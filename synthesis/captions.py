"""The words of a sentence as subtitles show them."""

import re
from collections.abc import Iterator, Sequence

from hwtts.frontend.utterance import Sentence
from hwtts.output.subtitles import LINE_CHARACTERS
from hwtts.output.timestamps import Caption, TimedWord

_OPENING = re.compile(r"""(?:(?<=\s)\S*|["“‘«(\[¿¡]*)\Z""")
_HYPHEN_AT_LINE_END = re.compile(r"(?<=\w)(?:\xad|([-‐]))[ \t]*[\r\n]\s*")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f]+")


def captions(sentence: Sentence, words: Sequence[TimedWord]) -> Iterator[Caption]:
    """Each word with what stands beside it on the page."""
    opening = sentence.shown(sentence.start, words[0].char_start)
    if sentence.start > sentence.runs[0].start:  # It is a later part of a long sentence.
        _, opening = _divided(opening)
    for word, following in zip(words, [*words[1:], None], strict=True):
        between = sentence.shown(word.char_end, following.char_start if following else sentence.end)
        is_last = not following and sentence.end == sentence.runs[-1].end
        closing, next_opening = (between, "") if is_last else _divided(between)
        # Some words have no spelling of their own, and an endless number is spoken over many cues.
        text = sentence.shown(word.char_start, word.char_end)
        is_whole = sentence.start <= word.char_start and word.char_end <= sentence.end
        if not (is_whole and 0 < len(text) <= 2 * LINE_CHARACTERS):
            text = word.spoken
        text = _HYPHEN_AT_LINE_END.sub(r"\1", opening + text + closing)
        yield Caption(_UNPRINTABLE.sub(" ", text), word.start, word.end)
        opening = next_opening


def _divided(between: str) -> tuple[str, str]:
    """What belongs to the word before, and what to the word after."""
    found = _OPENING.search(between)
    assert found  # It matches the empty string.
    return between[: found.start()], found[0]
