"""Where training runs: the device, its precision, and the other processes under torchrun."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed

from hwtts.errors import HwttsError, option_name

T = TypeVar("T")

_LONGEST_PREPARATION = timedelta(hours=12)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    rank: int = 0
    world_size: int = 1

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def mixed_precision(self) -> AbstractContextManager[object]:
        """bfloat16 where the hardware has it. With float32's range, the loss needs no scaling."""
        if self.device.type == "cuda":
            is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            is_native = torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=is_native)

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        """The others wait for the first process, and so find its work in the cache."""
        if not self.is_leader:
            distributed.barrier()
        yield
        if self.is_leader and self.world_size > 1:
            distributed.barrier()

    def share_of(self, rows: list[int]) -> list[int]:
        """Processes split each batch, so that their number changes neither the steps nor their size."""
        return rows[self.rank % len(rows) :: self.world_size]

    def average(self, tensors: list[torch.Tensor]) -> None:
        """In place, over the processes."""
        if self.world_size > 1:
            joined = torch.cat([tensor.flatten() for tensor in tensors])
            distributed.all_reduce(joined)
            for tensor, total in zip(tensors, joined.split([each.numel() for each in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor) / self.world_size)

    def from_leader(self, value: T) -> T:
        """The first process's value, on every process."""
        shared = [value]
        if self.world_size > 1:
            distributed.broadcast_object_list(shared)
        return shared[0]


@contextmanager
def claim_hardware(device: str = "auto") -> Iterator[Hardware]:
    if device == "cuda" and not torch.cuda.is_available():
        raise HwttsError(
            f"{option_name('device', 'cuda')}: torch finds no GPU. "
            f"Install a CUDA build of torch, or use {option_name('device', 'cpu')}."
        )
    chosen = torch.device("cpu")
    if device != "cpu" and torch.cuda.is_available():
        chosen = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if chosen.index >= (n_gpus := torch.cuda.device_count()):
            raise HwttsError(
                f"there are more processes than GPUs. Start {n_gpus} at most, "
                f"or use {option_name('device', 'cpu')}."
            )
        torch.cuda.set_device(chosen)
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS is repeatable only with this.
        torch.use_deterministic_algorithms(True, warn_only=True)
    hardware = Hardware(chosen)
    is_group = distributed.is_available() and distributed.is_torchelastic_launched()
    if is_group:
        backend = "nccl" if chosen.type == "cuda" else "gloo"
        distributed.init_process_group(backend, timeout=_LONGEST_PREPARATION)
        hardware = Hardware(chosen, distributed.get_rank(), distributed.get_world_size())
    try:
        yield hardware
    except torch.cuda.OutOfMemoryError:
        raise HwttsError(
            "the GPU is out of memory. Close other programs that use it, "
            f"or use {option_name('device', 'cpu')}."
        ) from None
    finally:
        if is_group:
            distributed.destroy_process_group()
