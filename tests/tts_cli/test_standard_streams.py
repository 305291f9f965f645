"""What every command does about its standard streams, and about paths that lead nowhere."""

import os
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and a shell")


@pytest.fixture
def shell(hwtts_path, tmp_path):
    def run(line, **environment):
        environment["PATH"] = f"{hwtts_path.parent}:{os.environ['PATH']}"
        return subprocess.run(
            ["sh", "-c", line],
            cwd=tmp_path,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )

    return run


def only_message(result):
    assert result.returncode == 1
    (line,) = result.stderr.decode().splitlines()
    assert line.startswith("hwtts: ")
    return line


@pytest.mark.parametrize(
    "command",
    ["text Hi", "text --ssml '<speak>Hi</speak>'", "synth Hi", "synth Hi --format flac", "voices",
     "--version", "synth --help", "listen create --list-texts"],
)  # fmt: skip
def test_a_full_disk_behind_standard_output_is_one_line(shell, command):
    assert "standard output: cannot write it (No space" in only_message(shell(f"hwtts {command} >/dev/full"))


def test_so_is_an_unbuffered_or_a_closed_one(shell):
    assert "standard output" in only_message(shell("hwtts voices >/dev/full", PYTHONUNBUFFERED="1"))
    assert "standard output" in only_message(shell("hwtts text Hi >&-"))
    assert shell("hwtts synth Hi -o a.wav >&-").returncode == 0


@pytest.mark.parametrize("arguments", [["text", "Hi"], ["voices"], ["--help"]])
def test_a_reader_that_has_left_ends_it_quietly(hwtts_path, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([hwtts_path, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_messages_stay_out_of_the_audio_when_standard_error_is_closed(shell):
    command = "hwtts synth 'Tokyo is 東京.'"
    assert shell(f"{command} 2>&-").stdout == shell(command).stdout != b""


@pytest.mark.parametrize(
    "command",
    ["synth -o notes <notes", "synth -f notes -o hard", "synth -f notes >>notes", "text <notes >>hard",
     "synth -o none --timestamps hard.json <notes", "features -o hard <notes"],
)  # fmt: skip
def test_an_input_is_never_written_over(shell, tmp_path, command):
    (tmp_path / "notes").write_text("Keep me.")
    for name in ("hard", "hard.json"):
        (tmp_path / name).hardlink_to(tmp_path / "notes")
    assert "also an input" in only_message(shell(f"hwtts {command}"))
    assert {path.read_text() for path in tmp_path.iterdir()} == {"Keep me."}


@pytest.mark.parametrize("command", ["synth", "features"])
def test_nor_is_one_that_comes_down_a_pipe(shell, tmp_path, command):
    (tmp_path / "notes").write_text("Keep me.")
    assert "would be lost" in only_message(shell(f"cat notes | hwtts {command} -o notes"))
    assert (tmp_path / "notes").read_text() == "Keep me."


def test_standard_output_by_its_path_adds_to_a_file(shell, tmp_path):
    shell("printf old >all; hwtts synth Hi -o /dev/stdout >>all")
    assert (tmp_path / "all").read_bytes().startswith(b"oldRIFF")


@pytest.mark.parametrize("command", ["listen score", "synth Hi -o a.wav --voice"])
def test_a_name_that_is_too_long_is_one_line(shell, command):
    assert "too long" in only_message(shell(f"hwtts {command} {'x' * 300}"))


@pytest.mark.parametrize(
    "command",
    ["synth Hi -o loop", "synth -f loop -o a.wav", "synth Hi -o a.wav --voice loop", "text Hi --lexicon loop",
     "features Hi -o loop", "batch loop -o out", "check loop", "quality predict loop loop"],
)  # fmt: skip
def test_a_loop_of_links_is_named(shell, tmp_path, command):
    (tmp_path / "loop").symlink_to("loop")
    assert "loop" in only_message(shell(f"hwtts {command}"))


def test_training_never_replaces_another_kind_of_zip_file(shell, tmp_path):
    zipfile.ZipFile(tmp_path / "book.epub", "w").close()
    assert "would be lost" in only_message(shell("hwtts train . -o book.epub"))
