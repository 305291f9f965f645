"""The highway paper's block and systems, and their rivals."""

import numpy as np
import pytest
import torch

from hwtts import Voice
from hwtts.errors import HwttsError
from hwtts.frontend.features.frame_features import FRAME_FEATURES
from hwtts.models.acoustic import AcousticNetwork
from hwtts.models.config import BlockConfig
from hwtts.models.duration import DurationNetwork
from hwtts.models.highway import HighwayBlock
from hwtts.training.fitting.hardware import Hardware
from hwtts.training.fitting.plan import Request, plan
from hwtts.training.fitting.presets import PRESETS, Overrides, overridden
from hwtts.training.fitting.train import train_voice
from hwtts.training.preparation.options import PrepareOptions
from hwtts.training.prepare import prepare

TEXT = "A mild wind blew."


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def acoustic(name):
    return AcousticNetwork(PRESETS[name].acoustic, 365, len(FRAME_FEATURES), 0.005)


def test_the_block_is_equations_1_to_3():
    torch.manual_seed(0)
    block, x = HighwayBlock(6, BlockConfig()).double(), np.random.default_rng(0).normal(0, 2, (5, 6))
    w_1, b_1, w_2, b_2, w_t, b_t = (parameter.detach().numpy() for parameter in block.parameters())
    h = np.tanh(np.tanh(x @ w_1.T + b_1) @ w_2.T + b_2)
    t = 1 / (1 + np.exp(-(x @ w_t.T + b_t)))
    np.testing.assert_allclose(block(torch.from_numpy(x)[None])[0].detach(), h * t + (1 - t) * x, atol=1e-12)
    assert (b_t == -1.5).all()


def test_four_layers_of_512_have_the_papers_size():
    assert size(acoustic("ds")) == 383 * 512 + 3 * 513 * 512 + 513 * 259
    assert round(size(acoustic("ds")), -5) == 1.1e6


def test_the_multi_stream_presets_are_table_2():
    table = {"hm1": (256, 256, 256), "hm2": (382, 256, 256), "hm3": (512, 382, 256), "hm4": (768, 512, 256)}
    for name, widths in table.items():
        stacks = PRESETS[name].acoustic.stacks
        assert [(stacks[stream].width, stacks[stream].blocks) for stream in ("mgc", "f0", "bap")] == [
            (width, 7) for width in widths
        ]
        assert (PRESETS[name].loss, PRESETS[name].frame_period_ms) == ("frame", 5)


def test_the_default_has_at_most_a_fifth_of_merlins_parameters():
    assert 5 * size(acoustic("default")) <= size(acoustic("merlin"))
    ours, theirs = (DurationNetwork(PRESETS[name].duration, 365) for name in ("default", "merlin"))
    assert 5 * size(ours) <= size(theirs)


def test_the_learning_rate_follows_the_shape_unless_it_is_given():
    def rate(**changes):
        return overridden(PRESETS["hs"], Overrides(**changes)).acoustic_schedule.learning_rate

    assert rate() == PRESETS["hs"].acoustic_schedule.learning_rate
    assert rate(widths=(1024,)) < rate() < rate(optimiser="sgd")
    assert rate(widths=(1024,), learning_rate=0.25) == 0.25


@pytest.mark.parametrize(
    ("name", "overrides"),
    [("ds", Overrides(gate_bias=0)), ("hs", Overrides(widths=(8, 8, 8))), ("hm1", Overrides(depth=1000))],
)
def test_an_override_that_does_not_fit_is_refused(name, overrides):
    with pytest.raises(HwttsError):
        overridden(PRESETS[name], overrides)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for name, text in {"a": TEXT, "b": "Six boats sailed out past the rocks."}.items():
        Voice.load().speak(text).save(folder / f"{name}.wav")
        (folder / f"{name}.txt").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HWTTS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield prepare(folder, None, PrepareOptions(frame_period_ms=5)).folder


@pytest.mark.parametrize(
    ("name", "optimiser"), [*((name, None) for name in PRESETS if name != "default"), ("hs", "sgd")]
)
def test_each_preset_learns_and_speaks(prepared, tmp_path, name, optimiser):
    overrides = Overrides(epochs=3, depth=2, widths=(16,), optimiser=optimiser)
    job = plan(Request(prepared, preset=name, overrides=overrides))
    voice = train_voice(job, tmp_path / "preset.voice", Hardware(torch.device("cpu")))
    losses = voice.provenance["losses"]["acoustic"]
    assert losses[-1][0] < losses[0][0]
    speech = Voice.load(voice.path).speak(TEXT)
    assert 0.3 < speech.duration < 4
    assert speech.samples.std() > 0.01
