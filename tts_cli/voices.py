"""`hwtts voices`: the bundled voices, or a description of others."""

import json
from typing import Annotated

import typer

from hwtts.synthesis.voices.bundled import DEFAULT_VOICE, bundled_voices


def voices(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[VOICE]...", help="Voice files to describe instead.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list, for programs.")] = False,
) -> None:
    """List the bundled voices: name, language, sex, sample rate and what each was trained on.

    \b
    Examples:
      hwtts voices
      hwtts voices me.voice --json
    """
    from hwtts.synthesis.voices.file import read_voice

    files = {name: read_voice(name) for name in paths or bundled_voices()}
    rows = [
        {
            "name": name,
            "language": voice.description.language.tag,
            "sex": voice.description.sex,
            "sample_rate": voice.description.audio.sample_rate,
            "default": name.lower() == DEFAULT_VOICE,
        }
        for name, voice in files.items()
    ]
    if as_json:
        print(json.dumps(rows, indent=1))
        return
    for row, (name, voice) in zip(rows, files.items(), strict=True):
        corpus = "".join(filter(str.isprintable, str(voice.provenance.get("corpus", ""))))
        columns = (
            name.ljust(max(map(len, files))),
            row["language"],
            row["sex"] and f"{row['sex']:6}",
            f"{row['sample_rate']} Hz",
            corpus and f"trained on {corpus}",
            row["default"] and "(default)",
        )
        print(*filter(None, columns), sep="  ")
