"""`hwtts voices`: the bundled voices, or a description of others."""

from typing import Annotated

import typer

from hwtts.synthesis.voices.bundled import DEFAULT_VOICE, bundled_voices


def voices(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[VOICE]...", help="Voice files to describe instead.")
    ] = None,
) -> None:
    """List the bundled voices: name, sample rate and what each was trained on.

    \b
    Examples:
      hwtts voices
      hwtts voices me.voice
    """
    from hwtts.synthesis.voices.file import read_voice

    names = paths or list(bundled_voices())
    for name in names:
        voice = read_voice(name)
        corpus = "".join(filter(str.isprintable, str(voice.provenance.get("corpus", ""))))
        columns = (
            name.ljust(max(map(len, names))),
            f"{voice.description.audio.sample_rate} Hz",
            corpus and f"trained on {corpus}",
            "(default)" if name == DEFAULT_VOICE else "",
        )
        print(*filter(None, columns), sep="  ")
