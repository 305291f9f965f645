"""`hwtts align`: word and phone times as Praat TextGrids."""

from pathlib import Path
from typing import Annotated

import typer

from hwtts.files import make_folder
from hwtts.progress import say
from hwtts.training.corpus.clips import DEFAULT_MAX_SECONDS
from hwtts.tts_cli.corpus_options import (
    CorpusArgument,
    FromOption,
    MaxSecondsOption,
    ScratchOption,
    SpeakerOption,
    load_aligner,
)
from hwtts.tts_cli.text_input import LexiconOption, load_lexicon


def align(
    corpus: CorpusArgument,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="Where each ID.TextGrid goes.")
    ],
    speaker: SpeakerOption = None,
    max_seconds: MaxSecondsOption = DEFAULT_MAX_SECONDS,
    lexicon: LexiconOption = None,
    start: FromOption = None,
    scratch: ScratchOption = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace TextGrids even if they were edited.")
    ] = False,
) -> None:
    """Write the times of each recording's words and phones as a Praat TextGrid.

    \b
    Example:
      hwtts align my-recordings -o textgrids
    """
    from hwtts.training.alignment.textgrid import textgrid
    from hwtts.training.alignment.textgrid_folder import write_textgrids
    from hwtts.training.corpus.reader import read_corpus
    from hwtts.training.preparation.options import PrepareOptions
    from hwtts.training.preparation.survey import survey

    options = PrepareOptions(
        sample_rate=16000,  # The aligner hears nothing above 8 kHz.
        max_seconds=max_seconds,
        lexicon=load_lexicon(lexicon),
        test=0,
        validation=0,
        start_aligner=load_aligner(start),
        from_scratch=scratch,
    )
    found = read_corpus(corpus, speaker=speaker)
    make_folder(output)
    surveyed = survey(found, options)
    for line in surveyed.findings.lines(for_voice=False):
        say(line)
    grids = (
        (loaded.clip.id, textgrid(alignment, loaded.offset_s, loaded.source_seconds))
        for loaded, alignment in surveyed.clips
    )
    say(f"{output}: {write_textgrids(grids, found.root, output, force=force)} TextGrids written")
