"""`hwtts text`: how text is read, without audio."""

import json
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from hwtts.files import protect_inputs
from hwtts.frontend.accents import AMERICAN
from hwtts.progress import say
from hwtts.synthesis.options import SpeechOptions
from hwtts.synthesis.voices.bundled import DEFAULT_VOICE
from hwtts.tts_cli.speaker_loading import chosen_voice
from hwtts.tts_cli.speech_options import (
    AnyVoiceOption,
    CastOption,
    CodeOption,
    DialogueVoiceOption,
    EmojiOption,
    LanguageOption,
    parse_cast,
)
from hwtts.tts_cli.text_input import (
    ChaptersOption,
    FileOption,
    InputFormatOption,
    KeepAllOption,
    LexiconOption,
    SsmlOption,
    TextArgument,
    TextOption,
    given_text_or_book,
    load_lexicon,
)

if TYPE_CHECKING:
    from hwtts.frontend.documents.cast import Cast
    from hwtts.frontend.pipeline import Frontend
    from hwtts.frontend.utterance import Sentence, Word
    from hwtts.tts_cli.text_guessed import GuessedWords
    from hwtts.tts_cli.text_lines import Line


class Show(StrEnum):
    WORDS = "words"
    PHONES = "phones"
    JSON = "json"
    LABELS = "labels"
    SPEAKERS = "speakers"
    GUESSED = "guessed"


def text(
    argument: TextArgument = None,
    option: TextOption = None,
    file: FileOption = None,
    show: Annotated[
        Show,
        typer.Option(
            help="Words, ARPAbet, both with offsets, HTS full-context labels, who says what, or a lexicon of "
            "the guessed words."
        ),
    ] = Show.WORDS,
    voice: AnyVoiceOption = None,
    language: LanguageOption = None,
    input_format: InputFormatOption = None,
    chapters: ChaptersOption = None,
    keep_all: KeepAllOption = False,
    lexicon: LexiconOption = None,
    ssml: SsmlOption = False,
    code: CodeOption = "auto",
    emoji: EmojiOption = "skip",
    cast: CastOption = None,
    dialogue_voice: DialogueVoiceOption = None,
) -> None:
    """Show what synth would say: one line of output for each line of input.

    \b
    Examples:
      hwtts text "Dr. Wu paid $4.50."
      hwtts text "Due 3/4/2021." --language en-GB
      hwtts text -f notes.txt --show phones
      hwtts text -f novel.epub --show guessed > names.txt
    """
    from hwtts.frontend.pipeline import Frontend
    from hwtts.frontend.reading.reader import Notice
    from hwtts.tts_cli.text_lines import Lines

    protect_inputs([sys.stdout], [sys.stdin, file, lexicon])
    given = given_text_or_book(argument, option, file, input_format, chapters, keep_all, ssml)
    options = SpeechOptions(ssml=ssml, cast=parse_cast(cast), dialogue_voice=dialogue_voice)
    voices = _find_cast(options, voice, language)
    frontend = Frontend(load_lexicon(lexicon), voices.main.language if voices else AMERICAN)
    is_by_line = show not in (Show.LABELS, Show.SPEAKERS, Show.GUESSED)
    guessed = _guessed_words(frontend) if show is Show.GUESSED else None
    lines = Lines(lambda words, line: print(_shown(words, line, show), flush=True) if is_by_line else None)

    def report(message: str) -> None:
        say(f"line {lines.number_at(message.offset)}: {message}" if isinstance(message, Notice) else message)

    for sentence in frontend.read(
        lines.follow(given, is_part=chapters is not None),
        ssml=ssml,
        cast=voices,
        code=code,
        emoji=emoji,
        report=report,
    ):
        lines.add(sentence)
        if show is Show.LABELS:
            print(_labels(sentence), end="", flush=True)
        elif show is Show.SPEAKERS and sentence.words:
            print(_spoken_by(sentence, voices.main.name if voices else DEFAULT_VOICE), flush=True)
        elif guessed:
            guessed.add(sentence)
    lines.finish()
    if guessed:
        print(*guessed.lines(), sep="\n")


def _guessed_words(frontend: "Frontend") -> "GuessedWords":
    from hwtts.tts_cli.text_guessed import GuessedWords

    return GuessedWords(frontend.lexicon, frontend.accent)


def _find_cast(options: SpeechOptions, voice: str | None, language: str | None) -> "Cast | None":
    is_chosen = voice is not None or language is not None
    if not (is_chosen or options.ssml or options.voices):
        return None
    from hwtts.synthesis.casting import find_actor, find_cast

    main = find_actor(chosen_voice(voice, language) or DEFAULT_VOICE)
    return find_cast(main, options, is_chosen=is_chosen)


def _spoken_by(sentence: "Sentence", main_voice: str) -> str:
    """The speaker's name, the voice's and the words, with tabs between them."""
    voice = sentence.block.actor.name if sentence.block.actor else main_voice
    speaker = "".join(filter(str.isprintable, sentence.block.speaker))
    return f"{speaker or voice}\t{voice}\t{' '.join(word.text for word in sentence.words)}"


def _labels(sentence: "Sentence") -> str:
    from hwtts.frontend.features.labels import hts_labels

    return "".join(f"{label}\n" for label in hts_labels(sentence))


def _shown(words: list["Word"], line: "Line", show: Show) -> str:
    if show is Show.JSON:
        spans = ((word, word.start - line.start, min(word.end, line.end) - line.start) for word in words)
        return json.dumps([{"word": w.text, "start": a, "end": b, "phones": w.phones} for w, a, b in spans])
    if show is Show.PHONES:
        return " | ".join(" ".join(word.phones) for word in words)
    return " ".join([word.text for word in words])
