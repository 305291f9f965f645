"""The silence between sentences."""

from collections.abc import Iterable, Iterator

from hwtts.frontend.utterance import Sentence
from hwtts.synthesis.engine.timing import LEAD_S, TAIL_S
from hwtts.synthesis.options import SpeechOptions

_PAUSE_S = {"phrase": 0.2, "sentence": 0.4, "paragraph": 0.8}
_MOST_SILENCE_S = 30.0  # In one chunk, so that no number of SSML breaks fills the memory.


def with_gaps(sentences: Iterable[Sentence], options: SpeechOptions) -> Iterator[tuple[float, Sentence]]:
    """Each sentence with the seconds of silence to put before it, on top of what renderings have."""
    for gap_s, sentence in _gaps(_cut_at_long_breaks(sentences) if options.ssml else sentences, options):
        while gap_s > _MOST_SILENCE_S:
            yield _MOST_SILENCE_S, Sentence(())
            gap_s -= _MOST_SILENCE_S
        yield gap_s, sentence


def _cut_at_long_breaks(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        words, start, silence_s = sentence.words, 0, 0.0
        for end, word in enumerate(words[:-1], 1):
            silence_s += word.break_s or 0
            if silence_s > _MOST_SILENCE_S:
                yield sentence._replace(
                    words=(*words[start : end - 1], word._replace(pause=False)), end_marks=()
                )
                sentence, start, silence_s = sentence._replace(break_s=None), end, 0.0
        yield sentence._replace(words=words[start:])


def _gaps(sentences: Iterable[Sentence], options: SpeechOptions) -> Iterator[tuple[float, Sentence]]:
    pause_s = _pauses(options)
    lead_s, tail_s = LEAD_S / options.rate, TAIL_S / options.rate
    takes_pause = False  # Not at the start, and not where an SSML break stands in for it.
    owed_s = 0.0  # Silence asked for since the last word, less the silence given.
    for sentence in sentences:
        if sentence.break_s is not None:
            owed_s += sentence.break_s
            takes_pause = False
        if not sentence.words:
            yield max(owed_s, 0), sentence
            owed_s = min(owed_s, 0)
            continue
        if takes_pause:
            owed_s += pause_s[sentence.follows]
        yield max(owed_s - lead_s, 0), sentence
        break_s = sentence.words[-1].break_s
        takes_pause, owed_s = break_s is None, (break_s or 0) - tail_s
    if owed_s > 0:
        yield owed_s, Sentence(())


def _pauses(options: SpeechOptions) -> dict[str, float]:
    pause_s = {boundary: seconds / options.rate for boundary, seconds in _PAUSE_S.items()}
    if options.sentence_pause is not None:
        pause_s["sentence"] = options.sentence_pause
        pause_s["paragraph"] = max(pause_s["paragraph"], options.sentence_pause)
    if options.paragraph_pause is not None:
        pause_s["paragraph"] = options.paragraph_pause
    return pause_s
