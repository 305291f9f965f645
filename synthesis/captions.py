"""The words of a passage as subtitles show them."""

import html
import re
from collections.abc import Iterator, Sequence

from hwtts.output.subtitles import LINE_CHARACTERS
from hwtts.output.timestamps import Caption, TimedWord
from hwtts.synthesis.passages import Passage

_REACH = 300
_TAG = re.compile(r"<[^<>]*>")
_MARKDOWN = re.compile(r"\]\([^()]*\)|[*_`~\[\]]")
_CLOSING = re.compile(r"""[.,;:!?…—–\-/%"'”’»)]{0,8}(?:[ \xa0](?:[—–…]|--?|\.\.\.)(?=\s))?""")
_OPENING = re.compile(r"""["'“‘«(¿¡$#@]{0,4}\Z""")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f]+")


def captions(passage: Passage, words: Sequence[TimedWord]) -> Iterator[Caption]:
    """Each word with the punctuation that touches it. Markup is not spoken, so it is not shown."""

    def plain(text: str) -> str:
        return html.unescape(_TAG.sub("", text)) if passage.is_ssml else text

    def between(start: int, end: int) -> str:
        return _MARKDOWN.sub("", _TAG.sub("", plain(passage.written(start, end))))

    rest = between(words[0].char_start - _REACH, words[0].char_start)
    for word, following in zip(words, [*words[1:], None], strict=True):
        opening = _OPENING.search(rest[-4:])
        rest = between(word.char_end, following.char_start if following else word.char_end + _REACH)
        closing = _CLOSING.match(rest)
        assert opening and closing  # Both match the empty string.
        rest = rest[closing.end() :]
        # Some words have no spelling of their own, and an endless number is spoken over many cues.
        text = plain(word.text).strip()
        text = text if 0 < len(text) <= 2 * LINE_CHARACTERS else word.spoken
        space = "" if closing[0].endswith(("-", "—", "–", "/")) and not rest else " "
        yield Caption(_UNPRINTABLE.sub(" ", opening[0] + text + closing[0] + space), word.start, word.end)
