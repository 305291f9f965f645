"""`hwtts inspect`: what a voice's acoustic network has learned."""

import json
from pathlib import Path
from typing import Annotated

import typer

from hwtts.errors import HwttsError, require_extra
from hwtts.files import check_writable, file_path
from hwtts.progress import say
from hwtts.synthesis.voices.bundled import DEFAULT_VOICE
from hwtts.training.corpus.clips import DEFAULT_MAX_SECONDS
from hwtts.tts_cli.corpus_options import CorpusArgument, LastOption, MaxSecondsOption, SpeakerOption
from hwtts.tts_cli.json_option import JsonOption
from hwtts.tts_cli.speech_options import VoiceOption
from hwtts.tts_cli.text_input import LexiconOption, load_lexicon

app = typer.Typer(help="Look inside a voice's network.", no_args_is_help=True, rich_markup_mode=None)

FigureOption = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="FILE", parser=file_path, help="Draw a figure too: .png, .svg or .pdf."
    ),
]


@app.command()
def gates(
    corpus: CorpusArgument,
    voice: VoiceOption = DEFAULT_VOICE,
    phone: Annotated[
        str | None, typer.Option(metavar="P", help="Only this phone's frames, as in AA, AH0 or pau.")
    ] = None,
    output: FigureOption = None,
    test: LastOption = None,
    speaker: SpeakerOption = None,
    lexicon: LexiconOption = None,
    max_seconds: MaxSecondsOption = DEFAULT_MAX_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Histograms of the gates' outputs by stream and block, after the first epoch and the one that was kept.

    \b
    Example:
      hwtts inspect gates my-recordings --voice me.voice --phone AA -o gates.png
    """
    _check(output)
    from hwtts.evaluation.highway.gates import format_gates
    from hwtts.evaluation.highway.inspection import inspect_gates
    from hwtts.evaluation.highway.plots import draw_gates
    from hwtts.training.preparation.options import PrepareOptions

    options = PrepareOptions(speaker, max_seconds=max_seconds, lexicon=load_lexicon(lexicon), test=test)
    histograms = inspect_gates(corpus, voice, phone, options)
    if output:
        draw_gates(histograms, f"Gate outputs of {Path(voice).name}, {phone or 'all'} frames", output)
        say(f"Wrote {output}.")
    print(json.dumps([each.as_json() for each in histograms]) if as_json else format_gates(histograms))


@app.command()
def sensitivity(
    corpus: CorpusArgument,
    voice: VoiceOption = DEFAULT_VOICE,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Single inputs to list; JSON has all.")] = 10,
    output: FigureOption = None,
    test: LastOption = None,
    speaker: SpeakerOption = None,
    lexicon: LexiconOption = None,
    max_seconds: MaxSecondsOption = DEFAULT_MAX_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Rank the inputs, singly and in groups, by how much each stream's output depends on them.

    \b
    Example:
      hwtts inspect sensitivity my-recordings --voice me.voice -o sensitivity.png
    """
    _check(output)
    from hwtts.evaluation.highway.inspection import inspect_sensitivity
    from hwtts.evaluation.highway.plots import draw_sensitivity
    from hwtts.evaluation.highway.sensitivity import format_sensitivities
    from hwtts.training.preparation.options import PrepareOptions

    options = PrepareOptions(speaker, max_seconds=max_seconds, lexicon=load_lexicon(lexicon), test=test)
    streams = inspect_sensitivity(corpus, voice, options)
    as_data = {name: stream.as_json() for name, stream in streams.items()}
    if output:
        draw_sensitivity(streams, f"What {Path(voice).name} depends on", output)
        say(f"Wrote {output}.")
    print(json.dumps(as_data) if as_json else format_sensitivities(streams, top))


def _check(output: Path | None) -> None:
    require_extra("fit", "Inspecting a voice")
    if output:
        if output.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise HwttsError(f"{output}: a figure's name ends in .png, .svg or .pdf. Choose such a name.")
        check_writable(output)
