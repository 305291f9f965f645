"""The table that the quality network reads: a row for each listener, system and block."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hwtts.errors import HwttsError, option_name
from hwtts.evaluation.listening.marking import Marks
from hwtts.evaluation.listening.responses import PERSON
from hwtts.evaluation.listening.scoring import COLUMNS, Panel
from hwtts.evaluation.quality.ratings import LABELS, SOURCE
from hwtts.files import check_writable, reading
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


def ratings_tables(panels: Sequence[Panel], folder: Path, output: Path | None) -> dict[Path, RatingsTable]:
    """People's and models' rows never share a file. `output` is for the people's, if there are any."""
    people = [panel for panel in panels if panel.source == PERSON]
    models = [panel for panel in panels if panel.source != PERSON]
    if output and not people:
        return {output: RatingsTable.of(models)}
    path = output or folder / "ratings.csv"
    by_path = {path: people, path.with_stem(f"{path.stem}-model-labelled"): models}
    return {file: RatingsTable.of(members) for file, members in by_path.items() if members}


def write_tables(tables: Mapping[Path, RatingsTable], *, force: bool) -> None:
    """None is written if one would lose something."""
    for path, table in tables.items():
        check_writable(path)
        if path.is_file() and not force and not table.holds_all_of(path):
            raise HwttsError(
                f"{path}: it has edits or other rows, which would be lost. "
                f"Give {option_name('output', flag='-o')} another name, or add {option_name('force', True)}."
            )
    for path, table in tables.items():
        table.write(path)


def _pooled(marks: Sequence[Marks], measure: str) -> float | None:
    tallies = [one.tallies[measure] for one in marks if measure in one.tallies]
    return round(sum(t.points for t in tallies) / sum(t.out_of for t in tallies), 4) if tallies else None
