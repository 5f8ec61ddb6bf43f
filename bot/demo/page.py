"""Serves the chat page on loopback, and turns what is done on it into people's actions."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.demo.screen import screen
from bot.errors import BadSetting
from bot.standin import Call, Chat, StandIn, User
from bot.standin.methods import ANSWER_WINDOW

STATIC = Path(__file__).parent / "static"
LONG_POLL = 25
MAX_UPLOAD_BYTES = 50 * 2**20
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@asynccontextmanager
async def serve(
    telegram: StandIn, people: Sequence[User], group: Chat, port: int
) -> AsyncIterator[str]:
    """Yields the page's address. Port 0 takes any that is free."""
    app = Page(telegram, people, group).app()
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            raise BadSetting(f"Cannot listen on port {port}. Give another with --port.") from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


class Page:
    def __init__(self, telegram: StandIn, people: Sequence[User], group: Chat) -> None:
        self._telegram = telegram
        self._people = {str(person.id): person for person in people}
        self._group = group
        self._version = 0
        telegram.listeners.append(self._count_change)

    def app(self) -> web.Application:
        app = web.Application(middlewares=[_own_page_only], client_max_size=MAX_UPLOAD_BYTES)
        chat = "/people/{person}/{place:private|group}"
        app.add_routes(
            [
                web.get("/", self._index),
                web.static("/static", STATIC),
                web.get("/people", self._list_people),
                web.get("/changes", self._changes),
                web.get("/files/{file_id}", self._file),
                web.get(chat, self._screen),
                web.post(f"{chat}/send", self._send),
                web.post(f"{chat}/tap", self._tap),
                web.post(f"{chat}/open", self._open),
                web.post(f"{chat}/upload", self._upload),
            ]
        )
        return app

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def _list_people(self, request: web.Request) -> web.Response:
        people = [
            {"id": key, "name": person.first_name, "new": not person.chat.messages}
            for key, person in self._people.items()
        ]
        return web.json_response({"people": people, "group": self._group.title})

    async def _changes(self, request: web.Request) -> web.Response:
        """Replies once something has changed since the version that the page has seen."""
        seen = request.query.get("seen")
        with suppress(TimeoutError):
            await self._telegram.until(lambda: str(self._version) != seen, LONG_POLL)
        return web.json_response(self._version)

    async def _file(self, request: web.Request) -> web.Response:
        file = self._telegram.files.get(request.match_info["file_id"])
        if file is None:
            raise web.HTTPNotFound
        # Always an attachment, so that an uploaded page can never run as ours.
        disposition = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
        return web.Response(body=file.content, headers={"Content-Disposition": disposition})

    async def _screen(self, request: web.Request) -> web.Response:
        person, chat = self._whereabouts(request)
        return web.json_response(screen(chat, person))

    async def _send(self, request: web.Request) -> web.Response:
        person, chat = self._whereabouts(request)
        reply_to = chat.find(int(request.query.get("reply", 0)))
        person.send(await request.text(), chat, reply_to=reply_to)
        return web.json_response({})

    async def _upload(self, request: web.Request) -> web.Response:
        person, chat = self._whereabouts(request)
        query = request.query
        reply_to = chat.find(int(query.get("reply", 0)))
        name, caption = query.get("name", "file"), query.get("caption", "")
        person.send_document(name, await request.read(), chat, caption, reply_to=reply_to)
        return web.json_response({})

    async def _tap(self, request: web.Request) -> web.Response:
        person, chat = self._whereabouts(request)
        message = chat.find(int(request.query.get("message", 0)))
        if message is None:
            raise ValueError("That message is gone.")
        tap = person.tap_data(message, await request.text())
        with suppress(TimeoutError):
            await self._telegram.until(lambda: tap.answered, ANSWER_WINDOW)
        text = tap.text if tap.answered else "The bot did not answer."
        return web.json_response({"text": text, "alert": tap.alert, "url": tap.url})

    async def _open(self, request: web.Request) -> web.Response:
        """Follow a t.me link. Where the app would ask for a chat, the one group is chosen."""
        person, _ = self._whereabouts(request)
        link = await request.text()
        parts = urlsplit(link)
        if parts.path.startswith("/share"):
            shared = parse_qs(parts.query)
            text = "\n".join(shared.get("url", []) + shared.get("text", []))
            message = person.send(text, self._group)
        else:
            message = person.open(link, self._group)
        return web.json_response({"place": "group" if message.chat is self._group else "private"})

    def _whereabouts(self, request: web.Request) -> tuple[User, Chat]:
        person = self._people.get(request.match_info["person"])
        if person is None:
            raise web.HTTPNotFound
        return person, self._group if request.match_info["place"] == "group" else person.chat

    def _count_change(self, call: Call) -> None:
        if call.method != "getUpdates":
            self._version += 1


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Other sites that are open in the same browser can neither read nor act."""
    own = f"http://{request.host}"
    origin = request.headers.get("Origin", own if request.method == "GET" else None)
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost") or origin != own:
        raise web.HTTPForbidden(text="The demo answers only its own page.")
    try:
        response = await handler(request)
    except ValueError as impossible:
        raise web.HTTPBadRequest(text=str(impossible)) from None
    response.headers.update(HEADERS)
    return response
