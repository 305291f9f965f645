"""Why a request is refused, in OpenAI's shape, which its clients turn into their own exceptions."""

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from hwtts.errors import HwttsError

BUSY = 503
_RETRY_AFTER_S = 5


class RequestError(HwttsError):
    def __init__(self, message: str, param: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        self.param, self.status = param, status


def error_response(error: Exception) -> Response:
    message, param, status, kind, headers = str(error), None, 400, "invalid_request_error", None
    if isinstance(error, RequestError):
        param, status = error.param, error.status
    elif isinstance(error, HTTPException):
        message = f"{error.detail}. Speech is at POST /v1/audio/speech."
        status, headers = error.status_code, error.headers
    if status == BUSY:
        kind, headers = "server_error", {"Retry-After": str(_RETRY_AFTER_S)}
    details = {"message": message, "type": kind, "param": param, "code": None}
    return JSONResponse({"error": details}, status, headers)
