"""The voice file: a ZIP archive of JSON, two ONNX graphs and plain arrays. See docs/voice-file.md."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwtts.errors import HwttsError
from hwtts.files import reading, replacing
from hwtts.synthesis.voices.bundled import find_voice
from hwtts.vocoder.features import AudioSettings

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30
_MAX_DESCRIPTION_BYTES = 1 << 20

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Delivery:
    """What is done to the networks' output, set for each voice when it is trained."""

    gain: float = 1.0
    postfilter: float = 1.0  # The factor on the cepstrum from c2 up.
    pitch_spread: float = 1.0  # The factor on log F0 around its mean.
    duration_scale: float = 1.0


@dataclass(frozen=True)
class VoiceDescription:
    """All that speaking needs besides the two graphs."""

    audio: AudioSettings
    delivery: Delivery
    phone_features: tuple[str, ...]
    frame_features: tuple[str, ...]


@dataclass(frozen=True)
class VoiceFile:
    """Members are read when asked for, so speaking never touches the training weights."""

    path: Path
    description: VoiceDescription

    def graph(self, network: str) -> bytes:
        with _opened(self.path) as archive:
            return archive.read(f"{network}.onnx")

    def arrays(self, group: str) -> dict[str, NDArray[Any]]:
        """A group is "aligner", or a network's weights: "acoustic", "duration", "acoustic_first_epoch"."""
        with _opened(self.path) as archive, np.load(io.BytesIO(archive.read(f"{group}.npz"))) as arrays:
            return dict(arrays)

    @property
    def aligner_arrays(self) -> dict[str, NDArray[Any]]:
        return self.arrays("aligner")

    @property
    def provenance(self) -> dict[str, Any]:
        """Corpus, licence, command, networks' shapes, scores, and the sentences of each split."""
        with _opened(self.path) as archive:
            return dict(json.loads(archive.read("provenance.json")))


def read_voice(name_or_path: str | Path) -> VoiceFile:
    path = find_voice(name_or_path)
    with _opened(path) as archive:
        if archive.getinfo("voice.json").file_size > _MAX_DESCRIPTION_BYTES:
            raise ValueError
        stored = json.loads(archive.read("voice.json"))
        if stored["format_version"] > FORMAT_VERSION:
            raise HwttsError(f"{path}: this voice was made by a newer hwtts. Upgrade hwtts to use it.")
        description = VoiceDescription(
            AudioSettings(**stored["audio"]),
            Delivery(**stored["delivery"]),
            tuple(map(str, stored["phone_features"])),
            tuple(map(str, stored["frame_features"])),
        )
        if not _is_in_range(description):
            raise ValueError
    return VoiceFile(path, description)


def write_voice(
    path: Path,
    description: VoiceDescription,
    graphs: Mapping[str, bytes],
    arrays: Mapping[str, Arrays],
    provenance: Mapping[str, Any],
) -> None:
    members = {
        "voice.json": json.dumps(
            {"format_version": FORMAT_VERSION, **asdict(description)}, indent=1
        ).encode(),
        "provenance.json": json.dumps(provenance, indent=1).encode(),
        **{f"{network}.onnx": graph for network, graph in graphs.items()},
        **{
            f"{group}.npz": _archive({f"{name}.npy": _npy(array) for name, array in named.items()})
            for group, named in arrays.items()
        },
    }
    with replacing(path) as file:
        file.write(_archive(members))


def damaged(path: Path) -> HwttsError:
    return HwttsError(f"{path}: this is not an hwtts voice, or it is damaged. Copy or train it again.")


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with reading(path):
        file = path.open("rb")
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise HwttsError(f"{path}: a voice may unpack to 1 GiB at most. Check where it came from.")
            yield archive
    except HwttsError:
        raise
    except Exception:  # ZIP, JSON and array readers each fail in many ways on a stranger's bytes.
        raise damaged(path) from None


def _is_in_range(description: VoiceDescription) -> bool:
    audio, delivery = description.audio, description.delivery
    return (
        bool(description.phone_features and description.frame_features)
        and isinstance(audio.sample_rate, int)
        and 8000 <= audio.sample_rate <= 96000
        and 1 <= audio.frame_period_ms <= 25
        and 0 <= audio.alpha < 1
        and 0 < delivery.gain < 1000
        and all(
            0.1 <= factor <= 10
            for factor in (delivery.postfilter, delivery.pitch_spread, delivery.duration_scale)
        )
    )


def _npy(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _archive(members: Mapping[str, bytes]) -> bytes:
    """Uncompressed, to open fast, and undated, so that the same voice is the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()
