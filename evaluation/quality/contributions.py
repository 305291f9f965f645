"""How much each measure moves a prediction: exact Shapley values."""

from collections.abc import Callable
from itertools import product
from math import comb

import numpy as np

from hwtts.evaluation.quality.ratings import Doubles


def shapley_values(predict: Callable[[Doubles], Doubles], rows: Doubles, background: Doubles) -> Doubles:
    """(n_rows, n_inputs). A row's values add up to its prediction less the background's mean prediction.

    An input that is left out of a coalition takes its values from the background rows.
    """
    n = rows.shape[1]
    values = np.zeros(rows.shape)
    for is_in in product((False, True), repeat=n):
        mixed = np.where(is_in, rows[:, None], background[None])
        mean_prediction = predict(mixed.reshape(-1, n)).reshape(len(rows), -1).mean(axis=1)
        size = sum(is_in)
        for index in range(n):
            if is_in[index]:
                values[:, index] += mean_prediction / (n * comb(n - 1, size - 1))
            else:
                values[:, index] -= mean_prediction / (n * comb(n - 1, size))
    return values
