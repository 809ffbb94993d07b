"""The main text of the listed sites: many hosts at once, and each host's pages one after another."""

import asyncio
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from taiyaku import limits
from taiyaku.directories.sources.languages import language_of
from taiyaku.directories.sources.web.addresses import Guard
from taiyaku.directories.sources.web.polite import Page, PoliteClient
from taiyaku.directories.sources.web.session import FetchError, in_background, open_session, web_url
from taiyaku.files.markup import html_text, parse, tidy

ACTIVE_HOSTS = 500  # more than there are connections, since a host spends most of its time pausing
_INLINE = ["b", "i", "u", "em", "strong", "span", "font", "small", "ruby", "rb"]
_DOMAIN = re.compile(r"\b[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,8}")


class Site(NamedTuple):
    url: str
    text: str | None = None
    digest: int | None = None  # equal for pages that differ only in the domains that they name
    failure: str | None = None
    retry: bool = False


def _main_text(html: str) -> str:
    """A site's front page is mostly menus and teasers, and there is no second page to tell them by."""
    import trafilatura

    page = parse(html)
    page.strip_tags(["nav", "footer"])
    page.unwrap_tags(_INLINE)  # on a short page, trafilatura would break the line at each
    cleaned = page.html or ""
    text = trafilatura.extract(cleaned, fast=True, include_comments=False)
    return tidy(text) if text else html_text(cleaned)


def _site(url: str, lang: str, page: Page) -> Site:
    text = (_main_text(page.text) if page.is_html else tidy(page.text))[: limits.MAX_PAGE_CHARS]
    if not text or "\0" in text:
        return Site(url, failure="no text")
    if language_of(text) != lang:
        return Site(url, failure="in another language")
    template = _DOMAIN.sub("", text.lower())
    return Site(url, text, int.from_bytes(hashlib.blake2b(template.encode(), digest_size=6).digest()))


def fetch_sites(listed: Iterable[tuple[str, str]], delay: float, allow_private: bool) -> Generator[Site, None, None]:
    """The outcome for each URL and language, as it comes. The caller keeps its thread, and may stop at any time."""
    by_host: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
    for url, lang in listed:
        try:
            by_host[web_url(url).host].append((url, lang))
        except FetchError as error:
            yield Site(url, failure=error.reason)
    # The longest queue sets the time, so it starts first.
    queues = iter(sorted(by_host.values(), key=len, reverse=True))
    yield from in_background(partial(_fetch_all, queues, delay, allow_private))


async def _fetch_all(
    queues: Iterator[list[tuple[str, str]]], delay: float, allow_private: bool, report: Callable[[Site], None]
) -> None:
    async def serve(client: PoliteClient, extractor: ThreadPoolExecutor) -> None:
        for queue in queues:
            for url, lang in queue:
                try:
                    page = await client.page(url)
                    report(await asyncio.get_running_loop().run_in_executor(extractor, _site, url, lang, page))
                except FetchError as error:
                    report(Site(url, failure=error.reason, retry=error.retry))

    with ThreadPoolExecutor(1) as extractor:
        async with open_session(Guard(allow_private)) as session, asyncio.TaskGroup() as tasks:
            client = PoliteClient(session, delay)
            for _ in range(ACTIVE_HOSTS):
                tasks.create_task(serve(client, extractor))
