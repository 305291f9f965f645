"""How close voices come to their speaker's recordings."""

from hwtts.evaluation.objective.comparison import evaluate

__all__ = ["evaluate"]
