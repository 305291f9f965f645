"""A speech recogniser as a listener. All of its responses are model-labelled."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.nn.functional import ctc_loss

from hwtts.errors import HwttsError
from hwtts.evaluation.listening.key import PUBLIC_FOLDER, Key, clip_address
from hwtts.evaluation.listening.material import Part, Prompt
from hwtts.evaluation.listening.responses import MAX_TYPED_CHARS, MODEL_PARTS, Response
from hwtts.evaluation.listening.stimuli import SILENCE_S
from hwtts.evaluation.listening.systems import read_clip
from hwtts.evaluation.listening.words import homophones
from hwtts.evaluation.quality.ratings import MODEL_LABELLED
from hwtts.progress import progress
from hwtts.vocoder.resampling import resample


class Recogniser:
    """A CTC model that spells. It can give the likelihood of any text, as a forced choice needs."""

    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            processor = transformers.AutoProcessor.from_pretrained(name, trust_remote_code=False)
            self._extractor, self._tokenizer = processor.feature_extractor, processor.tokenizer
            self._model = transformers.AutoModelForCTC.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True
            ).eval()
        except Exception as error:  # The hub and the loaders have many kinds of their own.
            reason = (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(". ")
            raise HwttsError(
                f"{name}: cannot load it ({reason}). Check the connection, or give the name or "
                "folder of an English CTC recogniser with safetensors weights."
            ) from None
        _multiply_with_onednn(self._model)
        self.name = name
        self._to_model_case = str.upper if "E" in self._tokenizer.get_vocab() else str.lower

    @torch.inference_mode()
    def log_probabilities(self, path: Path) -> torch.Tensor:
        """(n_frames, n_tokens) log probabilities."""
        samples, rate = read_clip(path)
        # The padding depends on the other systems in the test, and a system's score should not.
        samples = np.pad(np.trim_zeros(samples), round(SILENCE_S * rate))
        own_rate = self._extractor.sampling_rate
        inputs = self._extractor(
            resample(samples, rate, own_rate), sampling_rate=own_rate, return_tensors="pt"
        )
        return self._model(**inputs).logits[0].log_softmax(-1)

    def transcribe(self, frames: torch.Tensor) -> str:
        return self._tokenizer.decode(frames.argmax(-1).tolist()).lower()[:MAX_TYPED_CHARS]

    def choose(self, frames: torch.Tensor, prompt: Prompt, spellings: Mapping[str, Sequence[str]]) -> str:
        """The choice whose sentence is likeliest, in any spelling of the same sound."""
        before, _, after = prompt.text.rstrip(".").rpartition(f" {prompt.word} ")

        def loss(spelling: str) -> float:
            text = self._to_model_case(f"{before} {spelling} {after}")
            tokens = torch.tensor(self._tokenizer(text, add_special_tokens=False).input_ids)
            lengths = torch.tensor(len(frames)), torch.tensor(len(tokens))
            return float(ctc_loss(frames, tokens, *lengths, self._tokenizer.pad_token_id, "sum"))

        return min(prompt.choices, key=lambda choice: min(map(loss, spellings[choice])))


def _multiply_with_onednn(model: torch.nn.Module) -> None:
    """On AMD processors it is twice as fast as the library that torch's linear layers use by default."""
    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.register_forward_pre_hook(lambda _, inputs: inputs[0].float().to_mkldnn())
                layer.register_forward_hook(lambda _, __, output: output.to_dense())


def take_test(
    folder: Path, key: Key, recogniser: Recogniser, parts: Collection[Part] = MODEL_PARTS
) -> Response:
    trials = [trial for trial in key.trials if trial.prompt.part in parts]
    spellings = homophones({choice for trial in trials for choice in trial.prompt.choices})
    answers: dict[str, str | int] = {}
    for trial in progress(trials, "Recognising", len(trials), "clips"):
        frames = recogniser.log_probabilities(folder / PUBLIC_FOLDER / clip_address(trial.clip))
        if trial.prompt.part is Part.RHYME:
            answers[trial.clip] = recogniser.choose(frames, trial.prompt, spellings)
        else:
            answers[trial.clip] = recogniser.transcribe(frames)
    return Response(MODEL_LABELLED, recogniser.name, answers)
