"""SSML, as the W3C's version 1.1 defines it, to sentences of words."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from hwtts.frontend.documents import ssml_values as values
from hwtts.frontend.documents.ssml_xml import Close, Open, Text, error_at, parse_xml
from hwtts.frontend.pronunciation.given import with_ending, with_phones
from hwtts.frontend.reading.reader import read_sentences
from hwtts.frontend.reading.say_as import say_as
from hwtts.frontend.utterance import Mark, Prosody, Sentence, Word

if TYPE_CHECKING:
    from hwtts.frontend.pronunciation.lexicon import Lexicon

_BOUNDARIES = {"p": "paragraph", "paragraph": "paragraph", "s": "sentence", "sentence": "sentence"}
_READ_AS_A_WHOLE = ("say-as", "sub", "phoneme")
_NOT_FOR_SPEECH = ("desc", "metadata")
_NOT_FETCHED = ("audio", "lexicon")
_XML_SPACE = str.maketrans("\t\r\n", "   ")
_POSSESSIVE = re.compile(r"['’]s\b")


class _Break(NamedTuple):
    seconds: float
    offset: int


class _Piece(NamedTuple):
    """A stretch of a block's text: where it starts there, and where it came from."""

    position: int
    source: Text
    prosody: Prosody


@dataclass
class _Block:
    """The text between two boundaries of <p> or <s>, without its markup."""

    follows: str = "sentence"
    length: int = 0
    pieces: list[_Piece] = field(default_factory=list)
    fixed: list[tuple[int, int, tuple[Word, ...]]] = field(default_factory=list)

    def add(self, source: Text, prosody: Prosody) -> None:
        self.pieces.append(_Piece(self.length, source, prosody))
        self.length += len(source.text)

    def _piece_at(self, position: int) -> _Piece:
        return self.pieces[bisect_right(self.pieces, position, key=lambda piece: piece.position) - 1]

    def placed(self, word: Word) -> Word:
        """The word with its span in the document, and the prosody that holds where it starts."""
        first, last = self._piece_at(word.start), self._piece_at(max(word.start, word.end - 1))
        start = first.source.start + word.start - first.position
        is_whole = word.end >= last.position + len(last.source.text)
        end = last.source.end if is_whole else last.source.start + word.end - last.position
        return word._replace(start=start, end=end, prosody=first.prosody)


class _Document:
    """Walks through the elements, and gathers blocks of text and the breaks and marks among them."""

    def __init__(self, document: str, report: Callable[[str], None], lexicon: "Lexicon | None") -> None:
        self.blocks = [_Block()]
        self.signals: deque[_Break | Mark] = deque()
        self._report, self._lexicon = report, lexicon
        self._open: list[tuple[Open, Prosody]] = []
        self._prosody = Prosody()
        self._whole: tuple[Open, int] | None = None  # With the index of its first piece.
        self._n_unspoken = 0
        self._follows_tag = False
        for event in parse_xml(document):
            element = self._open[-1][0] if isinstance(event, Close) else event
            try:
                if isinstance(event, Text):
                    self._add_text(event)
                else:
                    self._enter(event) if isinstance(event, Open) else self._leave(event)
                    self._follows_tag = True
            except ValueError as error:
                raise error_at(document, element.start, str(error)) from None

    def read(self, text: str, fixed: list[tuple[int, int, tuple[Word, ...]]]) -> Iterator[Sentence]:
        return read_sentences(text, report=self._report, markdown=False, lexicon=self._lexicon, fixed=fixed)

    def _words(self, text: str) -> list[Word]:
        return [word for sentence in self.read(text, []) for word in sentence.words]

    def _add_text(self, source: Text) -> None:
        block = self.blocks[-1]
        if self._n_unspoken:
            return
        # No word spans a tag: "cup<break/>board" is two words.
        if (
            self._follows_tag
            and block.pieces
            and (block.pieces[-1].source.text[-1] + source.text[0]).isalnum()
        ):
            self._add_space(source.start)
        self._follows_tag = False
        if block.fixed and block.fixed[-1][1] == block.length and _POSSESSIVE.match(source.text):
            start, end, words = block.fixed[-1]
            block.fixed[-1] = (start, end + 2, with_ending(words, "'s", start, end + 2))
        block.add(source._replace(text=source.text.translate(_XML_SPACE)), self._prosody)

    def _add_space(self, offset: int) -> None:
        self.blocks[-1].add(Text(offset, offset, " "), self._prosody)

    def _enter(self, element: Open) -> None:
        offset, name, attributes = element
        self._open.append((element, self._prosody))
        if self._n_unspoken or name in _NOT_FOR_SPEECH:
            if not self._n_unspoken:
                self._report(f"SSML: <{name}> describes the document, and is not spoken")
            self._n_unspoken += 1
        elif name == "mark":
            self.signals.append(Mark(values.required(attributes, "name", name), offset))
        elif name == "break":
            self.signals.append(_Break(values.break_s(attributes), offset))
            self._add_space(offset)
        elif self._whole and (name in _READ_AS_A_WHOLE or name in _BOUNDARIES):
            raise ValueError(f"<{self._whole[0].name}> can hold only text. Move <{name}> out of it")
        elif name in _READ_AS_A_WHOLE:
            self._whole = element, len(self.blocks[-1].pieces)
        elif name in _BOUNDARIES:
            self._end_block(_BOUNDARIES[name])
        elif name == "prosody":
            self._prosody = values.prosody(attributes, self._prosody, self._report)
        elif name == "emphasis":
            self._prosody = self._prosody._replace(emphasis=values.emphasis(attributes))
        elif name in _NOT_FETCHED:
            self._report(f"SSML: the file of <{name}> is not opened; only the text inside it is spoken")

    def _leave(self, close: Close) -> None:
        element, self._prosody = self._open.pop()
        if self._n_unspoken:
            self._n_unspoken -= 1
        elif element.name in _BOUNDARIES:
            self._end_block(_BOUNDARIES[element.name])
        elif self._whole and self._whole[0] is element:
            self._fix(*self._whole, close)
            self._whole = None

    def _end_block(self, boundary: str) -> None:
        if any(piece.source.text.strip() for piece in self.blocks[-1].pieces):
            self.blocks.append(_Block(boundary))
        else:
            self.blocks[-1] = _Block(
                min(boundary, self.blocks[-1].follows, key=("paragraph", "sentence").index)
            )

    def _fix(self, element: Open, first_piece: int, close: Close) -> None:
        """Decide the words of an element that is read as a whole."""
        block = self.blocks[-1]
        written = "".join(piece.source.text for piece in block.pieces[first_piece:])
        text = written.strip()
        words = self._whole_words(element, text)
        if words is None:
            return
        start = block.length - len(written.lstrip())
        if not text:  # The element itself stands for its words.
            block.add(Text(element.start, close.start, "_"), self._prosody)
        end = start + (len(text) or 1)
        block.fixed.append((start, end, tuple(word._replace(start=start, end=end) for word in words)))

    def _whole_words(self, element: Open, text: str) -> list[Word] | None:
        _, name, attributes = element
        if name == "sub":
            return _inside_sentence(self._words(values.required(attributes, "alias", name)))
        if name == "phoneme":
            return list(with_phones(text, values.phones(attributes)))
        kind = values.required(attributes, "interpret-as", name)
        words = say_as(text, kind, attributes.get("format", ""), attributes.get("detail", ""))
        if words is None and text:
            self._report(f"SSML: cannot say {text[:40]!r} as {kind[:40]!r}, so it is read as plain text")
        return words or None


