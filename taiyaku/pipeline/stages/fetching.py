"""The part of the crawl stage that uses the network."""

import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from taiyaku.db import pages
from taiyaku.db.transactions import transaction
from taiyaku.directories.sources.web.download import download
from taiyaku.directories.sources.web.polite import NotAPageError
from taiyaku.directories.sources.web.session import FetchError, run, web_url
from taiyaku.directories.sources.web.sites import fetch_sites
from taiyaku.directories.sources.web.walk import Walk
from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import cache_folder
from taiyaku.files.urls import public_name
from taiyaku.pipeline.stages import crawl_plan
from taiyaku.progress import log, track

SAVE_SECONDS = 1.0
_FILE_NAME = re.compile(
    r"\.(gz|tgz|bz2|xz|tar|zip|u8|rdf|tsv|csv|jsonl|xlsx|txt|ttl|nt|owl|obo|jsonld)$", re.IGNORECASE
)


def fetch_source(source: str, delay: float, allow_private: bool, wanted: Callable[[str], bool]) -> Path | Walk:
    """Download the file, or walk the `wanted` categories below the page, that a URL or `curlie` names."""
    address = source if "://" in source else crawl_plan.CURLIE_DOWNLOAD
    try:
        url = web_url(address)
    except FetchError as error:
        raise TaiyakuError(f"{public_name(address)} is {error.reason}") from None
    if address != crawl_plan.CURLIE_DOWNLOAD and not _FILE_NAME.search(url.path):
        walk = Walk(url, cache_folder() / "walks")
        try:
            run(walk.fetch(delay, allow_private, wanted))
            return walk
        except NotAPageError:
            pass
        except FetchError as error:
            raise TaiyakuError(f"{public_name(address)}: {error.reason}") from None
    return download(url, cache_folder() / "downloads", allow_private)


def fetch_listed_sites(db: sqlite3.Connection, delay: float, allow_private: bool, again: bool) -> dict[str, object]:
    """Saves as it goes, so that an interrupted fetch resumes."""
    listed = pages.to_fetch(db, again)
    # A page's text joins every listing of its URL, so one of these would get the wrong language.
    unsaved: list[pages.Row] = [(url, None, None, pages.BOTH_SIDES, True) for url, lang in listed if not lang]
    wanted = [(url, lang) for url, lang in listed if lang]
    saved_at = time.monotonic()
    try:
        with closing(fetch_sites(wanted, delay, allow_private)) as sites:
            for site in track(sites, "Fetching", len(wanted), "sites"):
                unsaved.append(site)
                if time.monotonic() - saved_at > SAVE_SECONDS:
                    with transaction(db):
                        pages.save(db, unsaved)
                    unsaved, saved_at = [], time.monotonic()
    finally:
        with transaction(db):
            pages.save(db, unsaved)
            pages.leave_out_copies(db)
    outcomes = pages.outcomes(db)
    fetched = outcomes.pop(None, 0)
    for reason, count in outcomes.items():
        log.warning("Sites without text, %s: %s", reason, f"{count:,}")
    return {"sites fetched": fetched, "sites without text": sum(outcomes.values())}
