"""Getting ONNX Runtime's CUDA build ready."""

import sys
from contextlib import redirect_stdout

import onnxruntime

# Both builds own the same files, so the last one written wins. The plain one stays listed, or the next
# install of hwtts would bring it back. Forcing the first step too would replace torch's CUDA libraries.
INSTALL_COMMAND = (
    'pip install -U "onnxruntime-gpu[cuda,cudnn]" && pip install --force-reinstall --no-deps onnxruntime-gpu'
)


def load_cuda_libraries() -> None:
    """ONNX Runtime does not look for the ones that pip installed unless it is asked to."""
    if hasattr(onnxruntime, "preload_dlls"):  # From 1.21.
        with redirect_stdout(sys.stderr):  # It prints its complaints where the audio may be going.
            onnxruntime.preload_dlls()