def _inside_sentence(words: list[Word]) -> list[Word]:
    """An alias's own full stops become pauses, and what follows its end is up to the document."""
    inner = [word._replace(pause=word.pause or bool(word.punctuation)) for word in words[:-1]]
    return inner + [word._replace(punctuation="", pause=False) for word in words[-1:]]


def _with_signals(sentence: Sentence, signals: deque[_Break | Mark]) -> Iterator[Sentence]:
    """Attach the breaks and marks that come before the sentence's end. One with no words takes all.

    A word can only carry marks that follow its break, so a mark before a break cuts the sentence there.
    """
    words: list[Word] = []
    part = sentence._replace(words=())
    for word in sentence.words or [None]:
        marks: list[Mark] = []
        while signals and (word is None or signals[0].offset < word.start + (word.start == word.end)):
            signal = signals.popleft()
            if isinstance(signal, Mark):
                marks.append(signal)
            elif marks:
                yield part._replace(words=_closed(words), end_marks=tuple(marks))
                part, words, marks = Sentence((), "phrase", signal.seconds), [], []
            elif words:
                seconds = (words[-1].break_s or 0) + signal.seconds
                words[-1] = words[-1]._replace(break_s=seconds, pause=seconds > 0)
            else:
                part = part._replace(break_s=(part.break_s or 0) + signal.seconds)
        if word is None:
            part = part._replace(end_marks=tuple(marks))
        else:
            words.append(word._replace(marks=tuple(marks)) if marks else word)
    yield part._replace(words=tuple(words))


def _closed(words: list[Word]) -> tuple[Word, ...]:
    return (*words[:-1], *(word._replace(pause=False) for word in words[-1:]))


def _merged(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Give marks that have no words or break of their own to the sentence before."""
    held = None
    for sentence in sentences:
        if held and not sentence.words and sentence.break_s is None:
            held = held._replace(end_marks=held.end_marks + sentence.end_marks)
            continue
        if held:
            yield held
        held = sentence
    if held and (held.words or held.end_marks or held.break_s is not None):
        yield held


def read_ssml(
    document: str, *, report: Callable[[str], None], lexicon: "Lexicon | None"
) -> Iterator[Sentence]:
    """Spans are offsets into the document. All of it is checked before the first sentence is given."""
    parsed = _Document(document, cache(lambda message: report(message)), lexicon)  # Each message once.

    def sentences() -> Iterator[Sentence]:
        for block in parsed.blocks:
            text = "".join(piece.source.text for piece in block.pieces)
            for index, sentence in enumerate(parsed.read(text, block.fixed)):
                placed = Sentence(
                    tuple(map(block.placed, sentence.words)), sentence.follows if index else block.follows
                )
                yield from _with_signals(placed, parsed.signals)
        yield from _with_signals(Sentence((), "phrase"), parsed.signals)

    return _merged(sentences())
