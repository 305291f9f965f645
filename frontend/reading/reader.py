"""Written text to sentences of spoken words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from hwtts.frontend.reading.phrasing import phrases
from hwtts.frontend.reading.quotations import Quotations
from hwtts.frontend.reading.scanner import PLACEHOLDER, scan
from hwtts.frontend.reading.segments import Segment, Segmenter
from hwtts.frontend.utterance import Sentence, Word

if TYPE_CHECKING:
    from hwtts.frontend.pronunciation.lexicon import Lexicon

Report = Callable[[str], None]
Fixed = Sequence[tuple[int, int, tuple[Word, ...]]]

_GAPS = ("phrase", "sentence", "paragraph")
_REPORTED_CHARACTERS = 60


def read_sentences(
    text: str | Iterable[str],
    *,
    report: Report,
    markdown: bool = True,
    lexicon: "Lexicon | None" = None,
    fixed: Fixed = (),
) -> Iterator[Sentence]:
    """Words without phones. `fixed` lists, in order, spans whose words are to be used as they are."""
    for words, follows in _whole_sentences(text, report, markdown, lexicon, fixed):
        for phrase in phrases(words):
            yield Sentence(phrase, follows)
            follows = "phrase"


def read_transcript(text: str, *, report: Report, lexicon: "Lexicon | None") -> Iterator[list[Word]]:
    """The words of each sentence, with only the pauses that are written."""
    if text.isupper() and text.isascii():  # Where everything is in capitals, they mark no acronym.
        text = text.lower()
    return (words for words, _ in _whole_sentences(text, report, False, lexicon, ()))


def _whole_sentences(
    text: str | Iterable[str], report: Report, markdown: bool, lexicon: "Lexicon | None", fixed: Fixed
) -> Iterator[tuple[list[Word], str]]:
    if fixed:
        text = _with_placeholders("".join(text), fixed)
    fixed_words = {start: words for start, _, words in fixed}
    follows, is_first = "phrase", True
    quotations = Quotations()
    for segment in Segmenter(text, markdown, report):
        follows = max(follows, segment.follows, key=_GAPS.index)
        cursor = scan(segment, lexicon, fixed_words)
        if segment.follows == "paragraph":
            quotations = Quotations()
        quotations.mark(cursor)
        if cursor.unspoken:
            report(_unspoken_message(segment, cursor.unspoken))
        if cursor.words:
            yield cursor.words, "sentence" if is_first else follows
            follows, is_first = "phrase", False


def _with_placeholders(text: str, fixed: Fixed) -> str:
    parts: list[str] = []
    position = 0
    for start, end, _ in fixed:
        parts += text[position:start], PLACEHOLDER * (end - start)
        position = end
    return "".join(parts) + text[position:]


def _unspoken_message(segment: Segment, spans: list[tuple[int, int]]) -> str:
    named, last_end = "", spans[0][0]
    for start, end in spans:
        named += " " * (start > last_end) + segment.text[start - segment.start : end - segment.start]
        last_end = end
    named = named.replace("\u200d", "")  # It only joins emoji.
    # Control characters would act on the terminal that shows the message.
    shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in named[:_REPORTED_CHARACTERS])
    rest = len(named) - _REPORTED_CHARACTERS
    return f'cannot speak "{shown}"{f" and {rest} more characters" * (rest > 0)}, so it is left out'
