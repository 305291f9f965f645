"""The rows of a batch file, each with the name of its audio file or with its fault."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from hwtts import tables
from hwtts.errors import HwttsError
from hwtts.output.formats import is_format
from hwtts.serving.batches.layouts import Layout, split_batch

MAX_FILE_MB = 100
MAX_ROW_CHARACTERS = 50_000
MAX_ID_BYTES = 200

# What some file system refuses or reads as a path. A leading dot would hide the file.
_UNSAFE_ID = re.compile(
    r'^\.|[/\\<>:"|?*\x00-\x1f\x7f\ud800-\udfff]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    name: str  # Of its audio file, without the extension.
    text: str
    voice: str | None = None
    rate: float | None = None


class BadRow(NamedTuple):
    line: int
    message: str  # The reason and the remedy.


def read_rows(path: Path, layout: Layout) -> list[Row | BadRow]:
    """Every non-empty row. No two good ones share a name, even where letter case is ignored."""
    rows: list[Row | BadRow] = []
    owners: dict[str, int] = {}
    for line, cells, fault in split_batch(path, tables.read_lines(path, MAX_FILE_MB), layout):
        try:
            if fault:
                raise HwttsError(fault)
            row = _checked(line, cells)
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


def _checked(line: int, cells: dict[str, str]) -> Row:
    name, text, voice, rate = (cells.get(column, "") for column in ("id", "text", "voice", "rate"))
    if not text:
        raise HwttsError("the text is missing. Add it, or delete the row.")
    if len(text) > MAX_ROW_CHARACTERS:
        raise HwttsError(f"the text is over {MAX_ROW_CHARACTERS:,} characters. Split it, or use hwtts synth.")
    stem, dot, extension = name.rpartition(".")
    if stem and dot and is_format(extension.lower()):
        name = stem
    if _UNSAFE_ID.search(name) or len(name.encode()) > MAX_ID_BYTES:
        raise HwttsError(
            f"the id {name[:40]!r} cannot name a file. Use up to {MAX_ID_BYTES} letters, digits, - and _."
        )
    # JSON can hold a NUL or half of a surrogate pair; the manifest cannot.
    text = text.replace("\0", " ").encode(errors="replace").decode()
    pace = tables.parse_number(rate.removesuffix("x"), "rate") if rate else None
    return Row(line, name or f"{line:06}", text, voice or None, pace)
