"""`hwtts text`: how text is read, without audio."""

import json
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from io import IncrementalNewlineDecoder, StringIO
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated

import typer

from hwtts.files import protect_inputs
from hwtts.progress import say
from hwtts.tts_cli.text_input import (
    FileOption,
    LexiconOption,
    SsmlOption,
    TextArgument,
    TextOption,
    given_text,
    load_lexicon,
)

if TYPE_CHECKING:
    from hwtts.frontend.utterance import Sentence, Word


class Show(StrEnum):
    WORDS = "words"
    PHONES = "phones"
    JSON = "json"
    LABELS = "labels"


def text(
    argument: TextArgument = None,
    option: TextOption = None,
    file: FileOption = None,
    show: Annotated[
        Show, typer.Option(help="Words, ARPAbet, both with their offsets, or HTS full-context labels.")
    ] = Show.WORDS,
    lexicon: LexiconOption = None,
    ssml: SsmlOption = False,
) -> None:
    """Show how text is read: one line of output for each line of input.

    \b
    Examples:
      hwtts text "Dr. Wu paid $4.50."
      hwtts text -f notes.txt --show phones
    """
    from hwtts.frontend.pipeline import Frontend

    protect_inputs([sys.stdout], [sys.stdin, file, lexicon])
    pieces = given_text(argument, option, file)
    frontend = Frontend(load_lexicon(lexicon))
    if ssml and show is Show.LABELS:
        print(_labels(frontend.read(pieces, ssml=True)), end="")
    elif ssml:
        document = "".join(pieces)
        for words in _by_line(document, _words(frontend.read(document, ssml=True))):
            print(_shown(words, show))
    else:
        for number, line in enumerate(_lines(pieces), 1):
            sentences = frontend.read(line, report=partial(_report, number))
            if show is Show.LABELS:  # Readers of label files take no blank line.
                print(_labels(sentences), end="", flush=True)
            else:
                print(_shown(_words(sentences), show), flush=True)


def _report(line_number: int, message: str) -> None:
    say(f"line {line_number}: {message}")


def _lines(pieces: str | Iterable[str]) -> Iterator[str]:
    begun: list[str] = []
    newlines = IncrementalNewlineDecoder(None, translate=True)
    for piece in [pieces or "\n"] if isinstance(pieces, str) else pieces:
        *ends, rest = newlines.decode(piece).split("\n")
        for end in ends:
            yield "".join([*begun, end])
            begun.clear()
        begun.append(rest)
    if newlines.decode("", final=True) or any(begun):
        yield "".join(begun)


def _words(sentences: Iterable["Sentence"]) -> list["Word"]:
    return [word for sentence in sentences for word in sentence.words]


def _by_line(document: str, words: list["Word"]) -> list[list["Word"]]:
    """A document is read as a whole, and each word is shown on the line where it starts."""
    starts = [0, *accumulate(map(len, StringIO(document or "\n", newline="")))]
    lines: list[list[Word]] = [[] for _ in starts[1:]]
    for word in words:
        index = bisect_right(starts, word.start) - 1
        end = min(word.end, starts[index + 1])
        lines[index].append(word._replace(start=word.start - starts[index], end=end - starts[index]))
    return lines


def _labels(sentences: Iterable["Sentence"]) -> str:
    from hwtts.frontend.features.labels import hts_labels

    return "".join(f"{label}\n" for sentence in sentences for label in hts_labels(sentence))


def _shown(words: list["Word"], show: Show) -> str:
    if show is Show.JSON:
        return json.dumps(
            [{"word": w.text, "start": w.start, "end": w.end, "phones": w.phones} for w in words]
        )
    if show is Show.PHONES:
        return " | ".join(" ".join(word.phones) for word in words)
    return " ".join(word.text for word in words)
