"""Tables, delimited or as JSON Lines, read as spreadsheets save them and as people type them."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hwtts.errors import HwttsError
from hwtts.files import TEXT_ENCODING, read_text, reading, replacing

Columns = Mapping[str, Sequence[str]]  # A column's name -> its header's spellings, the best first.

SEPARATORS = "\t|;,"
MAX_TITLE_ROWS = 50

_ONE_COLUMN = "\x1f"  # A separator that no table has.
_EXCEL_HINT = re.compile(r'\A(\s*)"?sep=[\t|;,]"?[\t|;, ]*$', re.IGNORECASE | re.MULTILINE)
_FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?!\1)(?:[.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By column name, without outer spaces. A column that the table lacks is absent.
    fault: str = ""  # Why the row cannot be read, and the remedy.


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    positions: dict[str, int]  # Of the columns that were asked for.


def read_lines(path: Path, max_mb: float = math.inf) -> list[str]:
    """Without Excel's opening "sep=;", and without the byte-order marks that joining files leaves."""
    with reading(path):
        if path.stat().st_size > max_mb * 1e6:
            raise HwttsError(f"{path}: the file is over {max_mb} MB. Split it.")
    return _EXCEL_HINT.sub(r"\1", read_text(path).replace("\ufeff", "")).split("\n")


def read_table(path: Path, required: Columns, optional: Columns, max_mb: float = math.inf) -> list[Row]:
    """The rows below the header, which is found by its column names. Other columns are ignored."""
    lines = read_lines(path, max_mb)
    if not (header := find_header(lines, required, optional)):
        if not (nearest := find_header(lines, {}, required)):
            raise HwttsError(f"{path}: found no header row. Start the file with: {','.join(required)}")
        missing = next(name for name in required if name not in nearest.positions)
        raise HwttsError(
            f"{path}:{nearest.line}: the header has no column called '{missing}'. Add or rename one."
        )
    check_header(path, lines, header)
    rows = list(named_rows(lines, header))
    if bad := next((row for row in rows if row.fault), None):
        raise HwttsError(f"{path}:{bad.line}: {bad.fault}")
    return rows


def find_header(lines: Sequence[str], required: Columns, optional: Columns) -> Header | None:
    """The first row near the top that names all required columns, and the most optional ones."""
    best: Header | None = None
    for number, line in islice((each for each in enumerate(lines, 1) if each[1].strip()), MAX_TITLE_ROWS):
        for separator in [mark for mark in SEPARATORS if mark in line] or _ONE_COLUMN:
            cells = split_line(line, separator)
            positions = find_columns(cells, {**required, **optional})
            if positions.keys() >= required.keys() and len(positions) > (len(best.positions) if best else 0):
                best = Header(number, separator, cells, positions)
    return best


def check_header(path: Path, lines: Sequence[str], header: Header) -> list[int]:
    """Returns the lines of its title. One that could be a row of the table is never dropped as such."""
    keys = list(map(_key, header.cells))
    if twice := [header.cells[at] for at in header.positions.values() if keys.count(keys[at]) > 1]:
        raise HwttsError(f"{path}:{header.line}: two columns are called '{twice[0]}'. Rename one.")
    titles = []
    for number, cells in split_rows(lines[: header.line - 1], header.separator):
        if sum(map(bool, cells)) >= sum(map(bool, header.cells)):
            raise HwttsError(
                f"{path}:{number}: this row is above what looks like the header, on line {header.line}. "
                "Start the file with a header that names the columns."
            )
        titles.append(number)
    return titles


def named_rows(lines: Sequence[str], header: Header) -> Iterator[Row]:
    """The rows below the header, without the copies of it that joining files leaves."""
    for line, cells in split_rows(lines, header.separator, header.line):
        fault = ""
        if len(cells) > len(header.cells):
            fault = f"the row has {len(cells)} cells, but the table has {len(header.cells)} columns. "
            fault += f"Put double quotes around text that holds {header.separator!r}, or name the new column."
        if len(cells) == 1 or cells != header.cells:
            yield Row(line, {name: cell_at(cells, at) for name, at in header.positions.items()}, fault)


