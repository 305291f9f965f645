"""The one training loop: for both networks, every preset and every device."""

import math
import pickle
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hwtts.errors import HwttsError
from hwtts.files import make_folder, replacing
from hwtts.progress import say
from hwtts.training.fitting.examples import Examples
from hwtts.training.fitting.hardware import Hardware
from hwtts.training.fitting.objectives import AcousticObjective, DurationObjective
from hwtts.training.fitting.recipe import Schedule

Weights = dict[str, Tensor]

_WARM_UP_SHARE = 0.08
_MAX_GRADIENT_NORM = 1.0
_SGD_MOMENTUM = 0.9


class Epoch(NamedTuple):
    train_loss: float
    validation_loss: float  # The training loss again where nothing is held out.
    seconds: float


@dataclass
class Fitted:
    history: list[Epoch] = field(default_factory=list)
    first_weights: Weights = field(default_factory=dict)
    best_weights: Weights = field(default_factory=dict)

    @property
    def best_epoch(self) -> int:
        return 1 + int(np.argmin([epoch.validation_loss for epoch in self.history]))


@dataclass(frozen=True)
class Run:
    """What the two networks' training has in common."""

    train: Examples
    validation: Examples | None
    hardware: Hardware
    seed: int
    checkpoints: Path


def fit(name: str, objective: AcousticObjective | DurationObjective, schedule: Schedule, run: Run) -> Fitted:
    """Train, or go on from the last whole epoch, and leave the network at its best epoch."""
    hardware, network = run.hardware, objective.network
    objective.to(hardware.device)
    optimiser = _optimiser(network, schedule)
    checkpoint = run.checkpoints / f"{name}.checkpoint"
    fitted = Fitted()
    if saved := hardware.from_leader(_read_checkpoint(checkpoint) if hardware.is_leader else None):
        network.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])
        fitted = Fitted([Epoch(*epoch) for epoch in saved["history"]], saved["first"], saved["best"])
        if hardware.is_leader:
            say(f"{name}: resuming after epoch {len(fitted.history)}")
    stepped = objective if hardware.world_size == 1 else nn.parallel.DistributedDataParallel(objective)

    for number in range(len(fitted.history), schedule.epochs):
        started = time.monotonic()
        train_loss = _train_epoch(stepped, optimiser, schedule, number, run)
        if not math.isfinite(train_loss):
            raise HwttsError(f"the {name} network diverged in epoch {number + 1}. Lower --learning-rate.")
        validation_loss = _validate(objective, run.validation, schedule) if run.validation else train_loss
        epoch = Epoch(train_loss, validation_loss, time.monotonic() - started)
        fitted.history.append(epoch)
        weights = {key: value.detach().cpu().clone() for key, value in network.state_dict().items()}
        fitted.first_weights = fitted.first_weights or weights
        if fitted.best_epoch == number + 1:
            fitted.best_weights = weights
        if hardware.is_leader:
            _write_checkpoint(checkpoint, weights, optimiser, fitted)
            say(
                f"{name}: epoch {number + 1}/{schedule.epochs}, loss {train_loss:.4f}, "
                f"validation {validation_loss:.4f}, {epoch.seconds:.1f} s"
            )
    network.load_state_dict(fitted.best_weights)
    network.cpu().eval()
    return fitted


def _optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups = [
        {"params": [p for p in network.parameters() if p.ndim == 2], "weight_decay": schedule.weight_decay},
        {"params": [p for p in network.parameters() if p.ndim != 2], "weight_decay": 0.0},
    ]
    if schedule.optimiser == "sgd":
        return torch.optim.SGD(groups, schedule.learning_rate, momentum=_SGD_MOMENTUM)
    return torch.optim.AdamW(groups, schedule.learning_rate, betas=(0.9, 0.98), fused=True)


def _train_epoch(
    objective: nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule, number: int, run: Run
) -> float:
    hardware = run.hardware
    # Seeding each epoch afresh makes a resumed run the same as an unbroken one.
    rng = np.random.default_rng([run.seed, number])
    torch.manual_seed(int(rng.integers(1 << 62)) + hardware.rank)
    batches = list(run.train.batches(schedule.batch_size, rng))
    n_steps = math.ceil(len(batches) / hardware.world_size)
    objective.train()
    total = torch.zeros((), device=hardware.device)
    for step in range(n_steps):
        done = (number + (step + 0.5) / n_steps) / schedule.epochs
        for group in optimiser.param_groups:
            group["lr"] = schedule.learning_rate * min(
                done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE)
            )
        with hardware.mixed_precision():
            loss = objective(run.train, batches[(step * hardware.world_size + hardware.rank) % len(batches)])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(objective.parameters(), _MAX_GRADIENT_NORM, foreach=True)
        optimiser.step()
        total += loss.detach()
    if hardware.world_size > 1:
        torch.distributed.all_reduce(total)
    return float(total) / (n_steps * hardware.world_size)


@torch.no_grad()
def _validate(objective: nn.Module, examples: Examples, schedule: Schedule) -> float:
    objective.eval()
    losses = (objective(examples, rows) * len(rows) for rows in examples.batches(schedule.batch_size))
    return float(sum(losses)) / len(examples)


def _write_checkpoint(path: Path, weights: Weights, optimiser: torch.optim.Optimizer, fitted: Fitted) -> None:
    state = {
        "weights": weights,
        "optimiser": optimiser.state_dict(),
        "history": [tuple(epoch) for epoch in fitted.history],
        "first": fitted.first_weights,
        "best": fitted.best_weights,
    }
    make_folder(path.parent)
    with replacing(path) as file:
        torch.save(state, file)


def _read_checkpoint(path: Path) -> dict[str, Any] | None:
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except (
        OSError,
        EOFError,
        RuntimeError,
        pickle.UnpicklingError,
    ):  # None yet, or cut short by a power failure.
        return None
