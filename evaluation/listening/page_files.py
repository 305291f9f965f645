"""The files of the listeners' page that are the same in every test."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from hwtts.errors import HwttsError
from hwtts.evaluation.listening.key import PUBLIC_FOLDER, read_key
from hwtts.files import replacing, writing

TRIALS_FILE = "trials.js"  # The one that differs.
_PAGE = Path(__file__).with_name("page")


def copy_page(public: Path) -> None:
    for source in _PAGE.iterdir():
        with replacing(public / source.name) as file:
            file.write(source.read_bytes())


def refresh_page(folder: Path) -> Path | None:
    """Give a test this release's page. Returns where the old files are kept, if any differed."""
    read_key(folder)
    public = folder / PUBLIC_FOLDER
    if not (public / TRIALS_FILE).is_file():
        raise HwttsError(f"{public}: it has no {TRIALS_FILE}. Put the folder for listeners back here.")
    kept = None
    with writing(folder):
        for source in _PAGE.iterdir():
            old = public / source.name
            if old.is_file() and old.read_bytes() != source.read_bytes():  # Its owner may have edited it.
                kept = kept or Path(mkdtemp(prefix="old-page-", dir=folder))
                shutil.copy2(old, kept)
    copy_page(public)
    return kept
