"""The default recipe's rivals: the highway paper's systems and Merlin's baseline. Needs no torch."""

from dataclasses import dataclass, replace

from hwtts.errors import HwttsError, option_name
from hwtts.models.config import MAX_DEPTH, MAX_WIDTH, BlockConfig, NetworkConfig, StackConfig
from hwtts.training.fitting.recipe import DEFAULT, Optimiser, Recipe, Schedule

_PLAIN = BlockConfig(gated=False)
_EPOCHS, _BATCH_SENTENCES = 20, 4
# The rates were tuned on runs of the first length. A preset takes the second over an hour of speech.
_TUNED_STEPS, _PRESET_STEPS = 400, 5000
# SGD's rate against AdamW's. The frame error is a mean over 259 outputs, so its gradients are small.
_GATED_SGD_FACTOR, _PLAIN_SGD_FACTOR = 800, 400
_DEFAULT_RATES = {"sgd": 0.3, "adamw": 4e-3}  # For the default recipe with another optimiser than its own.
_MOST_ADAMW_RATE = 1e-2


def tuned_rate(network: NetworkConfig, optimiser: Optimiser, n_steps: int = _PRESET_STEPS) -> float:
    """A peak learning rate for a tanh network, so that each shape in a comparison has one that suits it.

    A wider network needs smaller steps, as does a longer run, and without gates a deeper network too.
    docs/highway-study.md has the measurements.
    """
    widest = max(network.stacks.values(), key=lambda stack: stack.width)
    scale = 2.3 if network.block.gated else 10 / widest.blocks
    rate = min(scale / widest.width, _MOST_ADAMW_RATE) * min(1, _TUNED_STEPS / n_steps) ** (1 / 3)
    if optimiser == "sgd":
        rate *= _GATED_SGD_FACTOR if network.block.gated else _PLAIN_SGD_FACTOR
    return float(f"{rate:.2g}")


def _schedule(network: NetworkConfig, batch_size: int = _BATCH_SENTENCES) -> Schedule:
    n_steps = _PRESET_STEPS * _BATCH_SENTENCES // batch_size
    return Schedule(_EPOCHS, tuned_rate(network, "adamw", n_steps), batch_size)


def _paper(name: str, acoustic: NetworkConfig) -> Recipe:
    """The paper has no duration model, so its systems borrow the default's."""
    return replace(
        DEFAULT,
        name=name,
        acoustic=acoustic,
        acoustic_schedule=_schedule(acoustic),
        loss="frame",
        frame_period_ms=5.0,
        scope="phrase",
        refiner=None,
        waveform_schedule=None,
    )


def _single(width: int, depth: int, block: BlockConfig, *, glorot: bool = False) -> NetworkConfig:
    return NetworkConfig({"all": StackConfig(width, depth)}, block, glorot=glorot)


def _multi(mgc: int, f0: int, bap: int) -> NetworkConfig:
    return NetworkConfig({"mgc": StackConfig(mgc, 7), "f0": StackConfig(f0, 7), "bap": StackConfig(bap, 7)})


_MERLIN = _single(1024, 6, _PLAIN, glorot=True)

PRESETS = {
    recipe.name: recipe
    for recipe in (
        DEFAULT,
        _paper("ds", _single(512, 4, _PLAIN)),
        _paper("ds14", _single(382, 14, _PLAIN, glorot=True)),
        _paper("hs", _single(382, 7, BlockConfig())),
        _paper("hm1", _multi(256, 256, 256)),
        _paper("hm2", _multi(382, 256, 256)),
        _paper("hm3", _multi(512, 382, 256)),
        _paper("hm4", _multi(768, 512, 256)),
        _paper("recurrent", replace(_multi(256, 256, 256), recurrent=True)),
        replace(_paper("merlin", _MERLIN), duration=_MERLIN, duration_schedule=_schedule(_MERLIN, 16)),
    )
}


