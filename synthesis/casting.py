"""The voices that the options name, as a cast for the frontend."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from hwtts.errors import HwttsError, option_name
from hwtts.files import reading
from hwtts.frontend.accents import find_accent
from hwtts.frontend.documents.cast import Cast, name_key
from hwtts.frontend.utterance import Actor
from hwtts.synthesis.options import SpeechOptions, VoiceName
from hwtts.synthesis.voices.bundled import bundled_voices, find_voice
from hwtts.synthesis.voices.file import VoiceFile, read_voice

_LOWEST_FEMALE_HZ = 160.0  # For the middle of a speaker's range.


def find_cast(
    main: Actor, options: SpeechOptions, company: Sequence[Actor] = (), is_chosen: bool = True
) -> Cast:
    """Every voice that is named is checked here, before anything is spoken."""
    parts: dict[str, Actor] = {}
    for name, voice in (options.cast or {}).items():
        actor, key = find_actor(voice), name_key(name)
        if not key:
            raise HwttsError(f"{option_name('cast')} has a speaker with no name. Give it letters or digits.")
        if parts.setdefault(key, actor) != actor:
            raise HwttsError(f"{option_name('cast')} gives {name} two voices. Choose one.")
    dialogue = None if options.dialogue_voice is None else find_actor(options.dialogue_voice)
    return Cast(main, parts, dialogue, partial(best_first, company), is_chosen)


def voice_for(voice: VoiceName | None, language: str) -> str:
    """The voice if it speaks that language, or without one the best of the bundled voices that do."""
    accent = find_accent(language)
    if voice is None:
        return next(actor.name for actor in best_first(()) if actor.language == accent)
    if (spoken := find_actor(voice).language) != accent:
        remedy = f"Choose another voice, or leave out {option_name('language')}"
        raise HwttsError(f"{os.fspath(voice)} speaks {spoken}, and not {accent}. {remedy}.")
    return os.fspath(voice)


def find_actor(voice: VoiceName) -> Actor:
    with reading(os.fspath(voice)):
        path = find_voice(os.fspath(voice)).absolute()
        return _read_actor(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _read_actor(path: Path, modified_ns: int) -> Actor:
    return actor_of(read_voice(path))._replace(modified_ns=modified_ns)


def actor_of(file: VoiceFile) -> Actor:
    language, audio = file.description.language, file.description.audio
    sex = file.description.sex or _sex_by_pitch(file)
    return Actor(file.path.stem, language.tag, sex, audio.sample_rate, str(file.path.absolute()))


def best_first(company: Sequence[Actor]) -> list[Actor]:
    return sorted(company or map(find_actor, bundled_voices().values()), key=lambda actor: -actor.sample_rate)


def _sex_by_pitch(file: VoiceFile) -> str | None:
    """For a voice that does not tell, as none of format 1 does."""
    with suppress(HwttsError):  # A loaded voice speaks on when its file is gone.
        match file.provenance.get("pitch_range_hz"):
            case [float(low), float(high)] if low > 0 and high > 0:
                return "female" if math.sqrt(low * high) >= _LOWEST_FEMALE_HZ else "male"
    return None
