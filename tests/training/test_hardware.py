import pytest
import torch

from hwtts import HwttsError
from hwtts.training.fitting.hardware import claim_hardware


def test_a_gpus_lack_of_memory_gets_one_line():
    with pytest.raises(HwttsError, match="the GPU is out of memory"), claim_hardware("cpu"):
        raise torch.cuda.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")


def test_more_processes_than_gpus_get_one_line(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setenv("LOCAL_RANK", "1")
    with pytest.raises(HwttsError, match="more processes than GPUs"), claim_hardware():
        pass
