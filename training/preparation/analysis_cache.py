"""WORLD analysis, kept for each clip so that an edited or interrupted corpus is not analysed again."""

import hashlib
import re
import time
import zipfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from hwtts.cache import cache_folder
from hwtts.errors import HwttsError
from hwtts.files import PARTIAL_FILES, make_folder, replacing
from hwtts.training.preparation.packing import PackedFeatures
from hwtts.vocoder.features import AudioSettings, Floats

UNUSED_DAYS = 30
_VOCODER_IMPORT = re.compile(rb"^ *(?:from|import) (hwtts\.vocoder[\w.]*)", re.MULTILINE)


def cached_analysis(
    samples: Floats, settings: AudioSettings, pitch_range: tuple[float, float]
) -> PackedFeatures:
    from hwtts.vocoder.analysis import PitchRange, analyse

    key = digest_of(
        samples.tobytes(),
        settings,
        tuple(pitch_range),
        code_digest("hwtts.vocoder.analysis", "hwtts.training.preparation.packing"),
    )
    path = cache_folder() / "analysis" / key[:2] / f"{key}.npz"
    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile), np.load(path) as stored:
        packed = PackedFeatures(stored["frames"], stored["scale"])
        path.touch()
        return packed
    packed = PackedFeatures.pack(analyse(samples, settings, PitchRange(*pitch_range)))
    with suppress(HwttsError):  # A cache that cannot be written only costs time.
        make_folder(path.parent)
        with replacing(path) as file:
            np.savez(file, frames=packed.frames, scale=packed.scale)
    return packed


def prepared_folder(recipe: str) -> Path:
    parent = cache_folder() / "prepared"
    try:
        parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HwttsError(
            f"{parent}: cannot write it ({error.strerror}). Set HWTTS_CACHE to another folder."
        ) from None
    return parent / recipe


def forget_unused() -> None:
    """Delete what no run has used for a month. Only names that this cache gives are touched."""
    key, oldest = "[0-9a-f]" * 32, time.time() - UNUSED_DAYS * 86400
    patterns = (
        f"analysis/??/{key}.npz",
        f"prepared/{key}/*.hwtts",
        f"training/{key}/*",
        f"*/*/{PARTIAL_FILES}",
    )
    for path in (path for pattern in patterns for path in list(cache_folder().glob(pattern))):
        with suppress(OSError):
            if path.stat().st_mtime < oldest:
                path.unlink()
                path.parent.rmdir()


def digest_of(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest())
    return digest.hexdigest()[:32]


@cache
def code_digest(*names: str) -> str:
    """Of the code that computes a result, so that no result outlives it."""
    return digest_of(*(file.read_bytes() for file in code_files(*names)))


def code_files(*names: str) -> list[Path]:
    """These modules and packages, and what they import of the vocoder: most of that only makes sound."""
    files: set[Path] = set()
    waiting = list(names)
    while waiting:
        for file in _module_files(waiting.pop()) - files:
            files.add(file)
            if file.suffix == ".py":
                waiting += [name.decode() for name in _VOCODER_IMPORT.findall(file.read_bytes())]
    return sorted(files)


def _module_files(name: str) -> set[Path]:
    """Found without an import, since analysis needs libraries that may not be installed."""
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None, name
    path = Path(spec.origin)
    if spec.submodule_search_locations is None:
        return {path}
    return {file for pattern in ("*.py", "data/*") for file in path.parent.rglob(pattern) if file.is_file()}
