"""Downloading a dump into the cache: only when it has changed, and from where the last try stopped."""

import hashlib
import json
import sys
from pathlib import Path
from urllib.request import getproxies

import aiohttp
from filelock import FileLock
from tqdm import tqdm
from yarl import URL

from taiyaku import limits
from taiyaku.directories.sources.web.addresses import Guard
from taiyaku.directories.sources.web.session import FetchError, open_session, plain_errors, run, status_error
from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import is_intact, seal
from taiyaku.files.streams import BLOCK
from taiyaku.files.urls import public_name
from taiyaku.progress import log

ATTEMPTS = 5


def shown(url: URL) -> str:
    return public_name(str(url))


def cache_name(url: URL | str) -> str:
    return hashlib.sha256(str(url).encode()).hexdigest()[:32]


class _CachedFile:
    """A file in the cache, and the validators that the server sent with it."""

    def __init__(self, path: Path) -> None:
        self.path, self.notes = path, path.with_name(f"{path.name}.json")

    def validators(self) -> dict[str, str]:
        try:
            return json.loads(self.notes.read_text(encoding="utf-8")) if self.path.exists() else {}
        except (OSError, ValueError):
            return {}

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0


def download(url: URL, folder: Path, allow_private: bool) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    whole = _CachedFile(folder / cache_name(url))
    part = _CachedFile(whole.path.with_suffix(".part"))
    proxies = [URL(proxy) for scheme, proxy in getproxies().items() if scheme in ("http", "https")]
    guard = Guard(allow_private, [url, *proxies])
    with FileLock(whole.path.with_suffix(".lock")):
        if not is_intact(whole.path):
            whole.path.unlink(missing_ok=True)
        for attempt in range(1, ATTEMPTS + 1):
            before = part.size()
            try:
                run(_transfer(url, guard, whole, part))
                break
            except FetchError as error:
                if error.retry and part.size() != before and attempt < ATTEMPTS:
                    continue
                if not (error.retry and whole.path.exists()):
                    resume = "; run the command again to resume" if part.size() else ""
                    raise TaiyakuError(f"cannot download {shown(url)}: {error.reason}{resume}") from None
                log.warning("Cannot download %s (%s), so the cached copy is used", shown(url), error.reason)
                break
    return whole.path


def _conditions(whole: _CachedFile, part: _CachedFile) -> dict[str, str]:
    begun, held = part.validators(), whole.validators()
    strong = [value for value in begun.values() if not value.startswith("W/")]
    if strong and part.size():
        return {"Range": f"bytes={part.size()}-", "If-Range": strong[0]}
    asks = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
    return {asks[name]: value for name, value in held.items()}


async def _transfer(url: URL, guard: Guard, whole: _CachedFile, part: _CachedFile) -> None:
    headers = {"Accept-Encoding": "identity", **_conditions(whole, part)}
    timeout = aiohttp.ClientTimeout(sock_connect=limits.MAX_REQUEST_SECONDS, sock_read=limits.MAX_REQUEST_SECONDS)
    with plain_errors():
        async with (
            open_session(guard, timeout=timeout, auto_decompress=False, trust_env=True) as session,
            session.get(url, headers=headers, max_redirects=limits.MAX_REDIRECTS + 1) as response,
        ):
            if response.status == 304 and whole.path.exists():
                return
            resumed = response.headers.get("Content-Range", "").startswith(f"bytes {part.size()}-")
            if response.status == 416 or (response.status == 206 and not resumed):
                part.path.unlink(missing_ok=True)
                raise FetchError("the server cannot resume", retry=True)
            if response.status == 200:
                part.path.write_bytes(b"")
                validators = {
                    name: response.headers[name] for name in ("ETag", "Last-Modified") if name in response.headers
                }
                part.notes.write_text(json.dumps(validators), encoding="utf-8")
            elif response.status != 206:
                raise status_error(response.status)
            await _append(response, part)
    part.path.replace(whole.path)
    part.notes.replace(whole.notes)
    seal(whole.path)


async def _append(response: aiohttp.ClientResponse, part: _CachedFile) -> None:
    start = part.size()
    total = response.content_length and start + response.content_length
    quiet = not sys.stderr.isatty()
    with (
        part.path.open("ab") as file,
        tqdm(
            desc="Downloading", initial=start, total=total, unit="B", unit_scale=True, leave=False, disable=quiet
        ) as bar,
    ):
        async for block in response.content.iter_chunked(BLOCK):
            if max(total or 0, file.tell()) > limits.MAX_DOWNLOAD_BYTES:
                raise FetchError(f"larger than {limits.MAX_DOWNLOAD_BYTES // limits.MB:,} MB")
            bar.update(file.write(block))
