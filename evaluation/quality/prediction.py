"""A predicted score, and one of the paper's five classes, for each row of a table."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import Any

from hwtts.evaluation.quality.fitting import predict_scores
from hwtts.evaluation.quality.network import Network
from hwtts.evaluation.quality.ratings import LABELS, Ratings
from hwtts.files import TEXT_ENCODING, protect_other_kinds
from hwtts.tables import write_table

CLASS_NAMES = {1: "very high", 2: "high", 3: "medium", 4: "low", 5: "very low"}
_CLASS_EDGES = (0.2, 0.4, 0.6, 0.8)
_MAX_HEADER_BYTES = 1000


def quality_class(score: float) -> int:
    """Equal fifths of the scale. A score on an edge takes the better class."""
    return len(CLASS_NAMES) - bisect_right(_CLASS_EDGES, score)


def predict_rows(network: Network, ratings: Ratings) -> list[dict[str, Any]]:
    rows = []
    scores = predict_scores(network, ratings.measures).round(4).tolist()  # So the class fits what is shown.
    for number, (labels, score) in enumerate(zip(ratings.labels, scores, strict=True), 1):
        grade = quality_class(score)
        rows.append(
            {"row": number, **labels, "predicted_score": score, "class": grade, "label": CLASS_NAMES[grade]}
        )
    return rows


def write_predictions(rows: list[dict[str, Any]], path: Path) -> None:
    protect_other_kinds(path, None, "a table of predictions", _has_only_predictions)
    write_table(path, list(rows[0]), (row.values() for row in rows))


def _has_only_predictions(path: Path) -> bool:
    """Not so a table of ratings into which predictions were pasted."""
    with path.open("rb") as file:
        header = file.readline(_MAX_HEADER_BYTES).decode(TEXT_ENCODING, "replace")
    return set(re.findall(r"\w+", header)) - set(LABELS) == {"row", "predicted_score", "class", "label"}
