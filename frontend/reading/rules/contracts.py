"""A number that a contract gives in words and again in figures, which is said once."""

import re

from hwtts.frontend.reading import numbers
from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.reading.vocabulary import CURRENCY_SIGNS, SCALES, word_set

_FIGURES = re.compile(rf"\([{CURRENCY_SIGNS}]?(?P<amount>{numbers.NUMBER})(?:(?P<ordinal>st|nd|rd|th)|%)?\)")
_BESIDE_THE_NUMBER = word_set("and dollar dollars pound pounds euro euros percent per cent")


def repeated_number(cursor: Cursor) -> bool:
    found = cursor.match(_FIGURES)
    if not found:
        return False
    amount = found["amount"].removesuffix(".00")
    figures = (numbers.ordinal if found["ordinal"] else numbers.decimal)(amount).split()
    words = [word.text for word in cursor.words[-20:] if word.text not in _BESIDE_THE_NUMBER]
    earlier = words[: -len(figures)]
    is_whole = not earlier or not (earlier[-1] in SCALES or earlier[-1] in numbers.TENS)
    is_written_out = cursor.word_before().rpartition("-")[2].lower() == cursor.previous
    return words[-len(figures) :] == figures and is_whole and is_written_out and cursor.absorb(found.end())
