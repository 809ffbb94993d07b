"""Category links that people made, and URLs that both sides list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from taiyaku.directories.sources.odp import JAPANESE_ROOTS
from taiyaku.spelling import path_key

# A URL that is listed more often than this on a side is a portal or a placeholder, and shows nothing.
MOST_LISTINGS = 20
_ROOT = re.compile("^(?:top/)?(?:(?:{})/)?".format("|".join(map(path_key, JAPANESE_ROOTS))))


class Anchor(NamedTuple):
    ja: int  # rows of the trees
    en: int
    relation: str | None  # None if it was not stated
    origin: str  # decision, user or editor


class CategoryFinder:
    """Finds a category by its path as stored or as a user would type it, through any of its parents, or by its id."""

    def __init__(self, paths: Sequence[str], external_ids: Iterable[tuple[str, str]] = ()) -> None:
        self._paths, self._external_ids = paths, external_ids

    @cached_property
    def rows(self) -> dict[str, int]:
        return {path: row for row, path in enumerate(self._paths)}

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        """None for a name that several categories have."""
        by_path, by_id = dict[str, int | None](), dict[str, int | None]()
        for row, path in enumerate(self._paths):
            name = _loosen(path)
            by_path[name] = None if name in by_path else row
        for external_id, path in self._external_ids:
            name = _loosen(external_id)
            by_id[name] = None if name in by_id else self.rows[path]
        return by_id | by_path

    def find(self, name: str) -> int | None:
        if name in self.rows:
            return self.rows[name]
        loose = _loosen(name)
        if loose in self._loose:
            return self._loose[loose]
        # Any step may lead through another parent than the stored path does.
        row, path = None, ""
        for step in loose.split("/"):
            path = f"{path}/{step}" if path else step
            if (row := self._loose.get(path)) is not None and "/" in path:
                path = _loosen(self._paths[row])
        return row


def _loosen(path: str) -> str:
    """Without the directory's own roots, such as Top/World/Japanese."""
    return _ROOT.sub("", path_key(path))


def site(url: str) -> str:
    """Scheme, www, the host's letter case and a last slash do not count."""
    host, _, rest = url.partition("://")[2].partition("/") if "://" in url else (url, "", "")
    return f"{host.lower().removeprefix('www.')}/{rest.rstrip('/')}"


def same_sites(ja_urls: Sequence[str], en_urls: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The Japanese and English rows of every two listings of one site."""
    listed = defaultdict(list)
    for row, url in enumerate(ja_urls):
        listed[site(url)].append(row)
    shared = defaultdict(list)
    for row, name in enumerate(map(site, en_urls)):
        if name in listed:
            shared[name].append(row)
    pairs = [
        (ja, en)
        for name, rows in shared.items()
        if max(len(rows), len(listed[name])) <= MOST_LISTINGS
        for en in rows
        for ja in listed[name]
    ]
    found = np.array(pairs, np.int64).reshape(-1, 2)
    return found[:, 0], found[:, 1]
