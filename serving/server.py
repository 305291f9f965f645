"""An HTTP server with OpenAI's speech endpoint. See docs/server.md."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from hwtts.errors import HwttsError
from hwtts.progress import say
from hwtts.serving.connections import HttpServer, listen
from hwtts.serving.origins import OriginGuard
from hwtts.serving.request_errors import BUSY, RequestError, error_response
from hwtts.serving.speech_request import read_request
from hwtts.synthesis.speaker import Speaker

_BYTES_PER_CHARACTER = 12  # As JSON escapes a character outside the basic plane.
_OTHER_FIELDS_BYTES = 1 << 16
# More threads would only queue for the GIL, each with its arrays.
_THREADS = 2
_MAX_WAITING = 1024


class _Turns:
    """Requests take turns on the threads, a sentence at a time."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS)
        self._n_waiting = 0  # A client that is not reading waits for no turn, and so is in nobody's way.

    async def make(self, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        if self._n_waiting >= _MAX_WAITING:
            raise RequestError("the server is busy. Try again in a few seconds.", status=BUSY)
        while (part := await self._next(parts)) is not None:
            if part:
                yield part

    async def _next(self, parts: Iterator[bytes]) -> bytes | None:
        self._n_waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, next, parts, None)
        finally:
            self._n_waiting -= 1


def build_app(speakers: Mapping[str, Speaker], max_characters: int) -> Starlette:
    turns = _Turns()

    async def speech(request: Request) -> Response:
        body = await _read_body(request, max_characters * _BYTES_PER_CHARACTER + _OTHER_FIELDS_BYTES)
        asked = read_request(body, speakers, max_characters)
        parts = turns.make(asked.answer())
        # Until the first bytes go out, an error can still be the answer.
        first = await _while_connected(request, anext(parts))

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

    async def refuse(_: Request, error: Exception) -> Response:
        return error_response(error)

    return Starlette(
        routes=[
            Route("/v1/audio/speech", speech, methods=["POST"]),
            Route("/v1/audio/voices", voices),
            Route("/v1/models", models),
        ],
        exception_handlers=dict.fromkeys((HwttsError, HTTPException, ClientDisconnect), refuse),
    )


def run_server(
    voices: Sequence[Speaker], host: str, port: int, max_characters: int, allow_origin: Sequence[str] = ()
) -> None:
    """Until Ctrl-C. A voice is served under its file's name, in lower case and without the extension."""
    speakers: dict[str, Speaker] = {}
    for speaker in voices:
        name = speaker.file.path.stem.lower()
        if speakers.setdefault(name, speaker) is not speaker:
            raise HwttsError(f"two voices are called '{name}'. Rename one of the files.")
        speaker.warm_up()
    app = OriginGuard(build_app(speakers, max_characters), allow_origin)
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        address = f"[{address}]" if ":" in address else address
        say(f"Serving {', '.join(speakers)} at http://{address}:{port}/v1 (Ctrl-C stops it)")
        HttpServer(app, listener).run()


async def _read_body(request: Request, max_bytes: int) -> bytes:
    body = bytearray()
    async for block in request.stream():
        body += block
        if len(body) > max_bytes:
            raise RequestError(f"the request is over {max_bytes} bytes. Send the text in parts.", status=413)
    return bytes(body)


async def _while_connected(request: Request, work: Awaitable[bytes]) -> bytes:
    """Stop the work if the client leaves. Once an answer has begun, the response sees to that."""
    working = asyncio.ensure_future(work)
    leaving = asyncio.ensure_future(request.receive())  # After the body, the only message is the disconnect.
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()
