"""Deciding what to train from: a corpus or prepared features, from scratch or from a voice."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

from hwtts.errors import HwttsError, option_name
from hwtts.progress import say
from hwtts.synthesis.voices.description import Sex
from hwtts.synthesis.voices.file import VoiceFile, read_voice
from hwtts.training.fitting.presets import Overrides, find_preset, overridden
from hwtts.training.fitting.recipe import DEFAULT, Recipe, adapted
from hwtts.training.preparation.options import PrepareOptions
from hwtts.training.preparation.prepared import PreparedCorpus, is_prepared
from hwtts.training.preparation.split import Split, split
from hwtts.training.seen_sentences import SeenSentences

# The bundled voices have heard three hours of speech. A corpus of that size has no need of them.
_ENOUGH_MINUTES = 180
# The teacher's students have heard by far the most varied speech. `linnet` has the pitch of `wren`, and what
# starts from it scores lower.
_BASES = ("wren", "heron", "lark", "rook")


@dataclass(frozen=True)
class Job:
    """All that decides a voice."""

    corpus: PreparedCorpus
    split: Split
    recipe: Recipe
    seed: int = 0
    start: VoiceFile | None = None  # The recipe has its shapes.
    command: str = ""
    credit: str = ""
    sex: Sex | None = None

    @property
    def train_minutes(self) -> float:
        n_frames = sum(self.corpus.utterances[index].n_frames for index in self.split.train)
        return n_frames * self.corpus.settings.frame_period_s / 60


@dataclass(frozen=True)
class Request:
    """What the user asked for. What is left out is settled from the corpus."""

    corpus: Path
    preparation: PrepareOptions = field(default_factory=PrepareOptions)
    frame_period_ms: float | None = None
    preset: str | None = None
    overrides: Overrides = field(default_factory=Overrides)
    start: str | None = None
    seed: int = 0
    command: str = ""
    credit: str = ""
    sex: Sex | None = None
    is_quick: bool = False


def plan(request: Request) -> Job:
    """Prepares the corpus if need be. A request that cannot work is refused before that."""
    base = find_preset(request.preset) if request.preset else DEFAULT
    overridden(base, request.overrides)
    has_own_shape = request.preset is not None or request.overrides.change_shape
    if request.start and has_own_shape:
        names = ", ".join(map(option_name, ("preset", "depth", "width", "gate_bias")))
        raise HwttsError(
            f"{option_name('start', flag='--from')} keeps that voice's network. Leave out {names}."
        )
    if request.is_quick and base is not DEFAULT:
        raise HwttsError(
            f"{option_name('is_quick', flag='--quick')} is for the default recipe. "
            f"To shorten a preset, give {option_name('epochs')}."
        )
    start = read_voice(request.start) if request.start else None
    if start:
        SeenSentences.of(start, [])  # The report needs its provenance, and must not be the first to miss it.
    options = replace(
        request.preparation,
        frame_period_ms=request.frame_period_ms or base.frame_period_ms,
        start_aligner=start.aligner_arrays if start else None,
        from_scratch=request.preparation.from_scratch or has_own_shape,
    )
    corpus = _prepared(request, options)
    parts = split(corpus.utterances, options.test, options.validation)
    job = Job(corpus, parts, base, request.seed, start, request.command, request.credit, request.sex)
    if start is None and not options.from_scratch and job.train_minutes < _ENOUGH_MINUTES:
        start = nearest_base(corpus.language, corpus.pitch_range)
    if request.preset in (None, DEFAULT.name):
        base = adapted(base, job.train_minutes, is_started=start is not None, is_quick=request.is_quick)
    recipe = replace(overridden(base, request.overrides), frame_period_ms=corpus.settings.frame_period_ms)
    if start:
        shapes = start.description.shapes
        refiner = recipe.refiner and (shapes.refiner or recipe.refiner)
        recipe = replace(
            recipe,
            acoustic=shapes.acoustic,
            duration=shapes.duration,
            refiner=refiner,
            phrasing=shapes.phrasing,
        )
    if recipe.refiner and not corpus.has_samples:
        say(
            f"{request.corpus}: an earlier release prepared it, without the waveforms. "
            "Prepare the recordings again, and the voice can learn from them to sound far more natural."
        )
        recipe = replace(recipe, refiner=None, waveform_schedule=None)
    return replace(job, recipe=recipe, start=start)


def _prepared(request: Request, options: PrepareOptions) -> PreparedCorpus:
    if not is_prepared(request.corpus):
        from hwtts.training.prepare import prepare

        return prepare(request.corpus, None, options)
    corpus = PreparedCorpus.open(request.corpus)
    settled = {
        option_name("sample_rate"): (options.sample_rate, corpus.settings.sample_rate),
        option_name("alpha"): (options.alpha, corpus.settings.alpha),
        option_name("frame_period_ms", flag="--frame-period"): (
            request.frame_period_ms,
            corpus.settings.frame_period_ms,
        ),
        option_name("language"): (options.language, corpus.language),
        option_name("speaker"): (options.speaker, None),
        option_name("transcript"): (options.transcript, None),
        option_name("recogniser"): (options.recogniser, None),
        option_name("lexicon"): (options.lexicon, None),
    }
    for option, (asked, stored) in settled.items():
        if asked is not None and asked != stored:
            raise HwttsError(
                f"{request.corpus}: it is prepared already. Give {option} to hwtts prepare instead."
            )
    return corpus


def nearest_base(language: str, pitch_range: tuple[float, float]) -> VoiceFile:
    def distance(voice: VoiceFile) -> tuple[bool, float]:
        ratio = math.prod(voice.provenance["pitch_range_hz"]) / math.prod(pitch_range)
        return voice.description.language.tag != language, abs(math.log(ratio))

    return min(map(read_voice, _BASES), key=distance)
