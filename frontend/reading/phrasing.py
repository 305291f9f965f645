"""Where a speaker would breathe in a sentence that is too long to say at once."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from hwtts.frontend.reading.vocabulary import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SCALES,
)
from hwtts.frontend.utterance import Sentence, Word

MAX_WORDS = 45
MAX_RUN = 22  # Words without a pause.
MAX_PHONES = 600  # Twice what MAX_WORDS long words have. It bounds the memory of a rendering.
_SHORTEST = 5
_MARK_SCORES = {".": 30, "?": 30, "!": 30, ";": 24, ":": 22, "...": 20, "-": 18, ",": 16, "(": 14, ")": 14}

_Divisible = TypeVar("_Divisible", str, tuple[str, ...])


def phrases(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence in parts of at most MAX_WORDS, with pauses added to long runs."""
    if len(sentence.words) <= MAX_RUN:
        yield sentence
        return
    words = list(sentence.words)
    _add_pauses(words)
    sentence = sentence._replace(words=tuple(words))
    start = 0
    while len(words) - start > MAX_WORDS:
        end = _best_boundary(words, start + 2 * _SHORTEST, min(start + MAX_WORDS, len(words) - _SHORTEST))
        yield sentence.part(start, end)
        start = end
    yield sentence.part(start, len(words)) if start else sentence


def within_phone_limit(sentence: Sentence) -> Iterator[Sentence]:
    """A pronounced sentence in parts of at most MAX_PHONES. An endless word is cut too."""
    if sum([len(word.phones) for word in sentence.words]) <= MAX_PHONES:
        yield sentence
        return
    sentence = sentence._replace(words=tuple(part for word in sentence.words for part in _word_parts(word)))
    start = n_phones = 0
    for index, word in enumerate(sentence.words):
        if n_phones + len(word.phones) > MAX_PHONES:
            yield sentence.part(start, index)
            start, n_phones = index, 0
        n_phones += len(word.phones)
    yield sentence.part(start, len(sentence.words))


def _word_parts(word: Word) -> Iterator[Word]:
    n_parts = -(-len(word.phones) // MAX_PHONES)
    for index in range(n_parts):
        part = word._replace(
            phones=_share(word.phones, index, n_parts), text=_share(word.text, index, n_parts) or word.text
        )
        if index:
            part = part._replace(marks=())
        yield part._replace(punctuation="", pause=False, break_s=None) if index < n_parts - 1 else part


def _share(whole: _Divisible, index: int, n_parts: int) -> _Divisible:
    return whole[len(whole) * index // n_parts : len(whole) * (index + 1) // n_parts]


def _add_pauses(words: list[Word]) -> None:
    start = 0
    for end, word in enumerate(words, 1):
        if word.pause or end == len(words):
            while end - start > MAX_RUN:
                start = _best_boundary(words, start + _SHORTEST, min(start + MAX_RUN, end - _SHORTEST))
                words[start - 1] = words[start - 1]._replace(pause=True)
            start = end


def _best_boundary(words: Sequence[Word], first: int, last: int) -> int:
    middle = (first + last) / 2
    return max(range(first, last + 1), key=lambda at: _score(words[at - 1], words[at]) - abs(at - middle) / 4)


def _score(before: Word, after: Word) -> int:
    if before.pause:
        return _MARK_SCORES.get(before.punctuation, 12)
    if before.start == after.start:  # Inside one written token.
        return -2 if before.text in SCALES else -6
    if before.text in FUNCTION_WORDS and not before.is_letter:
        return -4
    if after.text in CONJUNCTIONS:
        return 4 if after.text in ("and", "or", "than", "as") else 6
    if after.text in PREPOSITIONS:
        return 0 if after.text in ("of", "up", "out", "off", "down") else 3
    return 2 if after.text in DETERMINERS or after.text in AUXILIARIES else -1
