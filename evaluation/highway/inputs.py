"""One sentence, with its natural durations, as the torch network takes it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from hwtts.frontend.features.contexts import context_table
from hwtts.frontend.features.frame_features import FrameEncoder
from hwtts.frontend.features.phone_features import PhoneEncoder
from hwtts.frontend.phones import without_stress
from hwtts.models.acoustic import AcousticInputs
from hwtts.training.fitting.examples import InputNames
from hwtts.training.preparation.prepared import Utterance


def sentence_inputs(
    utterance: Utterance, names: InputNames, frame_period_s: float, device: torch.device | str = "cpu"
) -> AcousticInputs:
    """A batch of one, without padding."""
    phone_features = _phone_encoder(names[0]).encode(context_table(utterance.words))
    frame_phones, frame_features = FrameEncoder(names[1], frame_period_s).encode(utterance.state_frames)
    arrays = phone_features, frame_features, frame_phones
    return AcousticInputs(*(torch.from_numpy(array)[None].to(device) for array in arrays))


def frames_of(utterance: Utterance, phone: str) -> NDArray[np.bool_]:
    """A vowel without a stress digit stands for it at any stress."""
    is_it = [phone in (each, without_stress(each)) for each in utterance.phones]
    return np.repeat(is_it, utterance.state_frames.sum(axis=1))


@cache
def _phone_encoder(names: Sequence[str]) -> PhoneEncoder:
    return PhoneEncoder(names)
