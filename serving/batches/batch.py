"""One audio file for each row of a batch file, skipping those that are up to date."""

import hashlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from hwtts import __version__
from hwtts.errors import HwttsError
from hwtts.files import make_folder, reading
from hwtts.output.encoders import to_file
from hwtts.output.formats import AudioFormat
from hwtts.progress import progress, say
from hwtts.serving.batches.manifest import Entry, Manifest, Shard, checksum
from hwtts.serving.batches.rows import BadRow, Row, read_rows
from hwtts.synthesis.options import SpeechOptions
from hwtts.synthesis.recording import record
from hwtts.synthesis.speaker import Speaker
from hwtts.synthesis.voices.bundled import bundled_voices, find_voice
from hwtts.synthesis.workers import Workers

_SECONDS_PER_CHARACTER = 0.06
_VOICES_IN_MEMORY = 4
_SAVE_INTERVAL_S = 10.0


@dataclass
class Tally:
    manifest: Path
    n_written: int = 0
    n_up_to_date: int = 0
    n_left_over: int = 0  # Files of rows that the batch no longer has.
    bad_lines: list[int] = field(default_factory=list)


class _Task(NamedTuple):
    line: int
    entry: Entry
    voice: Path
    options: SpeechOptions


class _Outcome(NamedTuple):
    entry: Entry | None  # None if it failed.
    messages: list[str]


class _Studio:
    """Makes one row's file, in whichever process it is called."""

    def __init__(self, speaker: Speaker, folder: Path, audio_format: AudioFormat) -> None:
        self.speaker, self.folder, self.audio_format = speaker, folder, audio_format
        self._other_speakers: dict[Path, Speaker] = {}

    def __call__(self, task: _Task) -> _Outcome:
        path, messages = self.folder / task.entry.file, list[str]()
        try:
            destination = to_file(path, self.audio_format)
            seconds = record(
                self._speaker(task.voice), task.entry.text, task.options, destination, messages.append
            )
            return _Outcome(task.entry._replace(duration=f"{seconds:.3f}", checksum=checksum(path)), messages)
        except HwttsError as error:
            return _Outcome(None, [*messages, str(error)])

    def _speaker(self, voice: Path) -> Speaker:
        usual, others = self.speaker, self._other_speakers
        if voice == usual.file.path:
            return usual
        if voice not in others:
            if len(others) == _VOICES_IN_MEMORY:
                others.popitem()
            others[voice] = Speaker(voice, usual.lexicon, usual.device, usual.vocoder)
        return others[voice]


class _Planner:
    """Turns a row into a task, with the fingerprint of all that decides its samples."""

    def __init__(self, source: Path, studio: _Studio, options: SpeechOptions) -> None:
        self._source, self._studio, self._options = source, studio, options
        speaker = studio.speaker
        lexicon = speaker.lexicon.fingerprint if speaker.lexicon else ""
        self._setup = repr((__version__, lexicon, speaker.device, speaker.vocoder, studio.audio_format))
        self._voices: dict[str | None, tuple[Path, str]] = {}

    def task(self, row: Row) -> _Task:
        if row.voice not in self._voices:
            path = self._find(row.voice)
            with reading(path), path.open("rb") as file:
                self._voices[row.voice] = path, hashlib.file_digest(file, "sha256").hexdigest()
        voice, digest = self._voices[row.voice]
        options = self._options if row.rate is None else replace(self._options, rate=row.rate)
        fingerprint = hashlib.sha256(f"{self._setup} {digest} {options} {row.text}".encode()).hexdigest()
        name = row.name + self._studio.audio_format.extension
        entry = Entry(name, row.text, "", voice.stem, f"{options.rate:g}", f"sha{fingerprint[:20]}")
        return _Task(row.line, entry, voice, options)

    def _find(self, voice: str | None) -> Path:
        """A row's path may start from the batch file's folder or from the current one."""
        if voice is None:
            return self._studio.speaker.file.path
        beside = self._source.parent / voice
        if voice.lower() not in bundled_voices() and os.path.isfile(beside):  # noqa: PTH113 (Path raises on a long one)
            return beside
        with reading(voice[:80]):
            return find_voice(voice)


