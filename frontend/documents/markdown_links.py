"""The parts of Markdown's links and footnotes that a page does not show."""

import re

from hwtts.frontend.documents.markdown_html import MAX_HIDDEN
from hwtts.frontend.documents.window import LINE_ENDS, TextWindow
from hwtts.frontend.utterance import Run

MAX_DEFINITION_DISTANCE = 100_000  # Characters from a link to the later line that defines its label.
_MAX_LABELS = 10_000
_MAX_LINE = 2000

# Of each form, what can begin it and what it is when whole.
_TARGET_BEGUN = re.compile(
    r"""\((?:<[^<>\n]*>?|(?:[^\s()]++|\([^\s()]*+(?:\)|\Z))*+)(?:[ \t]+(?:"[^"\n]*"?|'[^'\n]*'?)?)?\)?"""
)
_TARGET = re.compile(r"""\((?:<[^<>\n]*>|(?:[^\s()]++|\([^\s()]*+\))*+)(?:[ \t]+(?:"[^"]*"|'[^']*'))?\)""")
_LABEL_BEGUN = re.compile(r"\[[\^!]?[\w .-]*(?:\]:?)?")
_DEFINITION_BEGUN = re.compile(r"""\[[^\]\r\n]*(?:\](?::[ \t]*\S*[ \t]*(?:["'(][^\r\n]*)?)?)?""")
_DEFINITION = re.compile(
    r"""\[([^\]^]+)\]:[ \t]+<?(?:[a-z]+://|mailto:|\.{0,2}/|\#[A-Za-z]|\S+\.[a-z]{2})\S*[ \t]*
    (?:".*"|'.*'|\(.*\))?[ \t]*""",
    re.VERBOSE,
)
_LINE_WITH_BRACKET = re.compile(r"[\r\n] {0,3}\[")
_CITED = re.compile(r"""[a-z.,;"”)](?<!\b[a-z])$""")


class Links:
    def __init__(self, source: TextWindow) -> None:
        self._source = source
        self._labels: dict[str, None] = {}  # The latest that were defined.
        self._searched_to = 0
        self._citation_end = -1  # Of the last mark. Another may follow it, as in "[1][3]".

    def definition(self, start: int) -> str:
        """The line that starts here, if all that it does is to give a label its address."""
        line = self._source.scan(_DEFINITION_BEGUN, start, _MAX_LINE)
        found = _DEFINITION.fullmatch(line)
        if not found or self._source.at(start + len(line)) not in LINE_ENDS:
            return ""
        self._labels[found[1].casefold()] = None
        if len(self._labels) > _MAX_LABELS:
            del self._labels[next(iter(self._labels))]
        return line

    def note(self, start: int) -> Run | None:
        """The mark of a footnote or a citation, or the title of an alert."""
        source = self._source
        written = source.scan(_LABEL_BEGUN, start, 36)
        if re.fullmatch(r"\[\^[\w-]+\]:?", written):
            return Run("", start, written)
        written = written.removesuffix(":")
        if re.fullmatch(r"\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]", written):
            return Run(f"{written[2:-1]}:", start, written)
        follows_text = start == self._citation_end or _CITED.search(source.between(max(start - 2, 0), start))
        if follows_text and re.fullmatch(r"\[[1-9]\d{0,2}\]", written):
            end = start + len(written)
            after = source.at(end)
            # A sentence that ends before the mark must not wait for what follows the space.
            is_assigned = after == " " and source.at(start - 1).isalpha() and source.at(end + 1) == "="
            if (after.isspace() or after in ".,;:[") and not is_assigned:
                self._citation_end = end
                return Run("", start, written)
        return None

    def target(self, start: int, last: str) -> str:
        """What makes a link of the brackets that end before `start`. `last` is the last character in them."""
        source = self._source
        if source.at(start) == "(":
            written = source.scan(_TARGET_BEGUN, start, MAX_HIDDEN)
            return written if _TARGET.fullmatch(written) else ""
        written = source.scan(_LABEL_BEGUN, start, 100).removesuffix(":")
        if not written.endswith("]"):
            return ""
        label = written[1:-1]
        if label.isdigit():  # "[the guide][1]" has a citation's mark at the least, but "[2][1]" is no link.
            return written if len(label) <= 3 and not last.isdigit() else ""
        return written if not label or self._is_defined(label.casefold(), start) else ""

    def _is_defined(self, label: str, start: int) -> bool:
        stop = start + MAX_DEFINITION_DISTANCE
        while label not in self._labels:
            position = max(self._searched_to, start)
            found = self._source.find(_LINE_WITH_BRACKET, position, stop - position)
            if found is None:
                self._searched_to = min(stop, self._source.end) - len("\n   [")
                return False
            self._searched_to = found + 1
            self.definition(found + len(self._source.scan(re.compile(r"\s*"), found, 4)))
        return True
