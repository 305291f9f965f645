"""Marking one answer, by aligning its words and phones with the prompt's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple
from unicodedata import category

from anyascii import anyascii

from hwtts.evaluation.listening.material import Part, Prompt
from hwtts.evaluation.listening.unpredictable import function_words
from hwtts.evaluation.listening.words import is_typo, merge_vowels, sounds_of
from hwtts.frontend.phones import is_vowel, without_stress
from hwtts.frontend.pipeline import Frontend
from hwtts.frontend.pronunciation.pronouncer import word_phones

TOP_RATING = 5
_MAX_WORDS = 100  # Digits and symbols can spell out to more words than fit in the answer box.
_GAP_COST = 0.8  # Against 1 for a substitution.
_STRESS_COST = 0.1
_FORGIVEN_CREDIT = 0.9  # An exact match takes a word before a forgiven one does.
# Emoji and smileys that are made of letters or digits: a keycap, the information sign, :smile:, :-D and <3.
_PICTURES = re.compile(
    r"\w[\ufe0f\u20e3]|\N{INFORMATION SOURCE}|(?<!\w)(?::\w+:|[:;=]-?[dop]\b)|<3\b", re.IGNORECASE
)


class Tally(NamedTuple):
    points: float
    out_of: int


@dataclass(frozen=True)
class Marks:
    tallies: dict[str, Tally]  # By measure.
    confusions: tuple[tuple[str, str], ...] = ()  # Consonants, said and heard. "" is none.


def mark(prompt: Prompt, answer: str | int, *, forgive_typos: bool = True) -> Marks:
    if isinstance(answer, int):
        return Marks({prompt.part.value: Tally((answer - 1) / (TOP_RATING - 1), 1)})
    if prompt.part is Part.RHYME:
        return _mark_rhyme(prompt.word, answer)
    return _mark_sentence(prompt.text, answer, forgive_typos)


def align_phones(said: Sequence[str], heard: Sequence[str]) -> list[tuple[int | None, str]]:
    """The cheapest pairing of places in `said` with phones of `heard`. None and "" are gaps."""
    costs = [[_GAP_COST * (i + j) for j in range(len(heard) + 1)] for i in range(len(said) + 1)]

    def paired(i: int, j: int) -> float:
        return costs[i - 1][j - 1] + _substitution_cost(said[i - 1], heard[j - 1])

    for i, j in product(range(1, len(said) + 1), range(1, len(heard) + 1)):
        costs[i][j] = min(paired(i, j), min(costs[i - 1][j], costs[i][j - 1]) + _GAP_COST)
    pairs: list[tuple[int | None, str]] = []
    i, j = len(said), len(heard)
    while i or j:
        if i and j and costs[i][j] == paired(i, j):
            i, j = i - 1, j - 1
            pairs.append((i, heard[j]))
        elif i and (not j or costs[i - 1][j] <= costs[i][j - 1]):
            i -= 1
            pairs.append((i, ""))
        else:
            j -= 1
            pairs.append((None, heard[j]))
    return pairs[::-1]


def _substitution_cost(a: str, b: str) -> float:
    if is_vowel(a) != is_vowel(b):
        return float("inf")
    return (without_stress(a) != without_stress(b)) + _STRESS_COST * (_is_stressed(a) != _is_stressed(b))


def _is_stressed(phone: str) -> bool:
    return phone.endswith("1")


def _mark_rhyme(word: str, answer: str) -> Marks:
    """The choices give the other phones away, so the trial counts as one consonant."""
    said = word_phones(word)
    pairs = (("" if at is None else said[at], heard) for at, heard in align_phones(said, word_phones(answer)))
    confusions = tuple((a, b) for a, b in pairs if a != b and not is_vowel(a or b))
    return Marks(
        {"intelligibility": Tally(word == answer, 1), "consonant": Tally(not confusions, 1)}, confusions
    )


def _mark_sentence(text: str, answer: str, forgive_typos: bool) -> Marks:
    words = _typed_words(text)
    outcomes: dict[str, list[bool]] = {"comprehensibility": [], "tone": [], "vowel": [], "consonant": []}
    confusions = []
    for said_words, heard_words in _align_words(words, _typed_words(answer), forgive_typos):
        outcomes["comprehensibility"] += [said_words == heard_words] * len(said_words)
        said = _phones(said_words)
        word_of_phone = [word for word in said_words for _ in word_phones(word)]
        for at, heard in align_phones(said, _phones(heard_words)):
            phone = "" if at is None else said[at]
            is_right = without_stress(phone) == without_stress(heard)
            outcomes["vowel" if is_vowel(phone or heard) else "consonant"].append(is_right)
            if not is_vowel(phone or heard) and not is_right:
                confusions.append((phone, heard))
            # A function word's stress comes from the sentence, not from the word.
            if at is not None and is_vowel(phone) and word_of_phone[at] not in function_words():
                outcomes["tone"].append(bool(heard) and _is_stressed(phone) == _is_stressed(heard))
    return Marks({name: Tally(sum(found), len(found)) for name, found in outcomes.items()}, tuple(confusions))


@lru_cache(maxsize=1000)
def _typed_words(text: str) -> tuple[str, ...]:
    words: list[str] = []
    plain = "".join(map(_plain_character, _PICTURES.sub(" ", text))).lower()
    for token in re.findall(r"[a-z]+(?:'[a-z]+)*|[0-9]+", plain):
        words += [word.text for word in Frontend().read_transcript(token)] if token.isdigit() else [token]
    return tuple(words[:_MAX_WORDS])


def _plain_character(character: str) -> str:
    """Folding would give an emoji its name, as in ":cat:", and a sign such as ™ letters."""
    if category(character) in ("Cf", "Mn"):  # Soft hyphens, accents, and the unseen letters of a flag.
        return ""
    folded = anyascii(character)
    return folded if character.isalpha() or character.isdecimal() or folded == "'" else " "


def _align_words(
    said: tuple[str, ...], typed: tuple[str, ...], forgive_typos: bool
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Stretches of both, in order. Where the listener had the right words, both sides are the prompt's."""

    @cache
    def best(i: int, j: int) -> tuple[float, tuple[tuple[int, int, int, int], ...]]:
        """The credit and the spans of the best matches from these places on."""
        if i == len(said) or j == len(typed):
            return 0, ()
        options = []
        for i_end, j_end in ((i + 1, j + 1), (i + 1, j + 2), (i + 2, j + 1)):  # A space may be astray.
            fits = i_end <= len(said) and j_end <= len(typed)
            if fits and (credit := _match_credit(said[i:i_end], typed[j:j_end], forgive_typos)):
                later_credit, spans = best(i_end, j_end)
                options.append((credit + later_credit, ((i, i_end, j, j_end), *spans)))
        return max(*options, best(i + 1, j), best(i, j + 1), key=lambda option: option[0])

    _, matches = best(0, 0)
    i_done = j_done = 0
    for i, i_end, j, j_end in matches:
        yield said[i_done:i], typed[j_done:j]
        yield said[i:i_end], said[i:i_end]
        i_done, j_done = i_end, j_end
    yield said[i_done:], typed[j_done:]


def _match_credit(said: tuple[str, ...], typed: tuple[str, ...], forgive_typos: bool) -> float:
    """The number of words that `typed` gets right, or 0."""
    if said == typed:
        return len(said)
    if len(said) == len(typed):
        is_homophone = not sounds_of(said[0]).isdisjoint(sounds_of(typed[0]))
        is_forgiven = is_homophone or (forgive_typos and is_typo(typed[0], said[0]))
    else:
        is_forgiven = "".join(said) == "".join(typed) or _run_together(said) == _run_together(typed)
    return _FORGIVEN_CREDIT * len(said) if is_forgiven else 0


def _phones(words: tuple[str, ...]) -> list[str]:
    return [phone for word in words for phone in _merged_phones(word)]


@lru_cache(maxsize=50_000)
def _merged_phones(word: str) -> tuple[str, ...]:
    return merge_vowels(word_phones(word))


def _run_together(words: tuple[str, ...]) -> list[str]:
    return list(map(without_stress, _phones(words)))
