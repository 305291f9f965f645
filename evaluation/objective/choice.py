"""Which of a corpus's sentences to score, given what each voice has learned from."""

from collections.abc import Sequence

from hwtts.training.preparation.split import HELD_OUT_SHARE
from hwtts.training.seen_sentences import SeenSentences

MOST_UNSEEN = 200  # Of a corpus that is new to the voices. More would hardly narrow the intervals.


def choose(ids: Sequence[str], seen_by_voice: Sequence[SeenSentences], last: int | None = None) -> list[str]:
    """The `last` sentences if that is given, and otherwise the fairest set that is not empty."""
    if last is not None:
        return list(ids[-last:])
    learned = {id_ for seen in seen_by_voice for id_ in seen.train | seen.validation}
    held_out = [id_ for id_ in ids if any(id_ in seen.test for seen in seen_by_voice)]
    return (
        [id_ for id_ in held_out if id_ not in learned]
        or [id_ for id_ in ids if id_ not in learned][-MOST_UNSEEN:]
        or held_out
        or list(ids[-max(1, round(HELD_OUT_SHARE * len(ids))) :])
    )
