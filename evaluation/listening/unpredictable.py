"""Semantically Unpredictable Sentences, from the five patterns of Benoît, Grice and Hazan (1996)."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

T = TypeVar("T")

DATA = Path(__file__).with_name("data")
PATTERNS = (
    "the {noun} {intransitive_past} {preposition} the {adjective} {noun}.",
    "the {adjective} {noun} {transitive_past} the {noun}.",
    "{transitive} the {noun} {conjunction} the {noun}.",
    "{question} {auxiliary} the {noun} {transitive} the {adjective} {noun}?",
    "the {noun} {transitive_past} the {noun} that {intransitive_past}.",
)
_CLOSED_CLASSES = ("preposition", "conjunction", "question", "auxiliary")


@cache
def vocabulary() -> dict[str, list[str]]:
    classes = tomllib.loads((DATA / "vocabulary.toml").read_text("utf-8"))
    return {name: words.split() for name, words in classes.items()}


@cache
def function_words() -> frozenset[str]:
    return frozenset({"the", "that"}.union(*(vocabulary()[name] for name in _CLOSED_CLASSES)))


def endless_shuffles(items: Sequence[T], rng: Random) -> Iterator[T]:
    """Endless, in random order. None comes again until all have come."""
    while True:
        yield from rng.sample(items, len(items))


def unpredictable_sentences(rng: Random) -> Iterator[str]:
    words_by_class = {name: endless_shuffles(words, rng) for name, words in vocabulary().items()}
    for pattern in endless_shuffles(PATTERNS, rng):
        yield re.sub(r"\{(\w+)\}", lambda slot: next(words_by_class[slot[1]]), pattern).capitalize()
