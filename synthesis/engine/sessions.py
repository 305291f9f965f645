"""One of a voice's graphs under ONNX Runtime."""

import threading
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hwtts.errors import HwttsError, option_name
from hwtts.synthesis.cuda import INSTALL_COMMAND
from hwtts.synthesis.voices.file import Device, VoiceFile, damaged
from hwtts.vocoder.features import Floats

# For all graphs and threads together. In the default recipe, the longest sentence needs under 32 MiB.
MAX_WORKING_BYTES = 512 << 20
_RUNNING = threading.BoundedSemaphore(12)  # So that no number of threads reaches that limit.

_LARGEST_OUTPUT = 1e9
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_OUT_OF_MEMORY = ("out of memory", "failed to allocate", "alloc_failed", "available memory of")


class Session:
    def __init__(self, voice: VoiceFile, network: str, device: Device) -> None:
        if device not in _PROVIDERS:
            raise HwttsError(f"There is no device {device!r}. Choose cpu or cuda.")
        self._path, self._device, provider = voice.path, device, _PROVIDERS[device]
        if provider not in onnxruntime.get_available_providers():
            raise _no_gpu()
        _limit_memory()
        options = onnxruntime.SessionOptions()
        # Sentences run side by side instead: idle threads would spin, and their number would alter results.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # Every sentence has another length.
        options.log_severity_level = 4
        options.add_session_config_entry("session.use_env_allocators", "1")
        graph = voice.graph(network, device)
        try:
            self._session = onnxruntime.InferenceSession(
                graph,
                options,
                providers=[provider],
                enable_fallback=False,
                disabled_optimizers=["ConstantFolding"],  # It would compute outside the limit on memory.
            )
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise self._explained(error) from None
        if provider not in self._session.get_providers():
            raise _no_gpu()

    def run(self, inputs: dict[str, NDArray[Any]], *shapes: tuple[int, ...]) -> list[Floats]:
        """The outputs, which must have these shapes."""
        try:
            with _RUNNING:
                outputs = self._session.run(None, inputs)
        except Exception as error:
            raise self._explained(error) from None
        if tuple(output.shape for output in outputs) != shapes or not all(map(_is_sane, outputs)):
            raise damaged(self._path)
        return outputs

    def _explained(self, error: Exception) -> HwttsError:
        lacks_memory = any(words in str(error).lower() for words in _OUT_OF_MEMORY)
        if self._device == "cpu" and lacks_memory:
            return HwttsError(
                f"{self._path}: its networks need more than the {MAX_WORKING_BYTES >> 20} MiB that all "
                "loaded voices share. Load fewer voices, or use a smaller one."
            )
        if self._device == "cpu":
            return damaged(self._path)
        use_cpu = f"use {option_name('device', 'cpu')}"
        if lacks_memory:
            return HwttsError(f"the GPU is out of memory. Close other programs that use it, or {use_cpu}.")
        cause = " ".join(str(error).split())[:200]
        return HwttsError(f"{self._path}: the GPU cannot run this voice ({cause}). Check CUDA, or {use_cpu}.")


def _is_sane(output: NDArray[Any]) -> bool:
    """NaN fails the comparison too."""
    return output.dtype == np.float32 and np.abs(output).max() < _LARGEST_OUTPUT


@cache
def _limit_memory() -> None:
    """Only sessions that ask for this allocator use it."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    with suppress(RuntimeError):  # The calling program has registered its own.
        onnxruntime.create_and_register_allocator(
            memory, onnxruntime.OrtArenaCfg(MAX_WORKING_BYTES, -1, -1, -1)
        )


def _no_gpu() -> HwttsError:
    return HwttsError(
        f"{option_name('device', 'cuda')}: ONNX Runtime finds no GPU. Use {option_name('device', 'cpu')}, "
        f"or check NVIDIA's driver and run: {INSTALL_COMMAND}"
    )
