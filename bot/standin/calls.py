"""One call of the Bot API: its parameters, its reply, and the refusals that it can meet."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

Json = dict[str, Any]

# In a form every value is a string. These stay so; the others hold JSON.
TEXT_PARAMETERS = frozenset(
    {"text", "caption", "description", "short_description", "callback_query_id", "secret_token"}
)


class Refusal(Exception):
    """An error reply of the Bot API."""

    def __init__(self, code: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.code = code
        self.reply: Json = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.reply["parameters"] = parameters


def bad_request(reason: str, **parameters: int) -> Refusal:
    return Refusal(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> Refusal:
    return Refusal(403, f"Forbidden: {reason}")


def too_many_requests(seconds: int) -> Refusal:
    return Refusal(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes = field(repr=False)


@dataclass(slots=True)
class Call:
    method: str
    parameters: Json
    at: float  # time.perf_counter() when it arrived
    reply: Json | None = None  # None if the connection was dropped before it took effect

    @property
    def ok(self) -> bool:
        return bool(self.reply and self.reply["ok"])

    @property
    def error(self) -> str | None:
        return self.reply.get("description") if self.reply else None


async def read_parameters(request: web.Request) -> Json:
    """The parameters of a call, whether they came as JSON, a form, multipart or a query."""
    if request.content_type == "application/json":
        try:
            return dict(await request.json())
        except (ValueError, TypeError):
            raise bad_request("can't parse JSON object") from None
    parameters: Json = {}
    for name, value in (*request.query.items(), *(await request.post()).items()):
        parameters[name] = value
        if isinstance(value, web.FileField):
            with value.file as upload:
                parameters[name] = File(value.filename, upload.read())
        elif name not in TEXT_PARAMETERS:
            with suppress(ValueError):
                parameters[name] = json.loads(value)
    return parameters
