"""Fetching pages as a good guest: one request at a time to a host, with pauses, and only what robots.txt allows."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
from protego import Protego
from yarl import URL

from taiyaku import limits
from taiyaku.directories.sources.web.session import AGENT, FetchError, plain_errors, status_error, web_url
from taiyaku.files.encodings import lossy_text
from taiyaku.files.streams import BLOCK

REDIRECTS = (301, 302, 303, 307, 308)
PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
ATTEMPTS = 3
ROBOTS_BYTES = 512 << 10  # RFC 9309 asks for at least 500 KiB
REMEMBERED_HOSTS = 20_000


class NotAPageError(FetchError):
    """The URL leads to some other kind of file."""


class Page(NamedTuple):
    url: URL  # after redirects
    text: str
    is_html: bool


class _Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass
class _Host:
    delay: float
    ready_at: float = 0.0
    users: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    reading_rules: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: dict[tuple[str, int | None], Protego | FetchError] = field(default_factory=dict)  # by scheme and port


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for."""
    with suppress(ValueError, OverflowError):
        return float(value) if value.strip().isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    return None


class PoliteClient:
    def __init__(self, session: aiohttp.ClientSession, delay: float) -> None:
        self._session, self._delay = session, delay
        self._hosts: dict[str | None, _Host] = {}
        self._connections = asyncio.Semaphore(limits.MAX_CONNECTIONS)
        self._tidy_at = REMEMBERED_HOSTS

    async def page(self, address: str) -> Page:
        url, answer = await self._follow(web_url(address), is_page=True)
        if answer.status != 200:
            raise status_error(answer.status)
        is_html = not answer.headers.get("Content-Type", "").lower().startswith("text/plain")
        # Old Japanese sites often declare no charset, or the wrong one.
        return Page(url, lossy_text(answer.body), is_html)

    def _host(self, url: URL) -> _Host:
        if len(self._hosts) > self._tidy_at:
            now = time.monotonic()
            self._hosts = {name: host for name, host in self._hosts.items() if host.users or host.ready_at > now}
            self._tidy_at = len(self._hosts) + REMEMBERED_HOSTS
        return self._hosts.setdefault(url.host, _Host(self._delay))

    async def _follow(self, url: URL, is_page: bool) -> tuple[URL, _Answer]:
        for _ in range(limits.MAX_REDIRECTS + 1):
            host = self._host(url)
            host.users += 1
            try:
                if is_page and not (await self._rules(url, host)).can_fetch(str(url), AGENT):
                    raise FetchError("forbidden by robots.txt")
                answer = await self._in_turn(url, host, is_page)
            finally:
                host.users -= 1
            if answer.status not in REDIRECTS or "Location" not in answer.headers:
                return url, answer
            url = web_url(answer.headers["Location"], url)
        raise FetchError("too many redirects")

    async def _rules(self, url: URL, host: _Host) -> Protego:
        origin = url.scheme, url.port
        async with host.reading_rules:
            if origin not in host.rules:
                try:
                    host.rules[origin] = await self._read_rules(url, host)
                except FetchError as error:
                    host.rules[origin] = error
        if isinstance(rules := host.rules[origin], FetchError):
            raise FetchError(rules.reason, rules.retry)
        return rules

    async def _read_rules(self, url: URL, host: _Host) -> Protego:
        """As RFC 9309 has it: a missing file allows everything, and a failing server nothing."""
        _, answer = await self._follow(url.origin() / "robots.txt", is_page=False)
        if status_error(answer.status).retry:
            raise FetchError(f"HTTP {answer.status} for robots.txt", retry=True)
        rules = Protego.parse(answer.body.decode("utf-8-sig", "replace"))
        rate = rules.request_rate(AGENT)
        asked = max(rules.crawl_delay(AGENT) or 0, rate.seconds / rate.requests if rate and rate.requests else 0)
        if asked > host.delay:
            host.ready_at += asked - host.delay
            host.delay = asked
        return rules

    async def _in_turn(self, url: URL, host: _Host, is_page: bool) -> _Answer:
        async with host.turn:
            for attempt in range(ATTEMPTS):
                while (pause := host.ready_at - time.monotonic()) > 0:
                    if pause > max(limits.MAX_WAIT_SECONDS, self._delay):
                        raise FetchError("the host asks for too long a pause", retry=True)
                    await asyncio.sleep(pause)
                try:
                    async with self._connections:
                        answer = await self._request(url, is_page)
                finally:
                    host.ready_at = time.monotonic() + host.delay
                asked = retry_after(answer.headers.get("Retry-After", ""))
                if answer.status != 429 and (answer.status != 503 or asked is None):
                    break
                host.ready_at = time.monotonic() + max(host.delay, 2.0 ** (attempt + 1) if asked is None else asked)
        return answer

    async def _request(self, url: URL, is_page: bool) -> _Answer:
        with plain_errors():
            async with (
                asyncio.timeout(limits.MAX_REQUEST_SECONDS),
                self._session.get(url, allow_redirects=False) as response,
            ):
                body = bytearray()
                if response.status == 200:
                    if is_page and "Content-Type" in response.headers and response.content_type not in PAGE_TYPES:
                        raise NotAPageError("not an HTML or text page")
                    async for block in response.content.iter_chunked(BLOCK):
                        body += block
                        if not is_page and len(body) > ROBOTS_BYTES:
                            break
                        if len(body) > limits.MAX_PAGE_BYTES:
                            raise NotAPageError(f"larger than {limits.MAX_PAGE_BYTES // limits.MB} MB")
                return _Answer(response.status, response.headers, bytes(body))
