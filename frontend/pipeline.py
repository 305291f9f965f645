"""The whole frontend: text in, sentences of pronounced words out."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from hwtts.frontend.pronunciation.pronouncer import pronounce
from hwtts.frontend.reading import reader
from hwtts.frontend.utterance import Sentence, Word
from hwtts.progress import say

if TYPE_CHECKING:
    from hwtts.frontend.pronunciation.lexicon import Lexicon


class Frontend:
    """Reads text. It keeps no state between calls, so threads can share one."""

    def __init__(self, lexicon: "Lexicon | None" = None) -> None:
        self.lexicon = lexicon

    def read(
        self, text: str | Iterable[str], *, ssml: bool = False, report: Callable[[str], None] = say
    ) -> Iterator[Sentence]:
        """Each sentence as soon as its end is certain. `report` is told of text that cannot be spoken.

        An iterable is a stream of pieces, cut anywhere. Spans are offsets into the joined text.
        """
        if ssml:
            from hwtts.frontend.documents.ssml import read_ssml

            sentences = read_ssml("".join(text), report=report, lexicon=self.lexicon)
        else:
            sentences = reader.read_sentences(text, report=report, lexicon=self.lexicon)
        for sentence in sentences:
            yield sentence._replace(words=pronounce(sentence.words))

    def read_transcript(self, text: str, report: Callable[[str], None] = say) -> tuple[Word, ...]:
        """All the words of one recorded clip. The end of a sentence inside it is a pause."""
        words: list[Word] = []
        for sentence in reader.read_transcript(text, report=report, lexicon=self.lexicon):
            if words:
                words[-1] = words[-1]._replace(pause=True)
            words += pronounce(sentence)
        return (*words[:-1], words[-1]._replace(pause=False)) if words else ()
