"""A batch folder's record of its files: what each one says, and what it was made from."""

import re
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from hwtts.errors import HwttsError
from hwtts.files import writing
from hwtts.serving.batches.rows import name_key
from hwtts.tables import read_table, write_table

_WHOLE = "manifest.csv"
_NAME = re.compile(r"manifest(-\d+-of-\d+)?\.csv")


class Shard(NamedTuple):
    number: int = 1  # From 1 to `total`.
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise HwttsError(f"'{text}' is not a shard. Write I/N with I from 1 to N, as in 1/4.")
        return cls(int(found[1]), int(found[2]))


class Entry(NamedTuple):
    """One row. With no checksum it only claims the name: the file was about to be written."""

    file: str
    text: str
    duration: str = ""  # In seconds.
    voice: str = ""
    rate: str = ""
    fingerprint: str = ""  # Of all that decides the samples, this release's version included.
    checksum: str = ""  # Of the file.


class Manifest:
    """Each shard writes its own and reads them all, so shards need no lock and may change in number."""

    def __init__(self, folder: Path, shard: Shard) -> None:
        self._folder = folder
        self.path = folder / (_WHOLE if shard.total == 1 else f"manifest-{shard.number}-of-{shard.total}.csv")
        found = sorted(path for path in folder.glob("manifest*.csv") if _NAME.fullmatch(path.name))
        # A run of the whole batch takes over the manifests of its shards.
        self._absorbed = found if shard.total == 1 else [self.path]
        self._known: dict[str, list[Entry]] = defaultdict(list)
        self.earlier: dict[str, Entry] = {}  # What this manifest held, by file.
        for path in found:
            for entry in _read_entries(path):
                self._known[name_key(entry.file)].append(entry)
                if path in self._absorbed:
                    self.earlier[entry.file] = entry

    def owns(self, file: str) -> bool:
        return name_key(file) in self._known

    def finished(self, file: str, fingerprint: str) -> Entry | None:
        """The entry that shows the file to be whole and up to date."""
        matches = [entry for entry in self._known.get(name_key(file), ()) if entry.fingerprint == fingerprint]
        if not matches or not (self._folder / file).is_file():
            return None
        actual = checksum(self._folder / file)
        return next((entry._replace(file=file) for entry in matches if entry.checksum == actual), None)

    def save(self, entries: list[Entry]) -> None:
        write_table(self.path, Entry._fields, entries)
        for path in self._absorbed:
            if path != self.path:
                with writing(path):
                    path.unlink(missing_ok=True)


def checksum(path: Path) -> str:
    """It opens with letters, so that a spreadsheet does not take it for a number."""
    crc = 0
    with writing(path), path.open("rb", buffering=0) as file:
        while block := file.read(1 << 18):
            crc = zlib.crc32(block, crc)
    return f"crc{crc:08x}"


def _read_entries(path: Path) -> list[Entry]:
    try:
        rows = read_table(path, {field: (field,) for field in Entry._fields})
    except HwttsError:
        raise HwttsError(
            f"{path}: this is not a manifest of hwtts batch. Move it, or choose another folder."
        ) from None
    return [Entry(**row.cells) for row in rows]
