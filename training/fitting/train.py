"""From a prepared corpus to a voice file."""

import hashlib
import math
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from hwtts import __version__
from hwtts.cache import cache_folder
from hwtts.frontend.features.frame_features import FRAME_FEATURES
from hwtts.frontend.features.phone_features import registry
from hwtts.models.acoustic import AcousticNetwork
from hwtts.models.duration import DurationNetwork
from hwtts.synthesis.engine.networks import Networks
from hwtts.synthesis.voices.file import Delivery, VoiceDescription, VoiceFile, read_voice, write_voice
from hwtts.training.fitting.calibration import calibrate
from hwtts.training.fitting.examples import Examples, measure
from hwtts.training.fitting.export import graphs, load_networks, load_weights, stored_weights
from hwtts.training.fitting.fit import Fitted, Run, fit
from hwtts.training.fitting.hardware import Hardware
from hwtts.training.fitting.objectives import AcousticObjective, DurationObjective
from hwtts.training.fitting.plan import Job
from hwtts.training.fitting.scores import corpus_sums, scores
from hwtts.training.seen_sentences import text_digest


def train_voice(job: Job, output: Path, hardware: Hardware) -> VoiceFile | None:
    """The finished voice, on the leading process. The same job goes on from where it was stopped."""
    corpus, split = job.corpus, job.split
    torch.manual_seed(job.seed)
    description, acoustic, duration = _starting_point(job)
    job = replace(job, recipe=replace(job.recipe, acoustic=acoustic.config, duration=duration.config))
    statistics = measure(corpus, split.train)
    acoustic.set_statistics(*statistics)

    names = description.phone_features, description.frame_features
    train = Examples(corpus, split.train, names, statistics, hardware.device)
    validation = (
        Examples(corpus, split.validation, names, statistics, hardware.device) if split.validation else None
    )
    if job.start is None:
        for network in (acoustic, duration):
            train.silence_unseen_inputs(network.phone_projection)

    checkpoints = cache_folder() / "training" / _job_key(job, output, hardware)
    run = Run(train, validation, hardware, job.seed, checkpoints)
    fitted = {
        "duration": fit("duration", DurationObjective(duration), job.recipe.duration_schedule, run),
        "acoustic": fit(
            "acoustic", AcousticObjective(acoustic, job.recipe.loss), job.recipe.acoustic_schedule, run
        ),
    }
    if not hardware.is_leader:
        return None

    arrays = {name: stored_weights(result.best_weights) for name, result in fitted.items()}
    # The graphs then hold the very weights that are stored.
    load_weights(acoustic, arrays["acoustic"])
    load_weights(duration, arrays["duration"])
    exported = graphs(acoustic, duration)
    write_voice(run.checkpoints / "draft.voice", description, exported, {}, {})
    draft = read_voice(run.checkpoints / "draft.voice")

    description = replace(description, delivery=calibrate(draft, corpus, split.validation or split.train))
    arrays |= {
        "acoustic_first_epoch": stored_weights(fitted["acoustic"].first_weights),
        "aligner": corpus.aligner_arrays,
    }
    parameters = {
        name: sum(map(torch.numel, network.parameters()))
        for name, network in (("acoustic", acoustic), ("duration", duration))
    }
    write_voice(
        output, description, exported, arrays, _provenance(job, draft, fitted) | {"parameters": parameters}
    )
    shutil.rmtree(run.checkpoints, ignore_errors=True)
    return VoiceFile(output, description)


def _starting_point(job: Job) -> tuple[VoiceDescription, AcousticNetwork, DurationNetwork]:
    settings, recipe, start = job.corpus.settings, job.recipe, job.start
    if start is None:
        description = VoiceDescription(settings, Delivery(), tuple(registry()), FRAME_FEATURES)
        duration = DurationNetwork(recipe.duration, len(description.phone_features))
        shape, learned = recipe.acoustic, {}
    else:
        description = replace(start.description, audio=settings, delivery=Delivery())
        known, duration = load_networks(start)
        # Outputs are in units of the speaker's own statistics, so the weights suit any sex or sample rate.
        shape, learned = known.config, dict(known.named_parameters())
    acoustic = AcousticNetwork(
        shape, len(description.phone_features), len(description.frame_features), settings.frame_period_s
    )
    acoustic.load_state_dict(learned, strict=False)
    return description, acoustic, duration


def _job_key(job: Job, output: Path, hardware: Hardware) -> str:
    """With the output in it, two runs side by side never share a checkpoint."""
    start = hashlib.sha256(job.start.path.read_bytes()).hexdigest() if job.start else None
    facts = (__version__, job.corpus.fingerprint, job.split, job.recipe, job.seed, start, hardware.world_size)
    return hashlib.sha256(ascii((facts, output.resolve())).encode()).hexdigest()[:32]


def _provenance(job: Job, voice: VoiceFile, fitted: dict[str, Fitted]) -> dict[str, Any]:
    corpus, split = job.corpus, job.split
    test_scores = scores(corpus_sums(Networks(voice), corpus, split.test)) if split.test else {}
    return {
        "hwtts": __version__,
        "corpus": corpus.name,
        "licence": corpus.licence,
        "credit": job.credit,
        "command": job.command,
        "train_minutes": round(job.train_minutes, 2),
        "pitch_range_hz": corpus.pitch_range,
        "recipe": asdict(job.recipe),
        "seed": job.seed,
        "started_from": job.start.provenance if job.start else None,
        "scores": {name: round(value, 4) for name, value in test_scores.items() if math.isfinite(value)},
        "best_epoch": {name: result.best_epoch for name, result in fitted.items()},
        "losses": {
            name: [[round(epoch.train_loss, 5), round(epoch.validation_loss, 5)] for epoch in result.history]
            for name, result in fitted.items()
        },
        "sentences": {
            part: {
                corpus.utterances[index].id: text_digest(corpus.utterances[index].text) for index in indices
            }
            for part, indices in split._asdict().items()
        },
    }
