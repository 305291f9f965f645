"""A batch folder's record of its files: what each one says, and what it was made from."""

import json
import os
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hwtts.errors import HwttsError
from hwtts.files import reading, writing
from hwtts.serving.batches.rows import name_key
from hwtts.tables import parse_json, read_table, write_table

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
    source: str = ""  # The batch file, from the folder. Empty for a pipe, and in manifests of 0.1.


_WIDTH = len(Entry._fields)


class Manifest:
    """Each shard writes its own and reads them all, so shards may change in number and share no lock.

    A file goes into the manifest's journal just before it takes its name. So whenever a run is killed,
    the next one can still tell the files that it wrote from those that the user has changed since.
    """

    def __init__(self, folder: Path, shard: Shard) -> None:
        self.folder, self._is_whole = folder, shard.total == 1
        self.path = folder / f"manifest{'' if self._is_whole else f'-{shard.number}-of-{shard.total}'}.csv"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Runs on one machine take turns to read and write the manifests, where the system has such locks."""
        with ExitStack() as held:
            if sys.platform != "win32":
                import fcntl

                with suppress(OSError):
                    descriptor = os.open(self.folder, os.O_RDONLY)
                    held.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    def known(self) -> dict[str, list[Entry]]:
        """What any manifest or journal in the folder says of each file, by its `name_key`."""
        entries = defaultdict(list)
        for path in self._all():
            for entry in (*_read_entries(path), *_read_journal(path)):
                entries[name_key(entry.file)].append(entry)
        return dict(entries)

    def journal(self, entry: Entry) -> None:
        with writing(self.path), _journal_of(self.path).open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps(entry)}".encode())

    def save(self, own: Mapping[str, Entry], *, is_final: bool = False) -> list[Entry]:
        """List `own` first, then what earlier and simultaneous runs have listed. Hold the lock.

        A run of the whole batch takes over the manifests of its shards.
        """
        absorbed = self._all() if self._is_whole else [self.path]
        listed = {entry.file: entry for path in absorbed for entry in _read_entries(path)}
        for entry in (entry for path in absorbed for entry in _read_journal(path)):
            if own.get(entry.file) == entry or checksum_at(self.folder / entry.file) == entry.checksum:
                listed[entry.file] = entry
        entries = []
        for file in dict.fromkeys([*own, *listed]):
            entry = own.get(file) or listed[file]
            if not entry.checksum and file in listed and listed[file].checksum:
                entry = listed[file] if (self.folder / file).exists() else entry
            # A claim of this run's ends with it. Another run may still need its own.
            is_claim = not entry.checksum and not (is_final and file in own)
            if is_claim or (entry.checksum and (self.folder / file).exists()):
                entries.append(entry)
        write_table(self.path, Entry._fields, entries)
        for path in {*absorbed, *map(_journal_of, absorbed)} - {self.path}:
            with writing(path):
                path.unlink(missing_ok=True)
        return entries

    def _all(self) -> list[Path]:
        others = (path for path in self.folder.glob("manifest*.csv") if _NAME.fullmatch(path.name))
        return sorted({self.path, *others})


def checksum(file: BinaryIO) -> str:
    """It opens with letters, so that a spreadsheet does not take it for a number."""
    file.seek(0)
    crc = 0
    while block := file.read(1 << 18):
        crc = zlib.crc32(block, crc)
    return f"crc{crc:08x}"


def checksum_at(path: Path) -> str | None:
    """None if there is nothing to lose: no file, or an empty one."""
    with reading(path), suppress(FileNotFoundError):
        if not path.is_file() and path.exists():
            raise HwttsError(f"{path} is not a file. Move it.")
        with path.open("rb") as file:
            return checksum(file) if file.read(1) else None
    return None


def _journal_of(manifest: Path) -> Path:
    return manifest.with_name(f".{manifest.stem}.journal")


def _read_journal(manifest: Path) -> list[Entry]:
    """Without a line that a kill or a full disk has cut short."""
    with reading(manifest), suppress(FileNotFoundError):
        records = map(parse_json, _journal_of(manifest).read_text("ascii", "replace").split("\n"))
        return [Entry(*map(str, each)) for each in records if isinstance(each, list) and len(each) == _WIDTH]
    return []


def _read_entries(path: Path) -> list[Entry]:
    if not path.exists():
        return []
    required = {field: (field,) for field in Entry._fields if field != "source"}
    try:
        return [Entry(**row.cells) for row in read_table(path, required, {"source": ("source",)})]
    except HwttsError:
        raise HwttsError(
            f"{path}: this is not a manifest of hwtts batch. Move it, or choose another folder."
        ) from None
