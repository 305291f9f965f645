"""The entries of a user's lexicon in one sentence. They win over every rule."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from hwtts.frontend.pronunciation.lexicon import Lexicon
from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.utterance import Word


class _Entry(NamedTuple):
    start: int  # In the cursor's text.
    end: int
    words: list[Word]


class UserEntries:
    def __init__(self, cursor: Cursor, lexicon: Lexicon, written: str, offset: int) -> None:
        """`written` is the sentence before it was cleaned, and `offset` its place in the input."""
        self._cursor = cursor
        self._ahead: deque[_Entry] = deque()
        length = len(cursor.text)
        for start, end, words in lexicon.find_all(written):
            start, end = start + offset, end + offset
            first = bisect_left(cursor.starts, start, hi=length)
            if first < length and cursor.starts[first] == start:
                is_capitalised = cursor.text[first].isupper()
                placed = [
                    word._replace(start=start, end=end, is_capitalised=is_capitalised) for word in words
                ]
                self._ahead.append(_Entry(first, bisect_left(cursor.starts, end, first + 1, length), placed))

    @property
    def next_start(self) -> int:
        return self._ahead[0].start if self._ahead else len(self._cursor.text)

    def read(self, apply_rules: Callable[[Cursor], None]) -> None:
        """Read the entry at the cursor, or else one token.

        A rule sees the entries, since they tell what its token is: the 5 of "5 May" is a day. If it reads
        them too, their words take the place of its own. Where that cannot be done, it is stopped before them.
        """
        cursor = self._cursor
        if cursor.position == self.next_start:
            entry = self._ahead.popleft()
            cursor.add(entry.words, entry.end)
            return
        go_back = cursor.checkpoint()
        apply_rules(cursor)
        passed = list(takewhile(lambda entry: entry.start < cursor.position, self._ahead))
        if all(map(self._put_in, passed)):
            for _ in passed:
                self._ahead.popleft()
            return
        go_back()
        whole, cursor.text = cursor.text, cursor.text[: self.next_start]
        apply_rules(cursor)
        cursor.text = whole

    def _put_in(self, entry: _Entry) -> bool:
        """Replace the words that a rule made of the entry, if they can be told from the others."""
        cursor, words = self._cursor, self._cursor.words
        start, end = entry.words[0].start, entry.words[0].end
        places = [at for at, word in enumerate(words) if word.start < end and word.end > start]
        end_with_stop = cursor.ends[entry.end] if cursor.text.startswith(".", entry.end) else end
        if any(words[at].start < start or words[at].end > end_with_stop for at in places):
            # They share a longer span, as in "$5 million", so only the entry's own word can be told.
            written = cursor.text[entry.start : entry.end].lower()
            places = [at for at in places if words[at].text == written][:1]
            if places:
                start, end = words[places[0]].start, words[places[0]].end
        if not places or entry.end > cursor.position:
            return False
        last = words[places[-1]]
        words[places[0] : places[-1] + 1] = [word._replace(start=start, end=end) for word in entry.words]
        at = places[0] + len(entry.words) - 1
        words[at] = words[at]._replace(punctuation=last.punctuation, pause=last.pause)
        return True
