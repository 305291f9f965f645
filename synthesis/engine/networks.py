"""A voice's two networks under ONNX Runtime, with the features that they take."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hwtts.errors import HwttsError, option_name
from hwtts.frontend.features.contexts import context_table
from hwtts.frontend.features.frame_features import FrameEncoder
from hwtts.frontend.features.phone_features import PhoneEncoder
from hwtts.frontend.utterance import Word
from hwtts.synthesis.cuda import INSTALL_COMMAND
from hwtts.synthesis.voices.file import VoiceFile, damaged
from hwtts.vocoder.features import AcousticFeatures, Floats

Device = Literal["cpu", "cuda"]

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_NO_GPU = (
    f"{option_name('device', 'cuda')}: ONNX Runtime finds no GPU. Use {option_name('device', 'cpu')}, "
    f"or check NVIDIA's driver and run: {INSTALL_COMMAND}"
)
_LONGEST_STATE_S = 0.5


class Networks:
    def __init__(self, voice: VoiceFile, device: Device = "cpu") -> None:
        description = voice.description
        self._path = voice.path
        try:
            self._phone_encoder = PhoneEncoder(description.phone_features)
            self._frame_encoder = FrameEncoder(description.frame_features, description.audio.frame_period_s)
        except (KeyError, ValueError):
            raise HwttsError(f"{voice.path}: this voice needs inputs that only a newer hwtts has.") from None
        self._duration = _open_session(voice, "duration", device)
        self._acoustic = _open_session(voice, "acoustic", device)

    def phone_features(self, words: Sequence[Word]) -> Floats:
        return self._phone_encoder.encode(context_table(words))

    def frame_vectors(self, phone_features: Floats, state_frames: NDArray[np.integer]) -> Floats:
        """The (n_frames, 382) inputs in full. Speaking never builds them."""
        frame_phones, frame_features = self._frame_encoder.encode(state_frames)
        return np.hstack([phone_features[frame_phones], frame_features])

    def state_seconds(self, phone_features: Floats) -> Floats:
        """(n_phones, 3)"""
        (seconds,) = self._run(self._duration, {"phone_features": phone_features})
        return np.minimum(seconds, _LONGEST_STATE_S)

    def acoustics(self, phone_features: Floats, state_frames: NDArray[np.integer]) -> AcousticFeatures:
        """After MLPG and before the postfilter."""
        frame_phones, frame_features = self._frame_encoder.encode(state_frames)
        inputs: dict[str, NDArray[Any]] = {
            "phone_features": phone_features,
            "frame_features": frame_features,
            "frame_phones": frame_phones,
        }
        statics, voicing = self._run(self._acoustic, inputs)
        return AcousticFeatures.from_statics(statics, voicing)

    def _run(self, session: onnxruntime.InferenceSession, inputs: dict[str, NDArray[Any]]) -> list[Floats]:
        try:
            outputs = session.run(None, inputs)
        except Exception:  # ONNX Runtime's errors have no base class of their own.
            raise damaged(self._path) from None
        if not np.isfinite(outputs[0].sum()):
            raise damaged(self._path)
        return outputs


def _open_session(voice: VoiceFile, network: str, device: Device) -> onnxruntime.InferenceSession:
    if device not in _PROVIDERS:
        raise HwttsError(f"There is no device {device!r}. Choose cpu or cuda.")
    provider = _PROVIDERS[device]
    if provider not in onnxruntime.get_available_providers():
        raise HwttsError(_NO_GPU)
    options = onnxruntime.SessionOptions()
    # Sentences run side by side instead: idle threads would spin, and results would vary with their number.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Every sentence has another length.
    options.log_severity_level = 4
    # A graph can name other files as its weights. Under a path that is no folder, it finds none.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(voice.path))
    graph = voice.graph(f"{network}.int8" if device == "cpu" else network)  # CUDA has no kernels for int8.
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)
    except Exception:
        raise (damaged(voice.path) if device == "cpu" else HwttsError(_NO_GPU)) from None
    if provider not in session.get_providers():
        raise HwttsError(_NO_GPU)
    return session
