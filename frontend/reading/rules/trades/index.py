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
from hwtts.frontend.reading.rules.trades.form import Form

_FIELDS = (law, old_books, medicine, sport, finance, news, recipes, science, computing)
_FORMS = [form for field in _FIELDS for form in field.FORMS]

_ANY_CUE = frozenset().union(*{form.cue for form in _FORMS})

_compiled = cache(re.compile)


@lru_cache(maxsize=4)
def _cued_forms(sentence: WrittenWords) -> list[tuple[re.Pattern[str], Form]]:
    present = sentence.among(_ANY_CUE)
    cued = [form for form in _FORMS if not present.isdisjoint(form.cue)] if present else []
    return [(_compiled(form.pattern), form) for form in cued]


def read(cursor: Cursor) -> bool:
    for pattern, form in _cued_forms(cursor.written):
        found = cursor.match(pattern)
        if found and cursor.is_near(form.cue) and re.search(f"(?:{form.after})$", cursor.before(40)):
            return cursor.say(form.reading(found), found.end(), form.kind)
    return False
