"""The table of ratings: the paper's six measures and overall quality, each from 0 to 1."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwtts.errors import HwttsError
from hwtts.tables import Row, parse_number, read_table

Doubles = NDArray[np.float64]

MEASURES = ("naturalness", "intelligibility", "comprehensibility", "tone", "vowel", "consonant")
QUALITY = "quality"
LABELS = ("listener", "system", "block")
SOURCE = "source"
MODEL_LABELLED = "model-labelled"
MAX_MB = 50

# The short ones head the paper's Table 2.
_OTHER_SPELLINGS = {
    "naturalness": ("natural",),
    "intelligibility": ("intell",),
    "comprehensibility": ("comp", "comprehension"),
    "tone": ("tone correctness", "tones", "stress"),
    "vowel": ("vowel correctness", "vowels"),
    "consonant": ("consonant correctness", "consonants", "cons"),
    QUALITY: ("overall quality", "voice quality"),
}


@dataclass(frozen=True, eq=False)
class Ratings:
    path: Path
    measures: Doubles  # (n_rows, 6)
    quality: Doubles  # (n_rows,), or empty if it was not asked for.
    labels: list[dict[str, str]]  # For each row, those of LABELS that the table has.


def read_ratings(path: Path, *, with_quality: bool = True) -> Ratings:
    names = (*MEASURES, QUALITY) if with_quality else MEASURES
    required = {name: (name, *_OTHER_SPELLINGS[name]) for name in names}
    rows = read_table(path, required, {name: (name,) for name in (*LABELS, SOURCE)}, MAX_MB)
    if not rows:
        raise HwttsError(f"{path}: the table has a header but no rows. Add the ratings below it.")
    for row in rows:
        if MODEL_LABELLED in row.cells.get(SOURCE, "").lower():
            raise HwttsError(
                f"{path}:{row.line}: this row is model-labelled, and a recogniser rates neither naturalness "
                "nor quality. Give a table of people's ratings."
            )
    values = np.array([[_on_scale(path, row, name) for name in names] for row in rows])
    labels = [{name: row.cells[name] for name in LABELS if name in row.cells} for row in rows]
    return Ratings(path, values[:, : len(MEASURES)], values[:, len(MEASURES) :].ravel(), labels)


def _on_scale(path: Path, row: Row, name: str) -> float:
    where = f"{path}:{row.line}: {name}"
    value = parse_number(row.cells[name], where)
    if not 0 <= value <= 1:
        raise HwttsError(
            f"{where} is {value:g}, off the scale of 0 to 1. "
            "Rescale it: a rating r of 1 to 5 becomes (r - 1) / 4, and 85 per cent becomes 0.85."
        )
    return value
