"""Tells prose that mentions a tag from the tag itself, by the words beside it."""

import re

from hwtts.frontend.documents.window import LINE_ENDS, TextWindow

_HEAD = 200  # Characters of an element's contents that are looked at, from their start.
_TAIL = 16  # And from their end.

_FOLLOWING = re.compile(r" ?[a-z]*")
_NAMING = {" tag", " tags", " element", " elements"}
_GOING_ON = {" and", " or", " is", " starts", " opens", " begins", " marks", " block", " blocks", " means"}
_LEADS_ON = re.compile(r"(?:,|\s(?:and|or|with|by|an?|the|then|until|while|plus|type|write|use|add))\s\Z")
_GOES_ON = re.compile(r"[.,;:?!)]|\s+[a-z(]")
_SENTENCE_END = re.compile(r"[.?!][\"'”’)]*\s+\S")
_CLAUSE_THEN_SENTENCE = re.compile(r"(?:(?:\s+[^\s.?!]++){3}[^.?!]*)?[.?!]\s+[A-Z]")
_ENDS_ITS_THOUGHT = re.compile(rf"[.?!{LINE_ENDS}][ \t]*\Z")
_CODE = re.compile(r"[={]|\w\(|(?<!:)/[/*]")


class Mentions:
    """`end` is where an opening tag ends, and `closing` where the tag that would close it starts."""

    def __init__(self, source: TextWindow) -> None:
        self._source = source

    def is_named(self, end: int) -> bool:
        """As in "the <br> tag"."""
        return self._following(end) in _NAMING

    def is_subject(self, end: int) -> bool:
        """As in "<!-- opens a comment" and '"<script>",'. It needs no search for a closing tag."""
        return self._following(end) in _NAMING | _GOING_ON or self._is_punctuation(end, ",\"'”’")

    def stands_as_a_word(self, end: int) -> bool:
        following = self._following(end)
        return (following.startswith(" ") and len(following) > 1) or self._is_punctuation(end)

    def leads_to(self, end: int, closing: int) -> bool:
        """Whether a sentence goes on into the closing tag, as in "and end it with </b>"."""
        return bool(_LEADS_ON.search(self._tail(end, closing)))

    def is_prose_in_comment(self, end: int, closing: int) -> bool:
        """The sentence of the opening mark goes on and ends, and a later one runs into the closing mark."""
        head = self._head(end, closing)
        if not _GOES_ON.match(head):
            return False
        if self.leads_to(end, closing):
            return True
        if not _CLAUSE_THEN_SENTENCE.match(head) or _ENDS_ITS_THOUGHT.search(self._tail(end, closing)):
            return False
        return self._source.at(closing + len("-->")) not in LINE_ENDS

    def is_prose_in_script(self, end: int, closing: int, is_first: bool) -> bool:
        """What follows a tag that stands apart is a script or a style only if it starts as code does."""
        head = self._head(end, closing)
        if not head.strip() or not (head[0].isspace() or self._is_punctuation(end)):
            return False
        if is_first and head.lstrip(" \t")[0] in LINE_ENDS:
            return False
        return self.leads_to(end, closing) or not _CODE.search(_SENTENCE_END.split(head, 1)[0])

    def _head(self, end: int, closing: int) -> str:
        return self._source.between(end, min(end + _HEAD, closing))

    def _tail(self, end: int, closing: int) -> str:
        return self._source.between(max(end, closing - _TAIL), closing)

    def _following(self, end: int) -> str:
        return self._source.scan(_FOLLOWING, end, 12)

    def _is_punctuation(self, position: int, marks: str = ".,;:?!)\"'”’") -> bool:
        """Whether a mark stands here, and ends a word."""
        mark = self._source.at(position)
        return bool(mark) and mark in marks and not self._source.at(position + 1).isalnum()
