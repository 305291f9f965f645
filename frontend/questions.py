"""Which questions rise in pitch."""

from collections.abc import Sequence

from hwtts.frontend.utterance import Word

_WH_WORDS = frozenset({"what", "when", "where", "which", "who", "whom", "whose", "why", "how"})
_LEADS_IN = frozenset({"and", "but", "or", "so", "then", "well", "at", "by", "for", "from", "in", "on", "to"})


def asks_yes_or_no(words: Sequence[Word]) -> bool:
    """Other questions fall like statements: those that open with a wh-word, and those that offer a choice."""
    if words[-1].punctuation != "?":
        return False
    clause = max((index + 1 for index, word in enumerate(words[:-1]) if word.punctuation), default=0)
    if not words[clause].pos.startswith(("MD", "VB", "W")):  # "Where is it, Tom?"
        clause = 0
    opening = [word for word in words[clause:] if word.text not in _LEADS_IN][:1]
    is_wh_question = any(word.text.partition("'")[0] in _WH_WORDS for word in opening)
    return not is_wh_question and all(word.text != "or" for word in words[clause + 1 :][-4:-1])