class _Ledger:
    """What has happened to each row so far."""

    def __init__(self, source: Path, folder: Path, shard: Shard) -> None:
        self._source, self._folder = source, folder
        self.manifest = Manifest(folder, shard)
        self.tally = Tally(self.manifest.path)
        self.entries: dict[str, Entry] = {}
        self._save_at = 0.0

    def refuse(self, line: int, message: str) -> None:
        say(f"{self._source}:{line}: {message}")
        self.tally.bad_lines.append(line)

    def note(self, task: _Task, outcome: _Outcome) -> None:
        for message in outcome.messages:
            say(f"{self._source}:{task.line}: {message}")
        if outcome.entry is None:
            self.tally.bad_lines.append(task.line)
            del self.entries[task.entry.file]
        else:
            self.tally.n_written += 1
            self.entries[task.entry.file] = outcome.entry
        if time.monotonic() > self._save_at:
            self.save()

    def save(self, *, is_final: bool = False) -> None:
        """Often enough that a killed run loses little, and for at most a hundredth of the time."""
        started = time.monotonic()
        earlier = [entry for file, entry in self.manifest.earlier.items() if file not in self.entries]
        entries = [*self.entries.values(), *earlier]
        if is_final:
            present = {path.name for path in self._folder.iterdir()}
            entries = [
                entry for entry in entries if entry.file in present or (self._folder / entry.file).exists()
            ]
        self.manifest.save(entries)
        self._save_at = time.monotonic() + max(_SAVE_INTERVAL_S, 100 * (time.monotonic() - started))


def run_batch(
    source: Path,
    folder: Path,
    speaker: Speaker,
    options: SpeechOptions,
    audio_format: AudioFormat,
    *,
    shard: Shard = Shard(),  # noqa: B008 (a tuple)
    jobs: int | None = None,
    force: bool = False,
) -> Tally:
    """A bad row is named on standard error, and the rest go on. `force` makes every file anew."""
    n_jobs = speaker.count_jobs(jobs)
    audio_format.sample_rate(options.sample_rate, speaker.sample_rate)
    rows = read_rows(source)
    make_folder(folder)
    studio, ledger = _Studio(speaker, folder, audio_format), _Ledger(source, folder, shard)
    own_rows = rows[shard.number - 1 :: shard.total]
    tasks = _plan(own_rows, _Planner(source, studio, options), ledger, folder, force)
    ledger.save()  # Claims the names, so that even a killed run's files are known to be ours.
    try:
        with Workers(studio, ledger.note, n_jobs) as workers:
            for task in progress(tasks, "speaking", len(tasks), "rows") if tasks else ():
                workers.submit(task, len(task.entry.text) * _SECONDS_PER_CHARACTER)
    finally:
        ledger.save(is_final=True)
    wanted = {row.name + audio_format.extension for row in rows if isinstance(row, Row)}
    ledger.tally.n_left_over = sum(
        (folder / file).exists() for file in ledger.manifest.earlier.keys() - wanted
    )
    return ledger.tally


def _plan(
    rows: Sequence[Row | BadRow], planner: _Planner, ledger: _Ledger, folder: Path, force: bool
) -> list[_Task]:
    tasks = []
    for row in rows:
        if isinstance(row, BadRow):
            ledger.refuse(*row)
            continue
        try:
            task = planner.task(row)
            file, path = task.entry.file, folder / task.entry.file
            if path.is_symlink():
                raise HwttsError(f"{path} is a link, which may lead out of the folder. Remove it.")
            if not force and not ledger.manifest.owns(file) and path.exists():
                raise HwttsError(
                    f"{path} exists, and no manifest lists it. Move it, or replace it with --force."
                )
            finished = None if force else ledger.manifest.finished(file, task.entry.fingerprint)
        except HwttsError as error:
            ledger.refuse(row.line, str(error))
            continue
        ledger.entries[file] = finished or task.entry
        if finished:
            ledger.tally.n_up_to_date += 1
        else:
            tasks.append(task)
    return tasks
