"""python-telegram-bot's requests over aiohttp, which takes half the CPU of its stock client."""

from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

TIMEOUT = 15.0
UPLOAD_TIMEOUT = 120.0


class AiohttpRequest(BaseRequest):
    def __init__(self, api_url: str) -> None:
        # Once, here: aiohttp's trust_env would look it up on a thread for every request.
        api = urlsplit(api_url)
        self._proxy = None if proxy_bypass(api.netloc) else getproxies().get(api.scheme)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return TIMEOUT

    async def initialize(self) -> None:
        if self._session is None:
            # No cap on connections, or sends that hang would keep polling from its own.
            connector = aiohttp.TCPConnector(limit=0)
            self._session = aiohttp.ClientSession(connector=connector, proxy=self._proxy)

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NetworkError("The connection is closed")
        form = aiohttp.FormData(
            request_data.json_parameters if request_data else {}, quote_fields=False
        )
        files = request_data.multipart_data if request_data else {}
        for field, (name, content, kind) in files.items():
            form.add_field(field, content, filename=name, content_type=kind)
        seconds = UPLOAD_TIMEOUT if files or method == "GET" else TIMEOUT
        timeout = aiohttp.ClientTimeout(
            read_timeout if isinstance(read_timeout, float) else seconds
        )
        try:
            body = form if method == "POST" else None
            async with self._session.request(method, url, data=body, timeout=timeout) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            # The error's own text may quote the address, which holds the token.
            raise NetworkError(type(error).__name__) from None
