"""Puts a document's breaks and marks among the words of its sentences."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from hwtts.frontend.utterance import Break, Mark, Sentence


def with_signals(sentences: Iterable[Sentence], signals: Iterable[Break | Mark]) -> Iterator[Sentence]:
    """Marks that have no words or break of their own go to the sentence before."""
    waiting, held = deque(signals), None
    for sentence in chain(sentences, [Sentence((), "phrase")]):
        for part in _attached(sentence, waiting):
            if held and not part.words and part.break_s is None:
                held = held._replace(end_marks=held.end_marks + part.end_marks)
                continue
            if held:
                yield held
            held = part
    if held and (held.words or held.end_marks or held.break_s is not None):
        yield held


def _attached(sentence: Sentence, signals: deque[Break | Mark]) -> Iterator[Sentence]:
    """Take the breaks and marks that come before the sentence's last word. One with no words takes all.

    A word can only carry marks that follow its break, so a mark before a break cuts the sentence there.
    """
    words = list(sentence.words)
    first, break_s = 0, None
    marks: list[Mark] = []

    def part(stop: int) -> Sentence:
        cut = sentence._replace(words=tuple(words)).part(first, stop)
        return cut._replace(break_s=break_s, end_marks=tuple(marks))

    for index in range(len(words) or 1):
        while signals and (not words or signals[0].offset < words[index].start):
            signal = signals.popleft()
            if isinstance(signal, Mark):
                marks.append(signal)
            elif marks:
                yield part(index)
                first, break_s, marks = index, signal.seconds, []
            elif index > first:
                seconds = (words[index - 1].break_s or 0) + signal.seconds
                words[index - 1] = words[index - 1]._replace(break_s=seconds, pause=seconds > 0)
            else:
                break_s = (break_s or 0) + signal.seconds
        if words and marks:
            words[index], marks = words[index]._replace(marks=tuple(marks)), []
    yield part(len(words))
