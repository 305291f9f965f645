"""What intonation needs to know of each word: which word it is, and its place in the whole sentence."""

from collections.abc import Sequence

from hwtts.frontend.questions import asks_yes_or_no
from hwtts.frontend.utterance import Word

# Common words that take or shun an accent alike. The first of each names its group.
_GROUPS = (
    "the", "a an", "and", "or nor", "but yet", "of", "to", "in on at", "for with from by", "that",
    "this these those", "i", "you", "he she they we", "it", "me him her us them",
    "my your his their our its", "is are am", "was were", "be been being", "have has had", "do does did",
    "not", "don't doesn't didn't isn't aren't wasn't weren't can't cannot couldn't won't wouldn't haven't",
    "i'm i'll i've i'd you're you'll you've it's he's she's we're we'll they're that's there's let's",
    "no never nothing none nobody neither", "very so too quite really rather such",
    "all every each any both always", "only just even still also",
    "if when because although while unless though since until", "as than like", "there here",
    "what who which whom whose", "how why where",
    "said asked replied cried answered exclaimed added whispered says", "oh ah well yes please okay",
    "up down out off over away back", "now then again", "mister missus miss doctor sir",
    "one thing things people time way man something anything", "hundred thousand million billion",
)  # fmt: skip
WORD_GROUPS = ("none", *(group.split()[0] for group in _GROUPS))
MOODS = ("none", "yes_or_no", "question", "exclamation")
QUOTATIONS = ("none", "inside", "after")
SPELLINGS = ("none", "letter", "capital")
OF_SENTENCE = (
    "word", "mood", "quotation", "spelling", "is_repeated",
    "words_before_in_sentence", "words_after_in_sentence", "words_in_sentence",
)  # fmt: skip

_WORD_CODES = {word: code for code, group in enumerate(_GROUPS, 1) for word in group.split()}
_ENDING_MARKS = frozenset(".?!")


def sentence_contexts(words: Sequence[Word]) -> list[tuple[int, ...]]:
    """For each word, the attributes of `OF_SENTENCE`."""
    rows: list[tuple[int, ...]] = []
    seen, has_quoted = set(), False
    for index, (word, mood) in enumerate(zip(words, _moods(words), strict=True)):
        group = _WORD_CODES.get(word.text, 0)
        quotation = "inside" if word.is_quoted else "after" if has_quoted else "none"
        is_name = word.is_capitalised and index > 0 and not group
        spelling = "letter" if word.is_letter else "capital" if is_name else "none"
        is_repeated = not group and word.text in seen
        rows.append((
            0 if word.is_letter else group, mood, QUOTATIONS.index(quotation), SPELLINGS.index(spelling),
            is_repeated, index, len(words) - 1 - index, len(words),
        ))  # fmt: skip
        seen.add(word.text)
        has_quoted |= word.is_quoted
    return rows


def _moods(words: Sequence[Word]) -> list[int]:
    """A mark inside a sentence, as in `"Is it?" she asked`, colours only the words up to it."""
    moods: list[int] = []
    for end, word in enumerate(words, 1):
        if word.punctuation in _ENDING_MARKS or end == len(words):
            mood = {"?": "question", "!": "exclamation"}.get(word.punctuation, "none")
            if asks_yes_or_no(words[len(moods) : end]):
                mood = "yes_or_no"
            moods += [MOODS.index(mood)] * (end - len(moods))
    return moods
