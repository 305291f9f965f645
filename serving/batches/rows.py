"""Reading a batch file: plain lines, `id|text`, a table with a header, or JSON Lines."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hwtts import tables
from hwtts.errors import HwttsError
from hwtts.files import read_text, reading
from hwtts.output.formats import is_format
from hwtts.synthesis.voices.bundled import bundled_voices

MAX_FILE_BYTES = 100_000_000
MAX_ROW_CHARACTERS = 50_000
MAX_ID_BYTES = 200

_REQUIRED = {"text": ("text", "sentence", "transcript", "prompt", "input", "script", "line")}
_OPTIONAL = {"id": ("id", "file", "filename", "name", "key"), "voice": ("voice",), "rate": ("rate", "speed")}
_COLUMNS = _REQUIRED | _OPTIONAL
_TABLE_EXTENSIONS = (".csv", ".tsv", ".psv")
_JSON_EXTENSIONS = (".jsonl", ".ndjson", ".json")
# What some file system refuses or reads as a path. A leading dot would hide the file.
_UNSAFE_ID = re.compile(
    r'^\.|[/\\<>:"|?*\x00-\x1f\x7f\ud800-\udfff]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)
_ID_AND_TAB = re.compile(r"[\w.-]*\w\t")
_ID_AND_COMMA = re.compile(r'[\w.-]+[,;]"?[^\W\d]')
_BARE_PIPE = re.compile(r"\S\||\|\S")

Cells = Mapping[str, str]
_Records = Iterator[
    tuple[int, Callable[[], Cells]]
]  # Each row's line, and a way to get its cells or its fault.


class Row(NamedTuple):
    line: int
    name: str  # Of its audio file, without the extension.
    text: str
    voice: str | None = None
    rate: float | None = None


class BadRow(NamedTuple):
    line: int
    message: str  # The reason and the remedy.


def read_rows(path: Path) -> list[Row | BadRow]:
    """Every non-empty row. No two good ones share a name, even where letter case is ignored."""
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise HwttsError(f"{path}: a batch file may hold {MAX_FILE_BYTES // 10**6} MB at most. Split it.")
    rows: list[Row | BadRow] = []
    owners: dict[str, int] = {}
    for line, cells in _records(path, read_text(path).split("\n")):
        try:
            row = _checked(line, cells())
            if (owner := owners.setdefault(name_key(row.name), line)) != line:
                raise HwttsError(f"line {owner} already has the name {row.name!r}. Give this row another id.")
            rows.append(row)
        except HwttsError as error:
            rows.append(BadRow(line, str(error)))
    if not rows:
        raise HwttsError(f"{path}: the file has no rows to speak. Put one text on each line.")
    return rows


def name_key(name: str) -> str:
    """Equal for names that macOS or Windows would take for one file."""
    return unicodedata.normalize("NFC", name).casefold()


def _records(path: Path, lines: Sequence[str]) -> _Records:
    extension = path.suffix.lower()
    filled = [(number, line.strip().lstrip("\ufeff")) for number, line in enumerate(lines, 1) if line.strip()]
    if not filled:
        return iter(())
    if extension in _JSON_EXTENSIONS or re.match(r'\{\s*"', filled[0][1]):
        if filled[0][1].startswith("["):
            raise HwttsError(f"{path}: this is a JSON array. Write JSON Lines: one object on each line.")
        return ((number, partial(_json_cells, line)) for number, line in filled)
    is_table = extension in _TABLE_EXTENSIONS
    header = tables.find_header(path, lines, _REQUIRED, _OPTIONAL)
    if header and _is_header(header, [line for number, line in filled if number < header.line], is_table):
        rows = tables.rows_below(header, path, lines)
        return ((number, partial(_table_cells, header, cells)) for number, cells in rows)
    return _headless_records(path, [(number, line) for number, line in filled if line.strip("| ")], is_table)


def _is_header(header: tables.Header, above: Sequence[str], is_table: bool) -> bool:
    """A row that happens to say "Text" or "Name, line" is there to be spoken, and so is all above it."""
    if any(_BARE_PIPE.search(line.strip("|")) for line in above):
        return False
    return is_table or (len(header.positions) > 1 and (not above or header.separator in "|\t"))


def _headless_records(path: Path, filled: Sequence[tuple[int, str]], is_table: bool) -> _Records:
    if all(_ID_AND_TAB.match(line) for _, line in filled):
        filled = [(number, line.replace("\t", "|")) for number, line in filled]
    elif (is_table and 2 * sum("|" in line for _, line in filled) <= len(filled)) or (
        len(filled) > 1 and all(_ID_AND_COMMA.match(line) for _, line in filled)
    ):
        raise HwttsError(f"{path}: found no header with a 'text' column. Start the file with one: id,text")
    # LJSpeech's layout gives each text twice: as written, then normalised, which is mostly the same.
    n_repeats = sum(len(parts := line.split("|")) == 3 and parts[1] == parts[2] for _, line in filled)
    return ((number, partial(_line_cells, line, 3 * n_repeats >= len(filled))) for number, line in filled)


def _line_cells(line: str, has_normalised_text: bool) -> Cells:
    if "|" not in line:
        return {"text": line}
    if line.startswith('"') and line.endswith('"') and '"|"' in line:  # Saved with every cell quoted.
        line = line[1:-1].replace('"|"', "|").replace('""', '"')
    name, _, text = line.partition("|")
    if " " in name.strip() and name.endswith(" ") and text.startswith(" "):
        raise HwttsError(
            "this | may end an id or be part of the text. Write id|text, or start the line with |."
        )
    parts = tables.trim_cells(text.split("|"))
    if has_normalised_text and len(parts) == 2:
        return {"id": name, "text": parts[1]}
    if len(parts) <= 1 or (len(parts) in (2, 3) and _may_be_a_voice(parts[1])):
        return dict(zip(("id", "text", "voice", "rate"), (name, *parts), strict=False))
    if _BARE_PIPE.search(text):
        raise HwttsError(
            f"{parts[1][:40]!r} is no voice. Write id|text|voice|rate, or put spaces around a | in the text."
        )
    return {"id": name, "text": text}


def _may_be_a_voice(cell: str) -> bool:
    return not cell or cell.lower().endswith(".voice") or cell.lower() in bundled_voices()


def _table_cells(header: tables.Header, cells: Sequence[str]) -> Cells:
    if len(cells) > len(header.cells):
        raise HwttsError(". ".join(tables.overflow(header, cells)))
    return tables.named_cells(header, cells)


def _json_cells(line: str) -> Cells:
    try:
        record = json.loads(line, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise HwttsError('this is not a JSON object. Write one on each line, like {"text": "Hello."}.')
    values = list(record.values())
    cells = {name: values[at] for name, at in tables.find_columns(list(record), _COLUMNS).items()}
    for name, value in cells.items():
        if not isinstance(value, str | None):
            raise HwttsError(f"'{name}' is neither a string nor a number. Make it one.")
    return {name: value for name, value in cells.items() if value is not None}


def _checked(line: int, cells: Cells) -> Row:
    name, text, voice, rate = (cells.get(column, "").strip() for column in ("id", "text", "voice", "rate"))
    if not text:
        raise HwttsError("the text is missing. Add it, or delete the row.")
    if len(text) > MAX_ROW_CHARACTERS:
        raise HwttsError(
            f"the text is over {MAX_ROW_CHARACTERS:,} characters. Split it, or use hwtts synth -f."
        )
    stem, dot, extension = name.rpartition(".")
    if stem and dot and is_format(extension.lower()):
        name = stem
    if _UNSAFE_ID.search(name) or len(name.encode()) > MAX_ID_BYTES:
        raise HwttsError(
            f"the id {name[:40]!r} cannot name a file. Use up to {MAX_ID_BYTES} letters, digits, - and _."
        )
    text = text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair; no file can.
    pace = tables.parse_number(rate.removesuffix("x"), "rate") if rate else None
    return Row(line, name or f"{line:06}", text, voice or None, pace)
