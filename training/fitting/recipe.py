"""What to train and how: the default recipe. Needs no torch."""

from dataclasses import dataclass, replace
from typing import Literal

from hwtts.models.config import BlockConfig, NetworkConfig, StackConfig

Optimiser = Literal["adamw", "sgd"]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float  # The peak of one cycle.
    batch_size: int = 8  # Sentences, on each process.
    optimiser: Optimiser = "adamw"
    weight_decay: float = 0.0


@dataclass(frozen=True)
class Recipe:
    name: str
    acoustic: NetworkConfig
    acoustic_schedule: Schedule
    duration: NetworkConfig
    duration_schedule: Schedule
    # "trajectory" is the distance after MLPG; "frame" is the paper's mean squared error before it.
    loss: Literal["trajectory", "frame"] = "trajectory"
    frame_period_ms: float = 10.0


_BLOCK = BlockConfig(activation="relu", kernel=5, layer_norm=True, dropout=0.1)

DEFAULT = Recipe(
    name="default",
    acoustic=NetworkConfig(
        stacks={
            "mgc": StackConfig(128, blocks=3, phone_blocks=4),
            "f0": StackConfig(64, blocks=2, phone_blocks=3, dilated=True),
            "bap": StackConfig(32, blocks=1),
        },
        block=_BLOCK,
        input_dropout=0.1,
    ),
    acoustic_schedule=Schedule(epochs=18, learning_rate=4e-3, weight_decay=0.1),
    duration=NetworkConfig({"all": StackConfig(96, blocks=3)}, _BLOCK, input_dropout=0.1),
    duration_schedule=Schedule(epochs=10, learning_rate=3e-3, batch_size=16, weight_decay=0.1),
)

_USUAL_MINUTES = 50
_EPOCH_FACTOR_RANGE = (0.3, 2.0)
_STARTED_RATE_FACTOR, _STARTED_EPOCH_FACTOR = 0.5, 0.65


def adapted(recipe: Recipe, minutes: float, *, is_started: bool) -> Recipe:
    """Fewer passes over a larger corpus, and fewer, smaller steps away from a voice that already speaks."""
    lowest, highest = _EPOCH_FACTOR_RANGE
    factor = min(max((_USUAL_MINUTES / minutes) ** 0.5, lowest), highest)
    factor *= _STARTED_EPOCH_FACTOR if is_started else 1

    def adapt(schedule: Schedule) -> Schedule:
        rate = schedule.learning_rate * (_STARTED_RATE_FACTOR if is_started else 1)
        return replace(schedule, epochs=round(schedule.epochs * factor), learning_rate=rate)

    return replace(
        recipe,
        acoustic_schedule=adapt(recipe.acoustic_schedule),
        duration_schedule=adapt(recipe.duration_schedule),
    )
