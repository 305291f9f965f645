import io
import os
import stat
import subprocess
import sys
import zipfile

import pytest

from hwtts.errors import HwttsError
from hwtts.files import check_writable, file_path, protect_inputs, protect_other_kinds, replacing, write_text


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").write_text("Keep me.")
    return tmp_path / "notes"


def test_an_input_is_known_by_any_name_and_as_a_stream(notes, tmp_path):
    (tmp_path / "soft").symlink_to(notes)
    (tmp_path / "hard").hardlink_to(notes)
    (tmp_path / "here").symlink_to(tmp_path)
    with notes.open() as stream:
        names = [str(notes), tmp_path / "soft", tmp_path / "hard", tmp_path / "here" / "notes", stream]
        for output in names:
            for source in names:
                with pytest.raises(HwttsError, match="also an input"):
                    protect_inputs([None, output], [None, source])


def test_two_outputs_cannot_be_one_new_file(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "new")
    with pytest.raises(HwttsError, match="named twice"):
        protect_inputs([tmp_path / "new", tmp_path / "link"], [])


def test_devices_memory_and_other_files_are_no_clash(notes, tmp_path):
    outputs = [os.devnull, os.devnull, io.BytesIO(), tmp_path / "new", tmp_path / "newer"]
    assert protect_inputs(outputs, [os.devnull, io.BytesIO(), notes, "x" * 5000]) is None


def test_only_a_file_of_another_kind_is_kept_from_replacement(notes, tmp_path):
    zipfile.ZipFile(tmp_path / "old", "w").close()
    (tmp_path / "empty").touch()
    (tmp_path / "cut.voice").write_text("PK")
    for name in ("old", "empty", "cut.voice", "new"):
        protect_other_kinds(tmp_path / name, ".voice", "a voice", zipfile.is_zipfile)
    with pytest.raises(HwttsError, match="not a voice"):
        protect_other_kinds(notes, ".voice", "a voice", zipfile.is_zipfile)


@pytest.mark.parametrize("name", ["new/", "new/.", "new/..", "a.wav/", ""])
def test_a_folder_is_no_name_for_a_file(name):
    with pytest.raises(HwttsError, match="names a folder"):
        file_path(name)


@pytest.fixture(params=["nameless", "named", "copied"])
def each_system(request, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    if request.param == "copied":
        monkeypatch.setattr(os, "link", refuse)


@pytest.mark.usefixtures("each_system")
def test_a_file_is_replaced_whole_or_not_at_all_and_keeps_its_mode_and_links(notes, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(notes)
    notes.chmod(0o640)
    with pytest.raises(KeyboardInterrupt), replacing(link) as file:
        file.write(b"Half")
        raise KeyboardInterrupt
    assert notes.read_text() == "Keep me."
    write_text(link, "New." * 300_000)
    assert notes.read_text() == "New." * 300_000
    assert (stat.S_IMODE(notes.stat().st_mode), link.is_symlink()) == (0o640, True)
    assert sorted(tmp_path.iterdir()) == [link, notes]


@pytest.mark.usefixtures("each_system")
def test_a_new_file_has_the_usual_mode(notes, tmp_path):
    write_text(tmp_path / "new", "")
    assert (tmp_path / "new").stat().st_mode == notes.stat().st_mode


def test_a_killed_writer_leaves_nothing(notes, tmp_path):
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_RDWR))
    except (AttributeError, OSError):
        pytest.skip("this file system has no nameless files")
    script = """
import os, pathlib, hwtts.files
with hwtts.files.replacing(pathlib.Path("notes")) as file:
    file.write(bytes(100_000))
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Keep me."]


@pytest.mark.parametrize("name", ["loop", "loop/a", "notes/a", "gone/a", ".", "x" * 300], ids=range(6))
def test_an_impossible_output_is_named_early_and_late(notes, tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    for attempt in (check_writable, lambda path: write_text(path, "")):
        with pytest.raises(HwttsError, match="cannot write it"):
            attempt(tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["loop", "notes"]
