"""The HTTP server, on loopback only, and the log of what the bot asked of it."""

import asyncio
import inspect
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import Self, TypeVar

from aiohttp import web

from bot.standin.calls import Call, Json, Refusal, read_parameters
from bot.standin.faults import Fault, Faults, FloodLimits
from bot.standin.messaging import MAX_UPLOAD_BYTES
from bot.standin.methods import methods
from bot.standin.world import BOT_ID, World

T = TypeVar("T")
NO_FAULT = Fault(None, 0, None)


class StandIn(World):
    """`async with StandIn() as telegram`, then point the bot at `telegram.url`."""

    def __init__(
        self,
        username: str = "tossup_bot",
        flood_limits: bool = False,
        keep_calls: int | None = None,
    ) -> None:
        super().__init__(username)
        self.token = f"{BOT_ID}:{secrets.token_urlsafe(26)}"
        self.url = ""
        self.faults = Faults()
        self.calls: deque[Call] = deque(maxlen=keep_calls)
        self.listeners: list[Callable[[Call], object]] = []  # told of each call as it takes effect
        self._methods = methods(self, FloodLimits() if flood_limits else None)
        self._changed = asyncio.Event()
        self.updates.on_confirmed = self._wake

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=2 * MAX_UPLOAD_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", self._serve_call)
        app.router.add_get("/file/bot{token}/documents/{file_id}", self._serve_file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.updates.end_poll()
        await self.updates.set_webhook("")
        await self._runner.cleanup()

    async def until(self, condition: Callable[[], T], seconds: float = 10) -> T:
        """Wait for a condition, which is tried again after each call and each confirmation."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):
                await self._changed.wait()
        return result

    async def next_call(self, method: str | None = None, seconds: float = 10) -> Call:
        calls: list[Call] = []
        listener = calls.append
        self.listeners.append(listener)
        try:
            await self.until(lambda: any(method in (None, call.method) for call in calls), seconds)
        finally:
            self.listeners.remove(listener)
        return next(call for call in calls if method in (None, call.method))

    def calls_to(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.method == method]

    async def _serve_call(self, request: web.Request) -> web.Response:
        arrived = time.perf_counter()
        try:
            if request.match_info["token"] != self.token:
                raise Refusal(401, "Unauthorized")
            call = Call(request.match_info["method"], await read_parameters(request), arrived)
        except Refusal as refusal:
            return _response(refusal.reply)
        except ConnectionError:  # the bot died in mid-request
            return web.Response(status=400)
        fault = self.faults.strike(call) or NO_FAULT
        if fault.delay and fault.when == "before":
            await asyncio.sleep(fault.delay)
        if fault.refusal:
            call.reply = fault.refusal.reply
        elif not (fault.drop and fault.when == "before"):
            call.reply = await self._perform(call)
        self._record(call)
        if fault.delay and fault.when == "after":
            await asyncio.sleep(fault.delay)
        if fault.drop and request.transport:
            request.transport.abort()
        return _response(call.reply or {})

    async def _perform(self, call: Call) -> Json:
        try:
            if call.method not in self._methods:
                raise Refusal(404, "Not Found")
            result = self._methods[call.method](call.parameters)
            return {"ok": True, "result": await result if inspect.iscoroutine(result) else result}
        except Refusal as refusal:
            return refusal.reply

    async def _serve_file(self, request: web.Request) -> web.Response:
        file = self.files.get(request.match_info["file_id"])
        if file is None or request.match_info["token"] != self.token:
            return _response(Refusal(404, "Not Found").reply)
        return web.Response(body=file.content)

    def _record(self, call: Call) -> None:
        self.calls.append(call)
        for listener in self.listeners:
            listener(call)
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()


def _response(reply: Json) -> web.Response:
    return web.json_response(reply, status=reply.get("error_code", 200))
