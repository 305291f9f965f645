"""WORLD analysis, kept for each clip so that an edited or interrupted corpus is not analysed again."""

import hashlib
import time
import zipfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from hwtts.cache import cache_folder
from hwtts.errors import HwttsError
from hwtts.files import make_folder, replacing
from hwtts.training.preparation.packing import PackedFeatures
from hwtts.vocoder.features import AudioSettings, Floats

UNUSED_DAYS = 30


def cached_analysis(
    samples: Floats, settings: AudioSettings, pitch_range: tuple[float, float]
) -> PackedFeatures:
    from hwtts.vocoder.analysis import PitchRange, analyse

    key = digest_of(
        samples.tobytes(),
        settings,
        tuple(pitch_range),
        code_digest("hwtts.vocoder", "hwtts.training.preparation.packing"),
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
        "*/*/.hwtts-*.partial",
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
    """Of the modules and packages that compute a result, so that no result outlives its code."""
    files = []
    for module in map(import_module, names):
        path = Path(str(module.__file__))
        is_package = hasattr(module, "__path__")
        files += sorted([*path.parent.rglob("*.py"), *path.parent.rglob("data/*")]) if is_package else [path]
    return digest_of(*(file.read_bytes() for file in files if file.is_file()))
