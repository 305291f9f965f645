"""Whether the end of a line is the end of a thought, or only of the page's width."""

from hwtts.frontend.pronunciation.dictionary import is_common
from hwtts.frontend.reading.short_forms import TITLES
from hwtts.frontend.reading.vocabulary import AUXILIARIES, CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, word_set

_LEADING_ON = DETERMINERS | CONJUNCTIONS | AUXILIARIES
_LEADING_ON |= word_set("of to in on at by for from with into The Dr. St. I")
# The widths at which people wrap prose: the narrowest, the narrowest that is usual, and the widest.
_NARROWEST, _USUAL, _WIDEST = 38, 64, 125
_LIST_LEAD, _MOST_LEAD = 2, 5


class LineBreaks:
    """Follows the lines of one paragraph, to tell wrapped prose from a list with a sentence on each line."""

    def __init__(self) -> None:
        self._lead = 0  # Of the recent lines that ended a sentence over those that did not.

    def note_end(self) -> None:
        self._lead = min(self._lead + 1, _MOST_LEAD)

    def flows_on(self, sentence: str, width: int, n_hidden: int, next_word: str) -> bool:
        """`sentence` runs up to the end of a line that shows `width` characters, and hides some as markup."""
        # In a list, even an abbreviation's full stop ends the sentence: "Go to Elm Dr." and "Smith is in."
        is_list = self._lead >= _LIST_LEAD and len(sentence) <= width
        if is_list and sentence.rstrip().endswith(".") and not _ends_in_title(sentence):
            return False
        flows = _is_wrapped(sentence, width, n_hidden, next_word)
        self._lead = max(self._lead - flows, 0)
        return flows


def _ends_in_title(sentence: str) -> bool:
    return sentence.split()[-1] in ("Mr.", "Mrs.", "Ms.")


def _is_wrapped(sentence: str, width: int, n_hidden: int, next_word: str) -> bool:
    words = sentence[-width:].split()
    last = words[-1] if words else ""
    following = next_word.lstrip("\"'“‘([*_`").rstrip(" ,.;:!?'’\r\n")
    if last in _LEADING_ON or last.rstrip(".") in TITLES or last.endswith((",", "-", "\xad", "—", ";", "&")):
        return True
    # The sentence began on an earlier line, or after another sentence on this one.
    is_prose = abs(len(sentence) - width) > 4
    reach = width + n_hidden + 1 + len(following)
    is_full = reach >= _NARROWEST and width + n_hidden <= _WIDEST
    if following[:1].islower():
        return is_full or is_prose or len(words) > 2
    if not is_full or (last.endswith(":") and reach <= _USUAL):
        return False
    if following == "I" or not following.istitle() or not is_common(following.lower()):
        return True
    if following.lower() in FUNCTION_WORDS:
        return False
    is_heading = all(word[0].isupper() for word in words if word[3:])
    return is_prose or (not is_heading and (last.istitle() or reach > _USUAL))
