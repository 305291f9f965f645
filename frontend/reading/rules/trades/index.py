"""Finds the form that a token has. Only those whose cue is in the sentence are compiled and tried."""

import re
from functools import cache, lru_cache

from hwtts.frontend.reading.cues import WrittenWords
from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.reading.rules.trades import (
    computing,
    finance,
    law,
    medicine,
    news,
    old_books,
    recipes,
    science,
    sport,
)

_FIELDS = (law, old_books, medicine, sport, finance, news, recipes, science, computing)
FORMS = [form for field in _FIELDS for form in field.FORMS]

_ANY_CUE = frozenset().union(*{form.cue for form in FORMS})


@cache
def _cued_by(word: str) -> dict[int, re.Pattern[str]]:
    """The patterns of the forms that have this cue, by their place in the list."""
    return {at: re.compile(form.pattern) for at, form in enumerate(FORMS) if word in form.cue}


@lru_cache(maxsize=4)
def _cued_forms(sentence: WrittenWords) -> list[tuple[int, re.Pattern[str]]]:
    patterns: dict[int, re.Pattern[str]] = {}
    for word in sentence.among(_ANY_CUE):
        patterns |= _cued_by(word)
    return sorted(patterns.items())


def read(cursor: Cursor) -> bool:
    text, position = cursor.text, cursor.position
    for at, pattern in _cued_forms(cursor.written):
        if found := pattern.match(text, position):
            form = FORMS[at]
            if cursor.is_near(form.cue) and re.search(f"(?:{form.after})$", cursor.before(40)):
                return cursor.say(form.reading(found), found.end(), form.kind)
    return False
