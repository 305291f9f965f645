"""The table that the quality network reads: a row for each listener, system and block."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hwtts.evaluation.listening.marking import Marks
from hwtts.evaluation.listening.responses import PERSON
from hwtts.evaluation.listening.scoring import COLUMNS, Panel
from hwtts.evaluation.quality.ratings import LABELS, SOURCE
from hwtts.files import reading
from hwtts.tables import write_table


@dataclass(frozen=True)
class RatingsTable:
    rows: list[tuple[object, ...]]
    n_unfinished: int  # People's blocks that lack a measure. The network could not use them.

    @classmethod
    def of(cls, panels: Sequence[Panel]) -> "RatingsTable":
        rows: list[tuple[object, ...]] = []
        n_unfinished = 0
        for panel in panels:
            blocks: defaultdict[tuple[str, str, int], list[Marks]] = defaultdict(list)
            for one in panel.answers:
                blocks[one.listener, one.trial.system, one.trial.prompt.block + 1].append(one.marks)
            for labels, marks in sorted(blocks.items()):
                values = [_pooled(marks, measure) for measure in COLUMNS]
                if panel.source == PERSON and None in values:
                    n_unfinished += 1
                else:
                    rows.append((*labels, *values, panel.source))
        return cls(rows, n_unfinished)

    def write(self, path: Path) -> None:
        write_table(path, (*LABELS, *COLUMNS, SOURCE), self.rows)

    def holds_all_of(self, path: Path) -> bool:
        """True of a table that an earlier run wrote from fewer responses, unless it has been edited."""
        with TemporaryDirectory() as scratch:
            self.write(copy := Path(scratch, path.name))
            lines = set(copy.read_bytes().splitlines())
        with reading(path):
            return lines.issuperset(path.read_bytes().splitlines())


def _pooled(marks: Sequence[Marks], measure: str) -> float | None:
    tallies = [one.tallies[measure] for one in marks if measure in one.tallies]
    return round(sum(t.points for t in tallies) / sum(t.out_of for t in tallies), 4) if tallies else None
