import csv
import shutil
import zipfile

import numpy as np
import pytest
import soundfile

from hwtts import HwttsError, Voice
from hwtts.output.formats import AudioFormat
from hwtts.serving.batches.batch import run_batch
from hwtts.serving.batches.manifest import Shard
from hwtts.serving.batches.rows import BadRow, Row, read_rows
from hwtts.synthesis.options import SpeechOptions
from hwtts.synthesis.speaker import Speaker
from hwtts.synthesis.voices.bundled import find_voice


@pytest.fixture(scope="module")
def speaker():
    return Speaker("slt")


@pytest.fixture
def rows_of(tmp_path):
    def read(text, name="rows.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return read_rows(tmp_path / name)

    return read


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def batch(speaker, tmp_path, out):
    def run(text, options=SpeechOptions(), audio_format=AudioFormat(), speaker=speaker, **settings):  # noqa: B008
        (tmp_path / "rows.txt").write_text(text, encoding="utf-8")
        return run_batch(
            tmp_path / "rows.txt", out, speaker, options, audio_format, **{"jobs": 1, **settings}
        )

    return run


def listed(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "a|Hi, Tom.|bdl|1.5\nb|Bye."),
        ("a.txt", "\ufeffa | Hi, Tom. | bdl | 1.5\r\n\r\nb.wav|Bye.|\r\n"),
        ("a.txt", "a\tHi, Tom.\tbdl\t1.5\nb\tBye."),
        ("a.txt", '"a"|"Hi, Tom."|"bdl"|"1.5"\n|||\n"b"|"Bye."'),
        ("a.txt", "My prompts\nText|ID|Rate|Voice\nHi, Tom.|a|1.5|bdl\nBye.|b"),
        ("a.csv", 'id,text,voice,rate\na,"Hi, Tom.",bdl,1.5\nb,Bye.,,'),
        ("a.CSV", "Prompts;;;\r\n;;;\r\nFile name;Text;Voice;Speed;Notes\r\n"
                  "a;Hi, Tom.;bdl;1,5;x\r\nb;Bye.;;;\r\n"),
        ("a.tsv", "id\ttext\tvoice\trate\na\tHi, Tom.\tbdl\t150%\nb\tBye."),
        ("a.jsonl", '{"id": "a", "text": "Hi, Tom.", "voice": "bdl", "rate": 1.5}\n\n'
                    '{"ID": "b", "Text": "Bye.", "rate": null, "extra": [1]}'),
    ],
)  # fmt: skip
def test_every_layout_gives_the_same_rows(rows_of, name, text):
    assert [row[1:] for row in rows_of(text, name)] == [
        ("a", "Hi, Tom.", "bdl", 1.5),
        ("b", "Bye.", None, None),
    ]


def test_plain_lines_are_named_by_their_number(rows_of):
    assert rows_of('Text\n\n"Yes," I said, twice.\n|this one | that one\n') == [
        Row(1, "000001", "Text"),
        Row(3, "000003", '"Yes," I said, twice.'),
        Row(4, "000004", "this one | that one"),
    ]


@pytest.mark.parametrize(
    "text", ["Fill in the form.\nName, text, date\nThanks.", "a|Hello.\nkey|Prompt\nb|Bye."]
)
def test_a_row_that_sounds_like_a_header_is_spoken(rows_of, text):
    assert [row.text for row in rows_of(text)] == [line.rpartition("|")[2] for line in text.split("\n")]


def test_ljspeech_metadata_gives_its_normalised_text(rows_of):
    rows = rows_of("a|Rain fell.|Rain fell.\nb|In 1906.|In nineteen oh six.", "metadata.csv")
    assert [row.text for row in rows] == ["Rain fell.", "In nineteen oh six."]


@pytest.mark.parametrize(
    "line",
    ["../up|Hi.", "/tmp/x|Hi.", "a\\b|Hi.", "C:x|Hi.", "..|Hi.", ".hidden|Hi.", "NUL|Hi.", "x" * 300 + "|Hi.",
     "CAFÉ|Hi.", "cafe\u0301|Hi.", "café.wav|Hi.", "000002|Hi.", "a|", "a||", "a|Hi.|bld", "a|Hi.|slt|fast",
     "this one | that one", pytest.param("a|" + "x" * 50_001, id="long")],
)  # fmt: skip
def test_a_bad_line_spoils_only_itself(rows_of, line):
    assert [type(row) for row in rows_of(f"café|One.\nTwo.\n{line}\nFour.")] == [Row, Row, BadRow, Row]


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[1]",
        '{"id": "a"}',
        '{"text": ["a"]}',
        '{"text": "a", "id": "\\ud800"}',
        pytest.param("[" * 9999, id="deep"),
    ],
)
def test_a_bad_json_line_spoils_only_itself(rows_of, line):
    rows = rows_of(f'{{"text": "One."}}\n{line}\n{{"id": 7, "text": 1.50}}', "a.jsonl")
    assert isinstance(rows[1], BadRow)
    assert rows[2] == Row(3, "7", "1.50")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", " \n", "no rows"),
        ("a.csv", "a,Hello.", "no header"),
        ("a.txt", "a;Hi.\nb;Bye.", "no header"),
        ("a.json", '[{"text": "Hi."}]', "JSON Lines"),
    ],
)
def test_a_file_that_is_no_batch_is_refused(rows_of, name, text, message):
    with pytest.raises(HwttsError, match=message):
        rows_of(text, name)


def test_files_hold_what_the_voice_says_and_the_manifest_lists_them(batch, out, tmp_path):
    shutil.copy(find_voice("bdl"), tmp_path / "mine.voice")
    batch("Good day.\nb|=Good night.|mine.voice|2")
    wanted = [Voice.load().speak("Good day."), Voice.load("bdl").speak("=Good night.", rate=2)]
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
    (out / "c.wav").write_bytes((out / "c.wav").read_bytes()[:-2] + b"xx")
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
