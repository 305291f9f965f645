"""What is said in a listening test, and in which block."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, count, islice
from pathlib import Path
from random import Random
from unicodedata import normalize

from anyascii import anyascii

from hwtts.errors import HwttsError
from hwtts.evaluation.listening.unpredictable import DATA, endless_shuffles, unpredictable_sentences
from hwtts.evaluation.listening.words import sounds_of
from hwtts.files import read_text

CARRIER = "Now we will say {} again."
SET_SIZE = 6
MAX_SYSTEMS = 8
MAX_BLOCKS = 200
MAX_RHYMES = 1200
_MAX_LINES = 5000
_MAX_LINE_CHARS = 300
_COMMENT = re.compile(r'#(?!\d)|"?sep=')  # Excel may open a file with the second.

RhymeSet = tuple[str, ...]


class Part(StrEnum):
    """In the order in which they come within a block."""

    RHYME = "rhyme"
    SENTENCE = "sentence"
    NATURALNESS = "naturalness"
    QUALITY = "quality"


@dataclass(frozen=True)
class Prompt:
    part: Part
    block: int
    text: str
    word: str = ""  # In the rhyme test: the one that is said, among `choices`.
    choices: RhymeSet = ()


@dataclass(frozen=True)
class Material:
    """The same values always give the same texts."""

    blocks: int = 24  # For each listener, like `rhymes`.
    rhymes: int = 50
    seed: int = 0
    rhyme_sets: Path | None = None
    sentences: Path | None = None

    def __post_init__(self) -> None:
        for name, value, most in (("blocks", self.blocks, MAX_BLOCKS), ("rhymes", self.rhymes, MAX_RHYMES)):
            if not 1 <= value <= most:
                raise HwttsError(f"a test cannot have {value} {name}. Choose 1 to {most}.")

    def prompts(self, n_systems: int) -> list[Prompt]:
        """Block by block. The counts are rounded up so that the systems can share them equally."""
        return sorted(self._prompts([n_systems]), key=lambda prompt: prompt.block)

    def texts(self) -> list[str]:
        """With a few to spare, so that one list serves for any number of systems."""
        return list(dict.fromkeys(prompt.text for prompt in self._prompts(list(range(1, MAX_SYSTEMS + 1)))))

    def _prompts(self, system_counts: list[int]) -> Iterator[Prompt]:
        def rounded_up(wanted: int) -> int:
            return max(n * math.ceil(wanted / n) for n in system_counts)

        n_blocks, n_rhymes = rounded_up(self.blocks), rounded_up(max(self.rhymes, self.blocks))
        sets = read_rhyme_sets(self.rhyme_sets or DATA / "rhyme-sets.txt")
        for index, (word, choices) in enumerate(islice(_rhyme_words(sets, self._rng("rhyme")), n_rhymes)):
            yield Prompt(Part.RHYME, index % n_blocks, CARRIER.format(word), word, choices)
        for block, text in enumerate(islice(unpredictable_sentences(self._rng("sentence")), n_blocks)):
            yield Prompt(Part.SENTENCE, block, text)
        rated = endless_shuffles(read_sentences(self.sentences or DATA / "sentences.txt"), self._rng("rated"))
        for block in range(n_blocks):
            yield Prompt(Part.NATURALNESS, block, next(rated))
            yield Prompt(Part.QUALITY, block, next(rated))

    def _rng(self, purpose: str) -> Random:
        return Random(f"{purpose} {self.seed}")


def read_rhyme_sets(path: Path) -> list[RhymeSet]:
    """Six words to a line, between spaces or any separator. A line may start with its number."""
    sets = []
    for number, line in _lines(path):
        plain = re.sub(r"^\W*\d+\b", "", normalize("NFKC", line).lower().replace("’", "'"))
        words = sorted(re.findall(r"\w+(?:['-]\w+)*", plain))
        if len(words) != SET_SIZE:
            raise HwttsError(
                f"{path}:{number}: a rhyme set has {SET_SIZE} words, and this line has {len(words)}. "
                "Mend it, or start it with # if it is a title."
            )
        for word in words:
            if not re.fullmatch(r"[a-z'à-ÿ]{1,30}", word):
                raise HwttsError(
                    f"{path}:{number}: '{word[:40]}' is not a plain word. "
                    "Use English letters only, or start the line with # if it is a header."
                )
        words = list(map(anyascii, words))
        for a, b in combinations(words, 2):
            if sounds_of(a) & sounds_of(b):
                raise HwttsError(f"{path}:{number}: '{a}' and '{b}' sound the same. Replace one.")
        sets.append(tuple(words))
    return sets


def read_sentences(path: Path) -> list[str]:
    return [line for _, line in _lines(path)]


def _lines(path: Path) -> list[tuple[int, str]]:
    """Those with something to say, and their numbers."""
    numbered = enumerate((" ".join(line.split()) for line in read_text(path).split("\n")), 1)
    lines = [(n, line) for n, line in numbered if re.search(r"[^\W_]", line) and not _COMMENT.match(line)]
    if not lines:
        raise HwttsError(f"{path}: the file has no words. Put one item on each line.")
    if len(lines) > _MAX_LINES:
        raise HwttsError(f"{path}: the file has over {_MAX_LINES:,} lines. Choose fewer.")
    for number, line in lines:
        if len(line) > _MAX_LINE_CHARS:
            raise HwttsError(f"{path}:{number}: the line is over {_MAX_LINE_CHARS} characters. Split it.")
    return lines


def _rhyme_words(sets: list[RhymeSet], rng: Random) -> Iterator[tuple[str, RhymeSet]]:
    """Every set once, then every set with another of its words, and so on."""
    orders = [rng.sample(words, len(words)) for words in sets]
    for turn in count():
        for index in rng.sample(range(len(sets)), len(sets)):
            yield orders[index][turn % SET_SIZE], sets[index]
