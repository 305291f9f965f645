"""XML as a flat list of events, each with its character offsets in the document."""

import re
from typing import NamedTuple
from xml.parsers import expat

from hwtts.errors import HwttsError

MAX_DEPTH = 200

_NAMESPACE = "http://www.w3.org/2001/10/synthesis"
_HAS_ROOT = re.compile(r"<(?:\?|!(?!\[CDATA)|(?:\w+:)?speak[\s/>])")
_START_TAG = re.compile(r"""(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_OWN_ENTITY = re.compile(r"&(?!#|(?:amp|lt|gt|quot|apos);)")


class Open(NamedTuple):
    start: int
    end: int  # Of its tag.
    name: str
    attributes: dict[str, str]


class Close(NamedTuple):
    start: int


class Text(NamedTuple):
    start: int
    end: int  # It spans more than its length where it was written as a reference, such as "&amp;".
    text: str


def error_at(document: str, offset: int, message: str) -> HwttsError:
    lines = re.split(r"\r\n?|\n", document[: max(offset, 0)])
    return HwttsError(f"SSML line {len(lines)}, column {len(lines[-1]) + 1}: {message}.")


class _Reader:
    def __init__(self, document: str) -> None:
        self.events: list[Open | Close | Text] = []
        self._document = document
        body = document.lstrip("\ufeff \t\r\n")
        opening, closing = ("", "") if _HAS_ROOT.match(body) else ("<speak>", "</speak>")
        self._bytes = (opening + body + closing).encode("utf-8", "surrogatepass")
        self._byte, self._character = 0, len(document) - len(body) - len(opening)
        self._body_start = len(document) - len(body)
        self._open: list[str] = []
        self._prefixes: set[str] = set()
        self._is_cdata = False
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def read(self) -> None:
        try:
            self._parser.Parse(self._bytes, True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            if (
                reason in (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS)
                and self._open
            ):
                remedy = f"<{self._open[-1][:40]}> is still open here. Close each element once, in order"
            else:
                remedy = "Check the markup, and write & as &amp; and < as &lt;"
            raise error_at(self._document, self._offset(), f"{reason}. {remedy}") from None

    def _offset(self) -> int:
        byte = max(self._parser.CurrentByteIndex, self._byte)
        self._character += len(self._bytes[self._byte : byte].decode("utf-8", "replace"))
        self._byte = byte
        return min(self._character, len(self._document))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        offset = self._offset()
        if len(self._open) >= MAX_DEPTH:
            raise error_at(self._document, offset, f"elements nest over {MAX_DEPTH} deep. Flatten them")
        # Below a DOCTYPE, the parser would drop an unknown entity from an attribute without a word.
        tag = _START_TAG.match(self._document, offset)
        if attributes and tag and _OWN_ENTITY.search(tag[0]):
            self._refuse_entity()
        self._open.append(name)
        self._prefixes.update(
            key.removeprefix("xmlns:") for key, uri in attributes.items() if uri == _NAMESPACE
        )
        prefix, _, local = name.rpartition(":")
        name = local if prefix in self._prefixes else name
        self.events.append(
            Open(max(offset, self._body_start), tag.end() if tag else offset, name, attributes)
        )

    def _end(self, _name: str) -> None:
        self._open.pop()
        self.events.append(Close(self._offset()))

    def _text(self, text: str) -> None:
        start = self._offset()
        is_reference = self._document.startswith("&", start) and not self._is_cdata
        end = self._document.index(";", start) + 1 if is_reference else start + len(text)
        self.events.append(Text(start, end, text))

    def _toggle_cdata(self) -> None:
        self._is_cdata = not self._is_cdata

    def _refuse_entity(self, *_: object) -> None:
        raise error_at(
            self._document, self._offset(), "entities from a DTD are refused. Write their text out"
        )


def parse_xml(document: str) -> list[Open | Close | Text]:
    """A fragment without a root element is taken as the contents of <speak>. Nothing is ever fetched."""
    reader = _Reader(document)
    reader.read()
    return reader.events
