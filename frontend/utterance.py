"""What the frontend makes of text. Named tuples, because one is built for every word."""

from typing import NamedTuple


class Prosody(NamedTuple):
    """How a stretch of words departs from the voice's own manner."""

    rate: float = 1.0
    pitch_semitones: float = 0.0
    volume: float = 1.0  # A factor on the amplitude.
    emphasis: float = 0.0  # -1 reduced, 0 none, 1 moderate, 2 strong.


class Mark(NamedTuple):
    """An SSML mark, at a character offset in the input."""

    name: str
    offset: int


class Word(NamedTuple):
    """One spoken word. The words that one written token expands to share or divide its span."""

    text: str  # Lower-case ASCII letters and apostrophes.
    start: int
    end: int
    is_letter: bool = False  # Spelled: "a" is the letter's name, "s's" its plural or possessive.
    is_capitalised: bool = False
    punctuation: str = ""  # What follows it: one of , ; : - ( ) ... . ? ! or nothing.
    pause: bool = False  # A silence follows it inside the sentence.
    phones: tuple[str, ...] = ()  # ARPAbet, with a stress digit on each vowel.
    pos: str = ""  # Penn Treebank tag.
    prosody: Prosody = Prosody()
    break_s: float | None = None  # The length that SSML asks of the silence after it.
    marks: tuple[Mark, ...] = ()  # Reached just before it.
    is_quoted: bool = False  # Inside quotation marks.


class Sentence(NamedTuple):
    """What is spoken in one go. It has no words only where SSML has a break or marks with none beside."""

    words: tuple[Word, ...]
    # What separates it from the one before: "paragraph", "sentence", or "phrase" inside a split sentence.
    # The gap comes first so that a stream need not wait to learn what follows.
    follows: str = "sentence"
    break_s: float | None = None  # The length that SSML asks of the silence before it.
    end_marks: tuple[Mark, ...] = ()  # Reached after its last word.
