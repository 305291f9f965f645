"""Letters in formulas: functions, products of variables, derivatives, and ordinals such as "k-th"."""

import re

from hwtts.frontend.pronunciation.arpabet import spelled
from hwtts.frontend.reading.cues import EQUATION
from hwtts.frontend.reading.cursor import Cursor, spell
from hwtts.frontend.reading.vocabulary import FUNCTION_WORDS, table

_FUNCTIONS = table(
    """sin=sine, cos=cosine, tan=tangent, log=log, ln=the natural log, sqrt=the square root,
    exp=the exponential, abs=the absolute value, lim=the limit"""
)
_FUNCTION = re.compile(rf"({'|'.join(_FUNCTIONS)})(?:(\()(?!s?\))|(?=[²³]| ?[α-ω]| [xy]\b| \d+°))")
_DERIVATIVE = re.compile(r"d([a-z])/d([a-z])\b")
_PRODUCT = re.compile(r"[a-z]{2}(?=[²³^])|(?<=\b[A-Za-z] = )[a-z]{2}(?![\w'(])(?! [a-z]{2})")
_ORDINAL = re.compile(r"([i-kmnN])-?th\b")


def term(cursor: Cursor) -> bool:
    if found := cursor.match(_FUNCTION):
        name = _FUNCTIONS[found[1]]
        name = name.removeprefix("the ") if cursor.previous == "the" else name
        return cursor.say(f"{name} of" if found[2] else name, found.end(), "number")
    if found := cursor.match(_DERIVATIVE):
        return cursor.say(f"D {spell(found[1])} D {spell(found[2])}", found.end(), "number")
    if (found := cursor.match(_ORDINAL)) and found[0] != "nth":
        letter = found[1].lower()
        cursor.say(f"{letter}th", found.end(), "ordinal")
        cursor.words[-1] = cursor.words[-1]._replace(phones=(*spelled(letter), "TH"))
        return True
    found = cursor.match(_PRODUCT)
    if not found or found[0] in FUNCTION_WORDS or found[0] in ("pi", "km") or not cursor.is_near(EQUATION):
        return False
    return cursor.say(spell(found[0]), found.end(), "letter")