@dataclass(frozen=True)
class Overrides:
    """Changes to the acoustic network and its training."""

    epochs: int | None = None
    depth: int | None = None  # Highway blocks, or layers of a feed-forward network, in each stream.
    widths: tuple[int, ...] = ()  # One for all streams, or one each.
    gate_bias: float | None = None
    optimiser: Optimiser | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    refiner_epochs: int | None = None  # With 0 there is no refiner.

    @property
    def change_shape(self) -> bool:
        return self.depth is not None or bool(self.widths) or self.gate_bias is not None


def find_preset(name: str) -> Recipe:
    if name.lower() not in PRESETS:
        raise HwttsError(f"there is no preset {name!r}. Choose one of: {', '.join(PRESETS)}.")
    return PRESETS[name.lower()]


def overridden(recipe: Recipe, overrides: Overrides) -> Recipe:
    network, schedule = _reshaped(recipe, overrides), recipe.acoustic_schedule
    optimiser = overrides.optimiser or schedule.optimiser
    if recipe.name == DEFAULT.name:
        rate = _DEFAULT_RATES.get(optimiser, schedule.learning_rate)
    else:
        rate = tuned_rate(network, optimiser)
    schedule = replace(
        schedule,
        epochs=overrides.epochs or schedule.epochs,
        optimiser=optimiser,
        learning_rate=overrides.learning_rate or rate,
        weight_decay=0.0 if optimiser == "sgd" else schedule.weight_decay,
        batch_size=overrides.batch_size or schedule.batch_size,
    )
    # The epochs are a limit on the other networks too, so that a trial run is quick.
    duration_schedule = replace(
        recipe.duration_schedule, epochs=min(recipe.duration_schedule.epochs, schedule.epochs)
    )
    waveform_schedule = _waveform_schedule(recipe, overrides)
    return replace(
        recipe,
        refiner=recipe.refiner if waveform_schedule else None,
        waveform_schedule=waveform_schedule,
        acoustic=network,
        acoustic_schedule=schedule,
        duration_schedule=duration_schedule,
    )


def _waveform_schedule(recipe: Recipe, overrides: Overrides) -> Schedule | None:
    schedule, epochs = recipe.waveform_schedule, overrides.refiner_epochs
    if schedule is None:
        if epochs:
            raise HwttsError(f"{recipe.name} has no refiner. Leave out {option_name('refiner_epochs')}.")
        return None
    if epochs is None:
        epochs = min(schedule.epochs, overrides.epochs or schedule.epochs)
    return replace(schedule, epochs=epochs) if epochs else None


def _reshaped(recipe: Recipe, overrides: Overrides) -> NetworkConfig:
    network = recipe.acoustic
    widths = overrides.widths or tuple(stack.width for stack in network.stacks.values())
    if len(widths) == 1:
        widths *= len(network.stacks)
    if len(widths) != len(network.stacks):
        raise HwttsError(
            f"{option_name('width')}: give one width, or one for each stream of {recipe.name} "
            f"({'/'.join(network.stacks)})."
        )
    if not all(2 <= width <= MAX_WIDTH for width in widths) or not 1 <= (overrides.depth or 1) <= MAX_DEPTH:
        raise HwttsError(
            f"a network may be 2 to {MAX_WIDTH} wide and 1 to {MAX_DEPTH} deep. "
            f"Change {option_name('width')} or {option_name('depth')}."
        )
    block = network.block
    if overrides.gate_bias is not None:
        if not block.gated:
            raise HwttsError(
                f"{option_name('gate_bias')}: {recipe.name} has no gates. "
                "Leave it out, or choose a highway preset."
            )
        block = replace(block, gate_bias=overrides.gate_bias)
    stacks = {
        name: replace(stack, width=width, blocks=overrides.depth or stack.blocks)
        for (name, stack), width in zip(network.stacks.items(), widths, strict=True)
    }
    return replace(network, stacks=stacks, block=block)
