"""Which clips a voice learns from, and which are held out."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hwtts.errors import HwttsError, option_name

HELD_OUT_SHARE = 0.06
_FEWEST_TEXTS_TO_HOLD_OUT = 5


class Transcribed(Protocol):
    @property
    def text(self) -> str: ...


class Split(NamedTuple):
    """Indices, in corpus order. Only `train` is never empty."""

    train: tuple[int, ...]
    validation: tuple[int, ...]
    test: tuple[int, ...]


def split(utterances: Sequence[Transcribed], test: int | None = None, validation: int | None = None) -> Split:
    """The last `test` clips, the `validation` before them, and the rest. Each is 6% by default.

    Takes of one text stay together, where the first of them stands, so a set can exceed its count. By
    default nothing is held out of fewer than five texts.
    """
    takes: dict[str, list[int]] = {}
    for index, utterance in enumerate(utterances):
        takes.setdefault(re.sub(r"[\W_]", "", utterance.text.casefold()), []).append(index)
    groups = list(takes.values())
    n_texts = len(groups)

    def hold_out(count: int | None) -> tuple[int, ...]:
        spare = 0
        if count is None:
            count, spare = max(1, round(HELD_OUT_SHARE * len(utterances))), _FEWEST_TEXTS_TO_HOLD_OUT - 2
            count *= n_texts >= _FEWEST_TEXTS_TO_HOLD_OUT
        held: list[int] = []
        while len(held) < count and len(groups) > spare:
            held += groups.pop()
        return tuple(sorted(held))

    test_set, validation_set = hold_out(test), hold_out(validation)
    if not groups:
        raise HwttsError(
            f"the test and validation sets take all {len(utterances)} usable clips, "
            f"which leaves none to train on. Lower {option_name('test')} and {option_name('validation')}."
        )
    return Split(tuple(sorted(index for group in groups for index in group)), validation_set, test_set)
