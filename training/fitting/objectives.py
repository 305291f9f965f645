"""What each network is trained to minimise. An objective takes a batch's rows and returns its loss."""

import torch
from torch import Tensor, nn

from hwtts.models.acoustic import AcousticNetwork, Prediction
from hwtts.models.duration import DurationNetwork
from hwtts.models.mlpg import with_deltas
from hwtts.training.fitting.examples import Examples, FrameBatch
from hwtts.vocoder.features import MGC_SIZE

_FRAME_LOSS_SHARE = 0.3
_MGC_WEIGHT, _F0_WEIGHT, _VOICING_WEIGHT, _BAP_WEIGHT = 2.0, 0.3, 0.5, 0.15
_UNVOICED_WEIGHT = 0.2
_POISSON_UNIT_S = 0.01
# At 1 the spectral error is mel-cepstral distortion. A little lower, the fine detail of formants counts too.
_DEVIATION_POWER = 0.75
_LEVEL_WEIGHT = 0.6
_VOICING_STEEPNESS = 8


class AcousticObjective(nn.Module):
    def __init__(self, network: AcousticNetwork, loss: str) -> None:
        super().__init__()
        self.network, self._loss = network, loss

    def forward(self, examples: Examples, rows: list[int]) -> Tensor:
        batch = examples.frame_batch(rows)
        prediction = self.network(batch.inputs)
        mask = batch.inputs.frame_mask
        with torch.autocast(batch.statics.device.type, enabled=False):
            losses = self._frame_error(prediction, batch)
            if self._loss == "trajectory":
                losses = _FRAME_LOSS_SHARE * losses + self._trajectory_error(prediction, batch)
            return losses.mean() if mask is None else (losses * mask[..., 0]).sum() / mask.sum()

    def _frame_error(self, prediction: Prediction, batch: FrameBatch) -> Tensor:
        """The mean squared error over all 259 outputs."""
        deviations = self.network.deviations
        targets = with_deltas(batch.statics) * (deviations[0] / deviations)
        errors = [mean - target for mean, target in zip(prediction.means, targets.unbind(2), strict=True)]
        errors.append(prediction.voicing - batch.voicing)
        return torch.stack([error.square().sum(dim=2) for error in errors]).sum(dim=0) / (
            deviations.numel() + 1
        )

    def _trajectory_error(self, prediction: Prediction, batch: FrameBatch) -> Tensor:
        """Each stream's distance after MLPG."""
        error = self.network.mlpg(*prediction.means) - batch.statics
        mgc, f0, bap = error.split([MGC_SIZE, 1, error.shape[2] - MGC_SIZE - 1], dim=2)
        scale = self.network.deviations[0, :MGC_SIZE] ** _DEVIATION_POWER
        scale[0] *= _LEVEL_WEIGHT
        spectrum = torch.linalg.vector_norm(mgc * (scale / scale.norm()), dim=2)
        # Where there is no voice, pitch is only a bridge.
        is_heard = _UNVOICED_WEIGHT + (1 - _UNVOICED_WEIGHT) * batch.voicing[..., 0]
        source = _F0_WEIGHT * is_heard * f0.abs()[..., 0] + _BAP_WEIGHT * bap.abs().mean(dim=2)
        voicing = nn.functional.binary_cross_entropy_with_logits(
            _VOICING_STEEPNESS * (prediction.voicing - 0.5), batch.voicing, reduction="none"
        )
        return _MGC_WEIGHT * spectrum + source + _VOICING_WEIGHT * voicing[..., 0]


class DurationObjective(nn.Module):
    """The Poisson deviance of the states' lengths, and of their sum. Pauses are timed by rule."""

    def __init__(self, network: DurationNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, examples: Examples, rows: list[int]) -> Tensor:
        batch = examples.phone_batch(rows)
        predicted = self.network(batch.features, batch.mask).exp()
        predicted, actual = (
            torch.cat([states, states.sum(dim=2, keepdim=True)], dim=2) / _POISSON_UNIT_S
            for states in (predicted, batch.state_seconds)
        )
        deviance = predicted - actual + actual * torch.log(actual / predicted)
        return (deviance * batch.is_speech).sum() / batch.is_speech.sum()
