import io
import os
import zipfile

import pytest

from hwtts.errors import HwttsError
from hwtts.files import protect_inputs, protect_other_kinds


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
