"""From responses to each system's measures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from hwtts.evaluation.listening.key import Key, ListeningTrial
from hwtts.evaluation.listening.marking import TOP_RATING, Marks, mark
from hwtts.evaluation.listening.material import Part
from hwtts.evaluation.listening.responses import PERSON, Response
from hwtts.evaluation.listening.significance import ALPHA, Scores, holm, interval, p_value
from hwtts.evaluation.quality.ratings import MEASURES, QUALITY, SOURCE

COLUMNS = (*MEASURES, QUALITY)
_CONFUSIONS_SHOWN = 8


@dataclass(frozen=True)
class Marked:
    listener: str
    trial: ListeningTrial
    marks: Marks


@dataclass(frozen=True)
class Panel:
    """Responses that may be pooled: all of the people's, or those of one model."""

    source: str
    listeners: tuple[str, ...]
    answers: tuple[Marked, ...]


def mark_panels(key: Key, responses: Sequence[Response]) -> list[Panel]:
    ordered = sorted(responses, key=lambda response: response.listener)
    people = [response for response in ordered if response.source == PERSON]
    models = [[response] for response in ordered if response.source != PERSON]
    return [
        Panel(members[0].source, tuple(one.listener for one in members), tuple(_marked(key, members)))
        for members in (people, *models)
        if members
    ]


def summarise(key: Key, panel: Panel) -> dict[str, Any]:
    """Ready for JSON. A system lacks the measures on which the panel gave it no answer."""
    scores = {measure: found for measure in COLUMNS if (found := _scores(key, panel, measure))}
    summary: dict[str, Any] = {
        SOURCE: panel.source,
        "listeners": panel.listeners,
        "systems": {
            system: {
                measure: _estimate(found[system]) for measure, found in scores.items() if system in found
            }
            for system in key.systems
        },
        "differences": [one for measure in scores for one in _differences(measure, scores[measure])],
        "confusions": {system: _confusions(panel, system) for system in key.systems},
    }
    if panel.source == PERSON:
        sizes = Counter({answer.listener: answer.trial.group for answer in panel.answers}.values())
        summary["group_sizes"] = [sizes[group] for group in range(len(key.systems))]
    return summary


def _marked(key: Key, responses: Sequence[Response]) -> Iterator[Marked]:
    for response in responses:
        for trial in key.trials:
            if (answer := response.answers.get(trial.clip)) is not None:
                # A recogniser has no fingers: its misspellings are what it heard.
                marks = mark(trial.prompt, answer, forgive_typos=response.source == PERSON)
                yield Marked(response.listener, trial, marks)


def _scores(key: Key, panel: Panel, measure: str) -> dict[str, Scores]:
    answers = [answer for answer in panel.answers if measure in answer.marks.tallies]
    if not answers:
        return {}
    rows = {listener: row for row, listener in enumerate(panel.listeners)}
    columns = {text: at for at, text in enumerate(dict.fromkeys(one.trial.prompt.text for one in answers))}
    answered = {answer.trial.system for answer in answers}
    grids = {system: np.zeros((2, len(rows), len(columns))) for system in key.systems if system in answered}
    for answer in answers:
        cell = grids[answer.trial.system][:, rows[answer.listener], columns[answer.trial.prompt.text]]
        cell += answer.marks.tallies[measure]
    step = 1 / (TOP_RATING - 1) if measure in (Part.NATURALNESS, Part.QUALITY) else 1
    return {system: Scores(points, out_of, step) for system, (points, out_of) in grids.items()}


def _estimate(scores: Scores) -> dict[str, float]:
    low, high = interval(scores)
    return {"score": scores.mean, "low": low, "high": high, "n": int(scores.out_of.sum())}


def _differences(measure: str, scores: dict[str, Scores]) -> Iterator[dict[str, object]]:
    pairs = list(combinations(sorted(scores, key=lambda system: -scores[system].mean), 2))
    for (better, worse), p in zip(
        pairs, holm([p_value(scores[a], scores[b]) for a, b in pairs]), strict=True
    ):
        yield {
            "measure": measure,
            "better": better,
            "worse": worse,
            "difference": scores[better].mean - scores[worse].mean,
            "p": p,
            "significant": p < ALPHA,
        }


def _confusions(panel: Panel, system: str) -> list[dict[str, object]]:
    answers = (answer for answer in panel.answers if answer.trial.system == system)
    counts = Counter(pair for answer in answers for pair in answer.marks.confusions)
    return [{"said": a, "heard": b, "count": n} for (a, b), n in counts.most_common(_CONFUSIONS_SHOWN)]
