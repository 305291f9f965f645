import csv
import os
import shutil
import subprocess
import zipfile
import zlib

import numpy as np
import pytest
import soundfile

from hwtts import HwttsError, Voice
from hwtts.output.formats import AudioFormat
from hwtts.serving.batches import clips
from hwtts.serving.batches.batch import run_batch
from hwtts.serving.batches.manifest import Manifest, Shard
from hwtts.synthesis.options import SpeechOptions
from hwtts.synthesis.speaker import Speaker
from hwtts.synthesis.voices.bundled import find_voice


@pytest.fixture(scope="module")
def speaker():
    return Speaker("slt")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def batch(speaker, tmp_path, out):
    def run(text, options=SpeechOptions(), name="rows.txt", **settings):  # noqa: B008
        (tmp_path / name).write_text(text, encoding="utf-8")
        return run_batch(tmp_path / name, out, speaker, options, AudioFormat(), **{"jobs": 1, **settings})

    return run


def listed(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_files_hold_what_the_voice_says_and_the_manifest_lists_them(batch, out, tmp_path):
    shutil.copy(find_voice("bdl"), tmp_path / "mine.voice")
    batch("Good day.\nb|=Good night.|mine.voice|2")
    wanted = [Voice.load("slt").speak("Good day."), Voice.load("bdl").speak("=Good night.", rate=2)]
    assert names(out) == ["000001.wav", "b.wav", "manifest.csv"]
    entries = listed(out / "manifest.csv")
    assert [entry["text"] for entry in entries] == ["Good day.", "'=Good night."]
    for entry, speech in zip(entries, wanted, strict=True):
        assert np.array_equal(soundfile.read(out / entry["file"], dtype="int16")[0], speech.pcm)
        assert float(entry["duration"]) == pytest.approx(speech.duration, abs=1e-3)


def test_a_rerun_redoes_only_what_changed(batch, out):
    def counts(*arguments, **settings):
        tally = batch(*arguments, **settings)
        return tally.n_written, tally.n_up_to_date

    assert counts("a|One.\nb|Two.\nc|Three.") == (3, 0)
    assert counts("c|Three.\na|One.\nb|Two.") == (0, 3)
    text = "a|One.\nb|Five.\nc|Three."
    assert counts(text) == (1, 2)
    (out / "a.wav").unlink()
    (out / "c.wav").write_bytes(b"")
    assert counts(text) == (2, 1)
    assert counts(text, force=True) == (3, 0)
    assert counts(text, SpeechOptions(pitch=1)) == (3, 0)


def test_a_voice_trained_again_under_its_name_is_a_change(batch, tmp_path):
    shutil.copy(find_voice("slt"), tmp_path / "mine.voice")
    assert [batch("a|One.|mine.voice").n_written for _ in range(2)] == [1, 0]
    with zipfile.ZipFile(tmp_path / "mine.voice", "a") as archive:
        archive.comment = b"other bytes"
    assert batch("a|One.|mine.voice").n_written == 1


def test_a_removed_row_keeps_its_file_and_is_counted(batch, out):
    batch("a|One.\nb|Two.")
    assert batch("b|Two.").n_left_over == 1
    assert [entry["file"] for entry in listed(out / "manifest.csv")] == ["b.wav", "a.wav"]
    (out / "a.wav").unlink()
    assert batch("b|Two.").n_left_over == 0
    assert [entry["file"] for entry in listed(out / "manifest.csv")] == ["b.wav"]


def test_rows_that_fail_are_named_and_not_listed(batch, out, capsys):
    tally = batch("?!\na|One.|gone.voice\nb|One.|slt|9\nc|Fine.")
    assert sorted(tally.bad_lines) == [1, 2, 3]
    errors = capsys.readouterr().err
    for message in (
        "rows.txt:1: the text has nothing",
        "rows.txt:2: gone.voice: no such",
        "rows.txt:3: rate 9",
    ):
        assert message in errors
    assert [entry["file"] for entry in listed(out / "manifest.csv")] == ["c.wav"]


def test_other_files_are_safe(batch, out, tmp_path):
    out.mkdir()
    (out / "a.wav").write_bytes(b"a recording")
    (out / "b.wav").symlink_to(tmp_path / "outside.wav")
    assert batch("a|One.\nb|Two.").bad_lines == batch("a|One.\nb|Two.").bad_lines == [1, 2]
    assert (out / "a.wav").read_bytes() == b"a recording"
    assert batch("a|One.\nb|Two.", force=True).bad_lines == [2]
    assert not (tmp_path / "outside.wav").exists()
    (out / "manifest.csv").write_text("id,text\nmine,Keep me.\n")
    with pytest.raises(HwttsError, match="not a manifest"):
        batch("a|One.")
    assert "Keep me" in (out / "manifest.csv").read_text()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def as_in_first_release(folder):
    """Its manifest had no `source`, and its version gave other fingerprints."""
    rows = listed(folder / "manifest.csv")
    with (folder / "manifest.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[:-1], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(row | {"fingerprint": "sha0"} for row in rows)


@pytest.mark.parametrize("first", ["is there", "is gone", "was made by 0.1"])
def test_a_second_batch_file_replaces_nothing(batch, out, tmp_path, first):
    batch("Chapter one.\nRain fell.")
    if first == "is gone":
        (tmp_path / "rows.txt").unlink()
    elif first == "was made by 0.1":
        as_in_first_release(out)
    before, second = contents(out), "Chapter one.\nSnow fell.\nIt lay."
    with pytest.raises(HwttsError, match=r"would replace .*000002.wav.*force"):
        batch(second, name="second.txt")
    assert contents(out) == before
    assert batch(second, name="second.txt", force=True).n_written == 3
    assert batch(second, name="second.txt").n_up_to_date == 3


def test_batch_files_with_their_own_ids_share_a_folder(batch, out):
    batch("a|One.\nbeep|Beep.")
    tally = batch("b|Two.\nbeep|Beep.", name="second.txt")
    assert (tally.n_written, tally.n_up_to_date, tally.n_left_over) == (1, 1, 0)
    assert batch("b|Two.\nbeep|Beep.|bdl", name="second.txt").bad_lines == [2]
    assert batch("a|One.\nbeep|Boop.").n_written == 1
    assert {row["file"]: row["source"] for row in listed(out / "manifest.csv")} == {
        "a.wav": "../rows.txt",
        "beep.wav": "../rows.txt",
        "b.wav": "../second.txt",
    }


def test_a_renamed_batch_file_keeps_its_folder(batch, tmp_path):
    batch("One.\nTwo.\nThree.")
    (tmp_path / "rows.txt").unlink()
    assert batch("One.\nTwo.\nFour.", name="new.txt").n_written == 1
    assert batch("Five.\nSix.", name="new.txt").n_written == 2


@pytest.mark.parametrize("is_old", [False, True])
def test_an_edited_clip_is_kept(batch, out, is_old):
    batch("a|One.\nb|Two.\nc|Three.")
    if is_old:
        as_in_first_release(out)
    edited = (out / "a.wav").read_bytes()[:-400]
    (out / "a.wav").write_bytes(edited)
    tally = batch("a|One.\nb|Two.\nc|Six.")
    assert (tally.n_edited, tally.n_written, tally.bad_lines) == (1, 1 + is_old, [])
    for _ in range(2):
        assert batch("a|Ten.\nb|Two.\nc|Six.").bad_lines == [1]
    assert (out / "a.wav").read_bytes() == edited
    assert batch("a|Ten.", force=True).n_written == 1


def test_a_file_that_appears_during_the_run_is_kept(batch, out, monkeypatch):
    def record(*arguments, record=clips.record):
        (out / "b.wav").write_bytes(b"a recording")
        return record(*arguments)

    monkeypatch.setattr(clips, "record", record)
    assert batch("a|One.\nb|Two.").bad_lines == [2]
    assert (out / "b.wav").read_bytes() == b"a recording"


def test_a_killed_run_leaves_enough_to_tell_its_files_from_edited_ones(batch, out, monkeypatch):
    batch("a|One.")
    with monkeypatch.context() as patch:
        save = Manifest.save
        patch.setattr(Manifest, "save", lambda *given, is_final=False: [] if is_final else save(*given))
        batch("a|Uno.\nb|Two.\nc|Three.\nd|Four.")
    (out / ".hwtts-0123456789ab.partial").write_bytes(b"half")
    os.utime(out / ".hwtts-0123456789ab.partial", (0, 0))
    (out / "c.wav").write_bytes(b"edited")
    tally = batch("a|Uno.\nb|Six.\nc|Ten.\nd|Four.")
    assert (tally.n_up_to_date, tally.n_written, tally.bad_lines) == (2, 1, [3])
    assert names(out) == ["a.wav", "b.wav", "c.wav", "d.wav", "manifest.csv"]


@pytest.mark.parametrize("has_ids", [True, False])
def test_two_batches_at_once(hwtts_path, out, tmp_path, has_ids):
    rows = {name: [f"{name}{n}|" * has_ids + f"{name} {n}." for n in range(12)] for name in ("Red", "Blue")}
    for name, lines in rows.items():
        (tmp_path / name).write_text("\n".join(lines))
    runs = {name: subprocess.Popen([hwtts_path, "batch", tmp_path / name, "-o", out]) for name in rows}
    done = [name for name, run in runs.items() if run.wait() == 0]
    assert len(done) == 1 + has_ids
    entries = listed(out / "manifest.csv")
    assert sorted(row["text"] for row in entries) == sorted(
        f"{name} {n}." for name in done for n in range(12)
    )
    assert all(row["checksum"] == f"crc{zlib.crc32((out / row['file']).read_bytes()):08x}" for row in entries)


def test_shards_cover_each_row_once_and_a_whole_run_joins_their_manifests(batch, out):
    text = "".join(f"Row {n}.\n" for n in range(7))
    assert [batch(text, shard=Shard(number, 3)).n_written for number in (2, 1, 3)] == [2, 3, 2]
    assert batch(text, shard=Shard(1, 2)).n_written == 0
    assert batch(text).n_up_to_date == 7
    assert names(out) == [*(f"{n:06}.wav" for n in range(1, 8)), "manifest.csv"]
    assert len(listed(out / "manifest.csv")) == 7


@pytest.mark.parametrize("text", ["0/4", "5/4", "1", "a/b", "1/0"])
def test_a_bad_shard(text):
    with pytest.raises(HwttsError, match="I/N"):
        Shard.parse(text)
