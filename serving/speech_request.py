"""A request to OpenAI's speech endpoint: reading it, and the bytes that answer it."""

import base64
import io
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hwtts.output.encoders import Encoder
from hwtts.output.formats import AudioFormat
from hwtts.progress import say
from hwtts.serving.request_errors import RequestError
from hwtts.synthesis.options import RANGES, SpeechOptions
from hwtts.synthesis.speaker import Speaker, nothing_to_say

MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
}
OPENAI_VOICES = (
    "alloy", "ash", "ballad", "cedar", "coral", "echo", "fable",
    "marin", "nova", "onyx", "sage", "shimmer", "verse",
)  # fmt: skip

_PCM_RATE = 24000  # Raw samples have no header, and clients take this for granted.


@dataclass(frozen=True)
class SpeechRequest:
    speaker: Speaker
    text: str
    speed: float
    format_name: str
    as_events: bool

    @property
    def media_type(self) -> str:
        return "text/event-stream" if self.as_events else MEDIA_TYPES[self.format_name]

    def answer(self) -> Iterator[bytes]:
        """The body, a sentence at a time. A part may be empty."""
        return _events(self._audio()) if self.as_events else self._audio()

    def _audio(self) -> Iterator[bytes]:
        audio_format = AudioFormat(self.format_name)
        asked = _PCM_RATE if self.format_name == "pcm" else None
        sample_rate = audio_format.sample_rate(asked, self.speaker.sample_rate)
        buffer, n_samples = io.BytesIO(), 0
        encoder = Encoder(buffer, audio_format, sample_rate, rewinds=False)
        for chunk in self.speaker.chunks(self.text, SpeechOptions(self.speed, sample_rate=sample_rate), say):
            encoder.write(chunk.pcm)
            n_samples += len(chunk.pcm)
            yield _emptied(buffer)
        if not n_samples:
            raise RequestError(str(nothing_to_say()), "input")
        encoder.finish()
        yield buffer.getvalue()


def read_request(body: bytes, speakers: Mapping[str, Speaker], max_characters: int) -> SpeechRequest:
    """`model` and `instructions` have no effect. OpenAI's voices all mean the first of ours."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise RequestError('the body is not a JSON object. Send one like {"input": "Hello."}.')
    fields = {name: value for name, value in fields.items() if value is not None}
    text, speed = fields.get("input"), fields.get("speed", 1.0)
    if not isinstance(text, str):
        raise RequestError("'input' must be the text to speak, as a string.", "input")
    if len(text) > max_characters:
        raise RequestError(f"'input' is over {max_characters} characters. Send it in parts.", "input")
    slowest, fastest, _ = RANGES["rate"]
    if type(speed) not in (int, float) or not slowest <= speed <= fastest:
        raise RequestError(f"'speed' must be a number from {slowest} to {fastest}.", "speed")
    if isinstance(fields.get("voice"), dict):
        fields["voice"] = fields["voice"].get("id")
    voice = _choice(fields, "voice", [*speakers, *OPENAI_VOICES])
    return SpeechRequest(
        speakers.get(voice) or next(iter(speakers.values())),
        text,
        speed,
        _choice(fields, "response_format", MEDIA_TYPES),
        _choice(fields, "stream_format", ("audio", "sse")) == "sse",
    )


def _choice(fields: Mapping[str, Any], name: str, choices: Collection[str]) -> str:
    """The first choice is the default."""
    value = fields.get(name, next(iter(choices)))
    if not isinstance(value, str) or value.lower() not in choices:
        raise RequestError(f"'{name}' must be one of: {', '.join(choices)}.", name)
    return value.lower()


def _emptied(buffer: io.BytesIO) -> bytes:
    data = buffer.getvalue()
    buffer.seek(0)
    buffer.truncate()
    return data


def _events(parts: Iterable[bytes]) -> Iterator[bytes]:
    for part in parts:
        yield part and _event(type="speech.audio.delta", audio=base64.b64encode(part).decode())
    yield _event(type="speech.audio.done", usage={"input_tokens": 0, "output_tokens": 0, "total_tokens": 0})


def _event(**fields: object) -> bytes:
    return f"data: {json.dumps(fields)}\n\n".encode()
