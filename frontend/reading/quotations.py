"""Which words stand inside quotation marks."""

import re
from bisect import bisect_left
from operator import attrgetter

from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.utterance import Word

_MARK = re.compile(r"""["'](?:(?<![A-Za-z0-9]')|(?![A-Za-z]))""")
_ELISION = r"(?i)'(?:\d|(?:t(?:is|was|were|will|would|il|ill)|em|cause|bout|round|n|s)\b)"
_CLOSING_SINGLE = re.compile(r"\S'(?![A-Za-z0-9])")
_IS_QUOTED = Word._fields.index("is_quoted")


class Quotations:
    """Follows the outermost quotation through the sentences of one paragraph."""

    def __init__(self) -> None:
        self._open = ""  # Its mark.
        self._is_speech = False  # It began with a capital.

    def mark(self, cursor: Cursor) -> None:
        """Set `is_quoted` on the words of a sentence that has been read."""
        text, words = cursor.text, cursor.words
        if not (self._open or '"' in text or "'" in text):
            return
        first = 0
        for found in _MARK.finditer(text):
            at, mark = found.start(), found[0]
            if self._open == mark and self._closes(text, at):
                self._open = ""
                _set_quoted(words, first, bisect_left(words, cursor.starts[at], key=attrgetter("start")))
            elif not self._open and _opens(text, at):
                self._open, self._is_speech = mark, text[at + 1 : at + 2].isupper()
                first = bisect_left(words, cursor.starts[at], key=attrgetter("start"))
        if self._open:
            _set_quoted(words, first, len(words))

    def _closes(self, text: str, at: int) -> bool:
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        if before in " (" and after.isalnum():  # Another opening mark.
            return False
        if self._open == '"' or not text.endswith(("s", "in", " o", " an"), 0, at) or after != " ":
            return True
        # An apostrophe may stand here too: 'The dogs' bowls are empty.'
        return not (self._is_speech or _CLOSING_SINGLE.search(text, at + 1))


def _opens(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if before.isalnum() or not after.strip():
        return False
    if text[at] == '"':
        return before not in (".", "?", "!") or after.isalnum()
    if before not in " ([-—" or re.match(_ELISION, text[at : at + 8]):
        return False
    return after.isupper() or _CLOSING_SINGLE.search(text, at + 1) is not None


def _set_quoted(words: list[Word], start: int, end: int) -> None:
    """Half of a novel is quoted, and this takes a third of the time of `_replace`."""
    for index in range(start, end):
        fields = list(words[index])
        fields[_IS_QUOTED] = True
        words[index] = tuple.__new__(Word, fields)