def split_rows(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row with content, from lines[start] on: its line number, and its cells to the last filled one."""
    while start < len(lines):
        cells, n_lines = lines[start].split(separator), 1
        if '"' in lines[start]:
            cells, n_lines = _quoted_row(lines, start, separator) or (cells, 1)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield start + 1, cells
        start += n_lines


def split_line(line: str, separator: str) -> list[str]:
    return next((cells for _, cells in split_rows([line], separator)), [])


def _quoted_row(lines: Sequence[str], start: int, separator: str) -> tuple[list[str], int] | None:
    """Its cells and its number of lines. None if the quotes were typed as part of the text."""
    following = (lines[at] + "\n" for at in range(start, len(lines)))
    for source in (following, [re.sub(rf'" +(?={re.escape(separator)}|$)', '"', lines[start])]):
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = next(reader)
            # No real cell has both a line break and a tab or pipe: a quotation has swallowed the next rows.
            if separator not in "\t|" or not any("\n" in cell and separator in cell for cell in cells):
                return cells, reader.line_num
    return None


def cell_at(cells: Sequence[str], at: int | None) -> str:
    """Empty past the row's end. It loses the apostrophe that keeps a spreadsheet from running it."""
    cell = cells[at] if at is not None and at < len(cells) else ""
    return cell[1:].strip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def parse_json(text: str) -> object:
    """Numbers stay as they were written. None if it is not JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_int=str, parse_float=str, strict=False)
    return None


def json_row(line: int, record: object, columns: Columns) -> Row:
    if not isinstance(record, dict):
        return Row(line, {}, 'this is not a JSON object. Write one on each line, like {"text": "Hello."}.')
    values = list(record.values())
    named = {name: values[at] for name, at in find_columns(list(record), columns).items()}
    if odd := [name for name, value in named.items() if not isinstance(value, str | None)]:
        return Row(line, {}, f"'{odd[0]}' is neither a string nor a number. Make it one.")
    return Row(line, {name: (value or "").strip() for name, value in named.items()})


def find_columns(cells: Sequence[str], columns: Columns) -> dict[str, int]:
    """The position among a header's `cells` of each column that it names."""
    unclaimed = {_key(cell): position for position, cell in reversed(list(enumerate(cells)))}
    positions = {}
    for name, spellings in columns.items():
        if key := next((key for key in map(_key, spellings) if key in unclaimed), None):
            positions[name] = unclaimed.pop(key)
    return positions


@lru_cache(maxsize=1024)
def _key(spelling: str) -> str:
    """The same for "File Name", "file_name" and "# filename:"."""
    return re.sub(r"[\W_]+", "", spelling).casefold() or spelling


def parse_number(cell: str, where: str) -> float:
    """Accepts 3.5, 3,5, 1,234.5 and 1.234,5. 50% is 0.5, as in a spreadsheet. `where` opens any message."""
    text = cell.strip().lstrip("'").replace("−", "-")
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        readings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise HwttsError(f"{where}: '{cell}' can be read in two ways. Write {readings}.")
    if not _NUMBER.fullmatch(text) and (grouped := _THOUSANDS.fullmatch(text)):
        text = text.replace(grouped[1], "")
    text = text.replace(",", ".")
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        found = f"{cell[:40]!r} is not a number" if cell.strip() else "the number is missing"
        raise HwttsError(f"{where}: {found}. Write one like 3 or 3.5.")
    return float(text) / scale


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """CSV, or tab-separated for a .tsv name. Text that would be a formula gets an apostrophe before it."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in (header, *rows))
    text = buffer.getvalue()
    with replacing(path) as file:
        file.write(text.encode("ascii" if text.isascii() else TEXT_ENCODING))  # Excel needs the BOM.


def _guarded(value: object) -> str:
    text = "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
