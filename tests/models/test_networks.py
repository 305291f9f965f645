import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from hwtts.models.acoustic import AcousticInputs, AcousticNetwork
from hwtts.models.convolution import TimeConvolution
from hwtts.models.mlpg import Mlpg, with_deltas
from hwtts.training.fitting.recipe import DEFAULT


def dense_mlpg(means, deviations):
    n_frames = means.shape[1]
    identity, after, before = np.eye(n_frames), np.eye(n_frames, k=1), np.eye(n_frames, k=-1)
    windows = np.vstack([identity, (after - before) / 2, after - 2 * identity + before])
    precision = np.diag(np.repeat(deviations**-2.0, n_frames))
    return np.linalg.solve(windows.T @ precision @ windows, windows.T @ precision @ means.ravel())


@pytest.mark.parametrize("deviations", [(1.0, 0.6, 1.5), (2.0, 0.5, 0.8), (0.2, 0.04, 0.05)])
def test_mlpg_matches_a_dense_solve_away_from_the_ends(deviations):
    deviations = np.array(deviations)
    normalised = np.random.default_rng(0).normal(size=(3, 160))
    mlpg = Mlpg(1, reach=45)
    mlpg.set_deviations(torch.tensor(deviations)[:, None])
    ours = mlpg(*torch.tensor(normalised).float()[:, None, :, None]).flatten().numpy() * deviations[0]
    expected = dense_mlpg(normalised * deviations[:, None], deviations)
    assert_allclose(ours[50:-50], expected[50:-50], atol=2e-3 * deviations[0])


def test_mlpg_holds_a_level_up_to_the_ends():
    mlpg = Mlpg(2, reach=12)
    mlpg.set_deviations(torch.tensor([[1.0, 1.0], [0.1, 0.5], [0.1, 0.9]]))
    assert_allclose(mlpg(*with_deltas(torch.full((1, 5, 2), 3.0)).unbind(2)), 3, rtol=1e-5)


def test_the_convolutions_own_gradient_matches_torchs():
    torch.manual_seed(0)
    convolution, x = TimeConvolution(6, 5, dilation=2), torch.randn(2, 11, 6, requires_grad=True)
    ours, torchs = (
        torch.autograd.grad(convolution.train(mode)(x, None).square().sum(), [x, convolution.weight])
        for mode in (True, False)
    )
    torch.testing.assert_close(ours, torchs)


def test_padding_does_not_change_a_sentence():
    torch.manual_seed(0)
    network = AcousticNetwork(DEFAULT.acoustic, 365, 17, 0.01).eval()
    phones, frames = torch.rand(1, 8, 365), torch.rand(1, 32, 17)
    frame_phones = torch.arange(32)[None] // 4
    phone_mask, frame_mask = ((torch.arange(n) < n * 5 // 8).float()[None, :, None] for n in (8, 32))
    padded = network(AcousticInputs(phones, frames, frame_phones, phone_mask, frame_mask))
    alone = network(AcousticInputs(phones[:, :5], frames[:, :20], frame_phones[:, :20]))
    torch.testing.assert_close(padded.means[0][:, :20], alone.means[0], atol=1e-5, rtol=1e-4)
