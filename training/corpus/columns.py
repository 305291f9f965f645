"""What the columns of a table without a header hold, judged by their contents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)")
_MEASUREMENT = re.compile(r"\d+([.,:]\d+)+ ?s?")
_MOST = 0.7
_FEW_ROWS = 4  # Too few to expect any speaker to repeat.


@dataclass(frozen=True)
class Roles:
    texts: list[int]  # Spellings of one transcript. The last that is filled is the normalised one.
    speaker: int | None
    labels: list[int]  # Short values that are no part of the text: the speaker, a duration, a language.


def assign_roles(rows: Sequence[Sequence[str]], audio: int) -> Roles | None:
    """`audio` is the column of file names. A column that fits no role is left out. None if none is text."""
    width = max(2, *map(len, rows))
    columns = {at: [row[at] if at < len(row) else "" for row in rows] for at in range(width) if at != audio}
    main = max(columns, key=lambda at: _wordiness(columns[at]))
    if len(rows) > 2 and len(set(columns[main])) == 1 and re.fullmatch(r"[\w-]+", columns[main][0]):
        return None
    may_be_unique = len(rows) <= _FEW_ROWS and not all(map(_is_label, columns[main]))
    texts, speakers, labels = [], [], []
    for at, cells in columns.items():
        filled = [cell for cell in cells if cell]
        if at == main or _same_words(cells, columns[main]):
            texts.append(at)
        elif sum(map(_is_label, filled)) >= _MOST * len(cells):
            labels.append(at)
            repeats = len(set(filled)) <= len(filled) / 2
            is_count = all(map(str.isdigit, filled)) and (at < audio or not may_be_unique)
            if (repeats or not is_count) and not any(map(_MEASUREMENT.fullmatch, filled)):
                speakers.append(at)
    texts.sort(key=lambda at: -sum(map(str.isdigit, "".join(columns[at]))))
    return Roles(texts, speakers[0] if speakers else None, labels)


def _wordiness(cells: Sequence[str]) -> tuple[bool, int]:
    """Whether the cells are mostly sentences, and how many letters the different ones have."""
    sentences = sum(not _is_label(cell) and bool(_WORD.search(cell)) for cell in cells)
    return sentences * 2 > len(cells), sum(map(len, _WORD.findall(" ".join(set(cells)))))


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= 3 and not cell.endswith((".", "?", "!", ",", '"'))


def _same_words(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether most rows share half their words, as "It cost $5" does with its spelled-out form."""
    alike = []
    for one, other in zip(first, second, strict=True):
        if one and other:
            words, others = (set(_WORD.findall(cell.casefold())) for cell in (one, other))
            if _is_label(one) and not _is_label(other):  # A sentence may well mention its speaker.
                alike.append(bool(words) and len(words & others) > len(others) / 2)
            elif words or not _is_label(one):
                alike.append(len(words & others) >= min(len(words), len(others)) / 2)
    return sum(alike) >= len(alike) / 2 > 0
