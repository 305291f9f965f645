"""`hwtts eval`: how close voices come to their speaker's recordings."""

import json
from typing import Annotated

import typer

from hwtts.progress import say
from hwtts.synthesis.voices.bundled import DEFAULT_VOICE
from hwtts.training.corpus.clips import DEFAULT_MAX_SECONDS
from hwtts.tts_cli.corpus_options import CorpusArgument, LastOption, MaxSecondsOption, SpeakerOption
from hwtts.tts_cli.json_option import JsonOption
from hwtts.tts_cli.text_input import LexiconOption, load_lexicon


def eval(
    corpus: CorpusArgument,
    voices: Annotated[
        list[str] | None,
        typer.Option(
            "--voice", metavar="VOICE", help=f"Repeat it to compare voices. Default {DEFAULT_VOICE}."
        ),
    ] = None,
    test: LastOption = None,
    speaker: SpeakerOption = None,
    lexicon: LexiconOption = None,
    max_seconds: MaxSecondsOption = DEFAULT_MAX_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Score voices on the held-out sentences of a corpus, or of what hwtts prepare stored.

    \b
    Example:
      hwtts eval my-recordings --voice me.voice --voice hm1.voice
    """
    from hwtts.evaluation.objective.comparison import evaluate, format_evaluations
    from hwtts.training.preparation.options import PrepareOptions

    options = PrepareOptions(speaker, max_seconds=max_seconds, lexicon=load_lexicon(lexicon), test=test)
    evaluations = evaluate(corpus, voices or [DEFAULT_VOICE], options)
    if not as_json:
        print(format_evaluations(evaluations))
        return
    print(json.dumps([evaluation.as_json() for evaluation in evaluations], indent=1))
    for note in dict.fromkeys(note for evaluation in evaluations for note in evaluation.notes):
        say(note)
