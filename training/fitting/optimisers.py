"""The optimisers: AdamW, the paper's SGD, and Muon, which learns most from each step."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from hwtts.models.highway import Stack
from hwtts.training.fitting.recipe import Schedule

_SGD_MOMENTUM, _MUON_MOMENTUM = 0.9, 0.9
# Jordan's (2024) quintic, whose repetition takes every singular value near 1.
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 4
# The size of AdamW's usual update, so that one learning rate serves both (Liu et al., 2025).
_UPDATE_RMS = 0.2


def new_optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    def groups(parameters: list[nn.Parameter]) -> list[dict[str, Any]]:
        return [
            {
                "params": [each for each in parameters if each.ndim == 2],
                "weight_decay": schedule.weight_decay,
            },
            {"params": [each for each in parameters if each.ndim != 2], "weight_decay": 0.0},
        ]

    everything, rate = list(network.parameters()), schedule.learning_rate
    if schedule.optimiser == "sgd":
        return torch.optim.SGD(groups(everything), rate, momentum=_SGD_MOMENTUM)
    if schedule.optimiser == "adamw":
        return torch.optim.AdamW(groups(everything), rate, schedule.betas, fused=True)
    stacks = [part for part in network.modules() if isinstance(part, Stack)]
    hidden = {each: None for stack in stacks for each in stack.parameters() if each.ndim == 2}
    return _Muon(groups([each for each in everything if each not in hidden]), list(hidden), schedule)


class _Muon(torch.optim.AdamW):
    """AdamW, but the highway blocks' matrices follow their momentum with its singular values made equal.

    torch's own takes one matrix at a time, which is slow for many small ones, and needs bfloat16.
    """

    def __init__(
        self, groups: list[dict[str, Any]], matrices: list[nn.Parameter], schedule: Schedule
    ) -> None:
        own = {"params": matrices, "weight_decay": schedule.weight_decay}
        super().__init__([*groups, own], schedule.learning_rate, schedule.betas, fused=True)

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> None:  # type: ignore[override]
        group, by_shape = self.param_groups[-1], defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            gradients = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:  # AdamW loads no state that lacks a step.
                state.update(momenta=torch.zeros_like(gradients), step=torch.zeros(()))
            momenta = state["momenta"]
            momenta.lerp_(gradients, 1 - _MUON_MOMENTUM)
            updates = _orthogonal(gradients.lerp_(momenta, _MUON_MOMENTUM))
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(update, alpha=group["lr"] * _UPDATE_RMS * max(shape) ** 0.5)
                matrix.grad = None  # So AdamW passes it by.
        super().step()


def _orthogonal(matrices: Tensor) -> Tensor:
    a, b, c = _QUINTIC
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
