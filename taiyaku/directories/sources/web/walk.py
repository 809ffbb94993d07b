"""Walking a directory's category pages from one of them down. Pages wait in the cache, so that a walk can resume."""

import json
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from yarl import URL

from taiyaku import limits
from taiyaku.directories.sources.directory_pages import SIGN, DirectoryPage
from taiyaku.directories.sources.records import Reading, Record
from taiyaku.directories.sources.web.addresses import Guard
from taiyaku.directories.sources.web.download import cache_name, shown
from taiyaku.directories.sources.web.polite import NotAPageError, PoliteClient
from taiyaku.directories.sources.web.session import FetchError, open_session, web_url
from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import is_intact, seal
from taiyaku.files.output import replacing
from taiyaku.files.urls import public_name
from taiyaku.progress import track

KEPT_SECONDS = 7 * 24 * 3600  # an older unfinished walk starts again


class Walk:
    def __init__(self, start: URL, cache: Path) -> None:
        self.start = start
        self.failures: dict[str, tuple[str, FetchError]] = {}  # by the category's path, with its page's public name
        self._folder = cache / cache_name(start)
        self._walked: list[str] = []

    def _file(self, address: str) -> Path:
        return self._folder / cache_name(address)

    def _load(self, address: str) -> DirectoryPage:
        final, html = json.loads(self._file(address).read_bytes())
        url = URL(final)
        if url.origin() == self.start.origin():  # the cache holds no password
            url = url.with_user(self.start.user).with_password(self.start.password) if self.start.user else url
        return DirectoryPage(html, final, str(url))

    async def _get(self, client: PoliteClient, address: str) -> DirectoryPage:
        file = self._file(address)
        if not is_intact(file) or time.time() - file.stat().st_mtime > KEPT_SECONDS:
            page = await client.page(address)
            if not SIGN.search(page.text):
                raise (FetchError if page.is_html else NotAPageError)("not a directory page")
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(file) as stream:
                stream.write(json.dumps([str(page.url.with_user(None).with_query(None)), page.text]).encode())
            seal(file)
        self._walked.append(address)
        return self._load(address)

    async def fetch(self, delay: float, allow_private: bool, wanted: Callable[[str], bool]) -> None:
        """Get the start page and the `wanted` categories below it. Raises FetchError if the start page fails."""
        async with open_session(Guard(allow_private, [self.start])) as session:
            client = PoliteClient(session, delay)
            first = await self._get(client, str(self.start))
            site, seen = URL(first.url).host, {first.path}
            waiting = deque(first.children().items())
            for path, address in track(_drain(waiting), "Walking", unit="pages"):
                if path in seen or not wanted(path):
                    continue
                seen.add(path)
                if len(seen) > limits.MAX_WALKED_PAGES:
                    raise TaiyakuError(f"{shown(self.start)} leads to over {limits.MAX_WALKED_PAGES:,} pages")
                try:
                    if web_url(address).host != site:
                        raise FetchError("on another host")
                    waiting.extend((await self._get(client, address)).children().items())
                except FetchError as error:
                    self.failures[path] = public_name(address), error

    def records(self, reading: Reading) -> Iterator[Record]:
        for address, error in self.failures.values():
            reading.damage(address, error.reason + ("; run the command again to retry" if error.retry else ""))
        for address in self._walked:
            yield from self._load(address).records(reading)

    def finish(self) -> None:
        """Empty the cache, unless a second run has pages to retry."""
        if not any(error.retry for _, error in self.failures.values()):
            shutil.rmtree(self._folder, ignore_errors=True)


def _drain(waiting: deque[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    while waiting:
        yield waiting.popleft()
