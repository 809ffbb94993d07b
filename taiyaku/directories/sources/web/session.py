"""The HTTP session that every request goes through, and its failures in plain words."""

import asyncio
import socket
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from taiyaku import __version__, limits
from taiyaku.directories.sources.web.addresses import PRIVATE, Guard

AGENT = "taiyaku"
USER_AGENT = f"{AGENT}/{__version__} (a crawler that builds Japanese-English glossaries)"
T = TypeVar("T")


class FetchError(Exception):
    """Why a page was not fetched. If `retry`, a later run tries again."""

    def __init__(self, reason: str, retry: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.retry = reason, retry


def status_error(status: int) -> FetchError:
    return FetchError(f"HTTP {status}", retry=status in (408, 429) or status >= 500)


def web_url(text: str, base: URL | None = None) -> URL:
    try:
        url = (base.join(URL(text)) if base else URL(text)).with_fragment(None)
        if url.scheme in ("http", "https") and url.host:
            return url
    except ValueError:
        raise FetchError("not a valid URL") from None
    raise FetchError("not an http or https URL")


def open_session(guard: Guard, **options: Any) -> aiohttp.ClientSession:
    # Idle connections to hundreds of hosts would use up the open files.
    connector = aiohttp.TCPConnector(limit=0, force_close=True, use_dns_cache=False, socket_factory=guard)
    headers = {"User-Agent": USER_AGENT}
    return aiohttp.ClientSession(connector=connector, headers=headers, cookie_jar=aiohttp.DummyCookieJar(), **options)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise FetchError("timed out", retry=True) from None
    except aiohttp.TooManyRedirects:
        raise FetchError("too many redirects") from None
    except aiohttp.ClientSSLError:
        raise FetchError("bad TLS certificate or handshake", retry=True) from None
    except aiohttp.ClientConnectorError as error:
        if PRIVATE in str(error.os_error):
            raise FetchError(f"{PRIVATE} (--allow-private fetches it)", retry=True) from None
        unknown = isinstance(error.os_error, socket.gaierror)
        raise FetchError("unknown host" if unknown else "cannot connect", retry=True) from None
    except (ValueError, aiohttp.NonHttpUrlClientError):
        raise FetchError("not a valid http or https URL") from None
    except (aiohttp.ClientError, ConnectionError):
        raise FetchError("the answer was broken off or malformed", retry=True) from None


def in_background(work: Callable[[Callable[[T], None]], Coroutine[Any, Any, None]]) -> Iterator[T]:
    """What `work(report)` reports. It runs in a thread of its own, as a notebook's running loop demands."""
    reports: SimpleQueue[tuple[T] | None] = SimpleQueue()
    loop = asyncio.new_event_loop()
    # Each DNS query takes a thread, and dead hosts hold theirs for seconds.
    loop.set_default_executor(ThreadPoolExecutor(limits.MAX_CONNECTIONS))
    task = loop.create_task(work(lambda item: reports.put((item,))))
    with closing(loop), ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(loop.run_until_complete, task)
        outcome.add_done_callback(lambda _: reports.put(None))
        try:
            while report := reports.get():
                yield report[0]
        finally:
            loop.call_soon_threadsafe(task.cancel)
        outcome.result()


def run(work: Coroutine[Any, Any, None]) -> None:
    nothing: Iterator[None] = in_background(lambda _: work)
    list(nothing)
