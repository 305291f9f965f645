"""HTS full-context labels, with the fields, separators and phone names that Festival writes."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from hwtts.frontend.phones import PAUSE, is_vowel, syllables, without_stress
from hwtts.frontend.questions import asks_yes_or_no
from hwtts.frontend.utterance import Sentence, Word

# The question files know Festival's coarse word classes, and not the Penn Treebank's.
_WORD_CLASSES = {
    **dict.fromkeys(("DT", "PDT", "EX"), "det"),
    **dict.fromkeys(("WP", "WP$", "WDT", "WRB"), "wp"),
    **{"IN": "in", "TO": "to", "MD": "md", "CC": "cc", "PRP$": "pps"},
}
_AUXILIARIES = frozenset({"am", "is", "are", "was", "were", "be", "has", "have", "had"})


class _Syllable(NamedTuple):
    phones: tuple[str, ...]
    is_stressed: bool
    is_accented: bool
    vowel: str

    def summary(self, separator: str) -> str:
        return f"{self.is_stressed:d}{separator}{self.is_accented:d}{separator}{len(self.phones)}"


class _Word(NamedTuple):
    word_class: str
    syllables: tuple[_Syllable, ...]

    def summary(self, separator: str) -> str:
        return f"{self.word_class}{separator}{len(self.syllables)}"


class _Phrase(NamedTuple):
    words: tuple[_Word, ...]
    end_tone: str

    def summary(self, separator: str) -> str:
        return f"{sum(len(word.syllables) for word in self.words)}{separator}{len(self.words)}"


_NO_SYLLABLE, _NO_WORD, _NO_PHRASE = _Syllable((), False, False, ""), _Word("0", ()), _Phrase((), "")


def _phone_name(phone: str) -> str:
    return "ax" if phone == "AH0" else without_stress(phone).lower()


def _word(word: Word) -> _Word:
    word_class = "aux" if word.text in _AUXILIARIES else _WORD_CLASSES.get(word.pos, "content")
    takes_accent = word.prosody.emphasis > 0 or (word_class == "content" and word.pos != "PRP")
    parts = []
    for phones in syllables(word.phones):
        vowel = next(filter(is_vowel, phones), "")
        is_accented = takes_accent and vowel.endswith("1")
        names = tuple(map(_phone_name, phones))
        parts.append(
            _Syllable(names, vowel.endswith(("1", "2")), is_accented, _phone_name(vowel) or "novowel")
        )
    return _Word(word_class, tuple(parts))


def _phrases(words: Sequence[Word]) -> list[_Phrase]:
    phrases = []
    start = 0
    for end, word in enumerate(words, 1):
        if word.pause or end == len(words):
            if word.punctuation == "?":
                tone = "H-H%" if asks_yes_or_no(words[:end]) else "L-L%"
            else:
                tone = "L-L%" if end == len(words) or word.punctuation in (".", "!", ";") else "L-H%"
            phrases.append(_Phrase(tuple(map(_word, words[start:end])), tone))
            start = end
    return phrases


def _around(flags: Sequence[bool]) -> list[tuple[int, int, int, int]]:
    """For each item: how many flagged ones lie before and after it, and how far the nearest is each way."""

    def looking_back(flags: Sequence[bool]) -> list[tuple[int, int]]:
        def step(seen: tuple[int, int], flag: bool) -> tuple[int, int]:
            return seen[0] + flag, 1 if flag else seen[1] and seen[1] + 1

        return list(accumulate(flags[:-1], step, initial=(0, 0)))

    both_ways = zip(looking_back(flags), reversed(looking_back(flags[::-1])), strict=True)
    return [(back[0], on[0], back[1], on[1]) for back, on in both_ways]


def _syllable_fields(phrase: _Phrase) -> list[str]:
    """Field B of each syllable."""
    places = [
        (one, at, len(word.syllables)) for word in phrase.words for at, one in enumerate(word.syllables)
    ]
    stressed = _around([one.is_stressed for one, _, _ in places])
    accented = _around([one.is_accented for one, _, _ in places])
    return [
        f"{one.summary('-')}@{at + 1}-{n_in_word - at}&{index + 1}-{len(places) - index}"
        f"#{s[0] + 1}-{s[1] + 1}${a[0] + 1}-{a[1] + 1}!{s[2]}-{s[3]};{a[2]}-{a[3]}|{one.vowel}"
        for index, ((one, at, n_in_word), s, a) in enumerate(zip(places, stressed, accented, strict=True))
    ]


def _word_fields(phrase: _Phrase) -> list[str]:
    """Field E of each word."""
    content = _around([word.word_class == "content" for word in phrase.words])
    return [
        f"{word.summary('+')}@{index + 1}+{len(phrase.words) - index}&{c[0]}+{c[1]}#{c[2]}+{c[3]}"
        for index, (word, c) in enumerate(zip(phrase.words, content, strict=True))
    ]


def hts_labels(sentence: Sentence) -> list[str]:
    """A label for each phone of a pronounced sentence, and for the pauses around and inside it."""
    if not sentence.words:
        return []
    phrases = [_NO_PHRASE, *_phrases(sentence.words), _NO_PHRASE]
    words = [_NO_WORD, *(word for phrase in phrases for word in phrase.words), _NO_WORD]
    parts = [_NO_SYLLABLE, *(one for word in words for one in word.syllables), _NO_SYLLABLE]
    n_phrases = len(phrases) - 2
    totals = f"{len(parts) - 2}+{len(words) - 2}-{n_phrases}"
    names, contexts = [], []
    s = w = p = 0  # The syllable, word and phrase that were begun last.

    def add(name: str, place: str, own: tuple[str, str, str], back: int) -> None:
        names.append(name)
        contexts.append(
            f"@{place}/A:{parts[s - back].summary('_')}/B:{own[0]}/C:{parts[s + 1].summary('+')}"
            f"/D:{words[w - back].summary('_')}/E:{own[1]}/F:{words[w + 1].summary('_')}"
            f"/G:{phrases[p - back].summary('_')}/H:{own[2]}/I:{phrases[p + 1].summary('=')}/J:{totals}"
        )

    in_pause = ("x-x-x@x-x&x-x#x-x$x-x!x-x;x-x|x", "x+x@x+x&x+x#x+x", f"x=x@1={n_phrases}|0")
    add(PAUSE, "x_x", in_pause, back=0)
    for p, phrase in enumerate(phrases[1:-1], 1):
        phrase_field = f"{phrase.summary('=')}@{p}={n_phrases - p + 1}|{phrase.end_tone}"
        syllable_fields = iter(_syllable_fields(phrase))
        for word, word_field in zip(phrase.words, _word_fields(phrase), strict=True):
            w += 1
            for syllable in word.syllables:
                s += 1
                own = (next(syllable_fields), word_field, phrase_field)
                for at, name in enumerate(syllable.phones):
                    add(name, f"{at + 1}_{len(syllable.phones) - at}", own, back=1)
        add(PAUSE, "x_x", in_pause, back=0)
    padded = ["x", "x", *names, "x", "x"]
    return ["{}^{}-{}+{}={}".format(*padded[at : at + 5]) + context for at, context in enumerate(contexts)]
