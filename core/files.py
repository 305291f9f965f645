"""Reading text, and writing files so that a failure leaves the old ones whole."""

import os
import shutil
import stat
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from io import IOBase
from pathlib import Path
from typing import IO, Any, BinaryIO

from hwtts.errors import HwttsError

TEXT_ENCODING = "utf-8-sig"
PARTIAL_FILES = ".hwtts-*.partial"  # What `replacing` writes, and a killed process may leave.

File = str | os.PathLike[str] | IO[Any] | IOBase


@contextmanager
def reading(source: Path | str) -> Iterator[None]:
    """Turn a failure to open or decode `source` into a message that names it."""
    try:
        yield
    except UnicodeDecodeError:
        raise HwttsError(f"{source}: this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise HwttsError(f"{source}: cannot read it ({error.strerror}). Check the path.") from None


def read_text(path: Path) -> str:
    """A UTF-8 file's text, without its BOM and with every line end as a line feed."""
    with reading(path):
        text = path.read_text(encoding=TEXT_ENCODING)
    if "\0" in text:
        raise HwttsError(f"{path}: this is not UTF-8 text. Save it as UTF-8.")
    return text


@contextmanager
def writing(target: Path | str) -> Iterator[None]:
    """Turn a failure to write `target` into a message that names it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise HwttsError(f"{target}: cannot write it ({error.strerror}). Choose another place.") from None


def file_path(name: str | os.PathLike[str]) -> Path:
    """The path of a file to write. `Path` alone would drop the slash of "new/", and make a file of it."""
    text = os.fspath(name)
    if os.path.basename(text) in ("", os.curdir, os.pardir):  # noqa: PTH119
        raise HwttsError(f"{text or os.curdir}: this names a folder. Add a name for the file.")
    return Path(text)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error."""
    with writing(path):
        if _is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        mode = _writable_mode(target)
        partial = _partial_beside(target)
        try:
            with _nameless_until_whole(partial, mode) as file:
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8"))


def make_folder(path: Path) -> None:
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)


def check_writable(path: Path) -> None:
    """Fail now, and not after a long job, if `replacing(path)` would."""
    with writing(path):
        if not _is_stream(path):
            target = Path(os.path.realpath(path))
            _writable_mode(target)
            probe = _partial_beside(target)
            probe.touch()
            probe.unlink()


def protect_inputs(outputs: Iterable[File | None], inputs: Iterable[File | None]) -> None:
    """Refuse to write over a file that is being read, or to write two things to one file.

    A file is known under any of its names and links, and as an open stream such as standard input.
    """
    taken = {_identity(file): "is also an input" for file in inputs if file is not None}
    for file in outputs:
        if file is None:
            continue
        name, identity = "the output", _identity(file)
        if isinstance(file, str | os.PathLike):
            name = os.fspath(file)
            if not os.access(file, os.F_OK):
                identity = os.path.realpath(file)
        if identity is not None and identity in taken:
            raise HwttsError(
                f"{name}: this file {taken[identity]}, and would be overwritten. Choose another name."
            )
        taken[identity] = "is named twice"


def protect_other_kinds(
    output: Path, extension: str | None, kind: str, is_kind: Callable[[Path], bool]
) -> None:
    """Refuse to write a `kind` of file over one that is neither named like one nor is one.

    The extension is None where it proves nothing, as .json and .csv do not.
    """
    with writing(output):
        is_at_risk = output.suffix.lower() != extension and output.is_file() and output.stat().st_size
        if is_at_risk and not is_kind(output):
            raise HwttsError(
                f"{output}: this file is not {kind}, and would be lost. "
                f"Choose a new {extension or 'file'} name."
            )


def _identity(file: File) -> Hashable | None:
    """None unless it is a regular file: a device or a pipe has no contents to lose."""
    try:
        status = Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which has no contents to protect. A loop of links raises."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _writable_mode(target: Path) -> int | None:
    """The permissions to keep. It refuses a folder or a write-protected file, as a plain write would."""
    if not target.exists():
        return None
    target.open("ab").close()
    return stat.S_IMODE(target.stat().st_mode)


@contextmanager
def _nameless_until_whole(path: Path, mode: int | None) -> Iterator[BinaryIO]:
    """A new file. Where Linux lets it wait for its name, not even a killed process leaves a part behind."""
    try:
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_RDWR, 0o666)  # type: ignore[attr-defined, unused-ignore]
    except (AttributeError, OSError):
        with _created(path, mode) as file:
            yield file
        return
    with os.fdopen(descriptor, "r+b") as file:
        if mode is not None:
            os.fchmod(descriptor, mode)
        yield file
        file.flush()
        try:
            # Only with a `src_dir_fd`, which an absolute path ignores, does Python follow the link.
            os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
        except OSError:  # There is no /proc, or a sandbox forbids it.
            file.seek(0)
            with _created(path, mode) as copy:
                shutil.copyfileobj(file, copy)


@contextmanager
def _created(path: Path, mode: int | None) -> Iterator[BinaryIO]:
    with path.open("x+b") as file:
        if mode is not None:
            path.chmod(mode)
        yield file


def _partial_beside(path: Path) -> Path:
    return path.parent / PARTIAL_FILES.replace("*", os.urandom(6).hex())
