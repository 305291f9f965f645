"""An HTTP server with OpenAI's speech endpoint. See docs/server.md."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from hwtts.errors import HwttsError, option_name
from hwtts.progress import say
from hwtts.serving.speech_request import RequestError, read_request
from hwtts.synthesis.speaker import Speaker

_BYTES_PER_CHARACTER = 12  # As JSON escapes a character outside the basic plane.
_OTHER_FIELDS_BYTES = 1 << 16
# Requests take turns, a sentence at a time. More threads would only queue for the GIL, each with its arrays.
_THREADS = 2
_MAX_CONNECTIONS = 512
_SHUTDOWN_S = 5


def build_app(speakers: Mapping[str, Speaker], max_characters: int) -> Starlette:
    threads = ThreadPoolExecutor(_THREADS)

    async def speech(request: Request) -> Response:
        body = await _read_body(request, max_characters * _BYTES_PER_CHARACTER + _OTHER_FIELDS_BYTES)
        asked = read_request(body, speakers, max_characters)
        parts = _made_in(threads, asked.answer())
        first = await anext(parts)  # Until the first bytes go out, an error can still be the answer.

        async def whole() -> AsyncIterator[bytes]:
            yield first
            async for part in parts:
                yield part

        return StreamingResponse(whole(), media_type=asked.media_type)

    async def voices(_: Request) -> Response:
        return JSONResponse({"voices": list(speakers)})

    async def models(_: Request) -> Response:
        model = {"id": "hwtts", "object": "model", "created": 0, "owned_by": "hwtts"}
        return JSONResponse({"object": "list", "data": [model]})

    return Starlette(
        routes=[
            Route("/v1/audio/speech", speech, methods=["POST"]),
            Route("/v1/audio/voices", voices),
            Route("/v1/models", models),
        ],
        exception_handlers=dict.fromkeys((HwttsError, HTTPException, ClientDisconnect), _error_response),
    )


def run_server(voices: Sequence[Speaker], host: str, port: int, max_characters: int) -> None:
    """Until Ctrl-C. A voice is served under its file's name, in lower case and without the extension."""
    speakers: dict[str, Speaker] = {}
    for speaker in voices:
        name = speaker.file.path.stem.lower()
        if speakers.setdefault(name, speaker) is not speaker:
            raise HwttsError(f"two voices are called '{name}'. Rename one of the files.")
        speaker.warm_up()
    config = uvicorn.Config(
        build_app(speakers, max_characters),
        log_level="warning",
        lifespan="off",
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_graceful_shutdown=_SHUTDOWN_S,
    )
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        address = f"[{address}]" if ":" in address else address
        say(f"Serving {', '.join(speakers)} at http://{address}:{port}/v1 (Ctrl-C stops it)")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=_MAX_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        raise HwttsError(
            f"cannot listen on {host}:{port} ({error}). "
            f"Choose another {option_name('host')} or {option_name('port')}."
        ) from None
    # Connections inherit it. Without it, the first audio waits for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _read_body(request: Request, max_bytes: int) -> bytes:
    body = bytearray()
    async for block in request.stream():
        body += block
        if len(body) > max_bytes:
            raise RequestError(f"the request is over {max_bytes} bytes. Send the text in parts.", status=413)
    return bytes(body)


async def _made_in(threads: ThreadPoolExecutor, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    while (part := await loop.run_in_executor(threads, next, parts, None)) is not None:
        if part:
            yield part


async def _error_response(_: Request, error: Exception) -> Response:
    """In OpenAI's shape, which its clients turn into their own exceptions."""
    message, param, status, headers = str(error), None, 400, None
    if isinstance(error, RequestError):
        param, status = error.param, error.status
    elif isinstance(error, HTTPException):
        message = f"{error.detail}. Speech is at POST /v1/audio/speech."
        status, headers = error.status_code, error.headers
    details = {"message": message, "type": "invalid_request_error", "param": param, "code": None}
    return JSONResponse({"error": details}, status, headers)
