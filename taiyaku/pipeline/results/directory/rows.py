"""The merged directory as a table."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.db import directory
from taiyaku.db.reading import Scope
from taiyaku.directories.tree import Tree
from taiyaku.pipeline.results.directory.merge import NO_PARTNER, Merge
from taiyaku.progress import track


class Row(NamedTuple):
    category: str
    lang: str
    url: str
    title: str
    translated_title: str
    translated_text: str
    original_category: str
    confidence: float
    translation: str  # gloss or paired; empty if it has none
    paired_url: str
    text: str


def merged_rows(merge: Merge, scope: Scope | None) -> Iterator[Row]:
    """In the tree's order, and then by title. An empty leaf has a row with no URL."""
    numbers = np.flatnonzero(merge.is_listing)
    numbers = numbers[np.argsort(merge.nodes[numbers], kind="stable")]
    starts = np.searchsorted(merge.nodes[numbers], np.arange(len(merge.tree.paths) + 1))
    empty = _empty_leaves(merge, np.diff(starts))

    def is_wanted(path: str, lang: str, original: str) -> bool:
        if not scope:
            return True
        inside = path if scope.lang == merge.into else original if lang == scope.lang else ""
        return f"{inside}/".startswith(f"{scope.path}/")

    for node in track(merge.order, "merging", unit="categories"):
        path = merge.tree.paths[node]
        for lang, original, confidence in empty.get(node, ()):
            if is_wanted(path, lang, original):
                yield Row(path, lang, "", "", "", "", original, confidence, "", "", "")
        origins = {number: _origin(merge, number) for number in numbers[starts[node] : starts[node + 1]].tolist()}
        rows = {n: _listing_row(merge, n, path, *origin) for n, origin in origins.items() if is_wanted(path, *origin)}
        yield from _by_title(merge, rows)


def _origin(merge: Merge, number: int) -> tuple[str, str]:
    """A listing's language, and the path of its own category."""
    if number < merge.first_foreign:
        return merge.into, merge.native.paths[merge.native.document_category[number]]
    return merge.foreign_lang, merge.foreign.paths[merge.foreign.document_category[number - merge.first_foreign]]


def _listing_row(merge: Merge, number: int, path: str, lang: str, original: str) -> Row:
    url, title, text = directory.listing(merge.db, int(merge.ids[number]))
    row = Row(path, lang, url, title, "", "", original, float(merge.confidence[number]), "", "", text)
    if (partner := merge.partners[number]) != NO_PARTNER:
        its_url, its_title, its_text = directory.listing(merge.db, int(merge.ids[partner]))
        row = row._replace(
            translated_title=its_title, translated_text=its_text, translation="paired", paired_url=its_url
        )
    if lang != merge.into and ((title and not row.translated_title) or (text and not row.translated_text)):
        title, text = merge.glosser.gloss(len(merge.foreign) + number - merge.first_foreign, text)
        title, text = row.translated_title or title, row.translated_text or text
        row = row._replace(translated_title=title, translated_text=text, translation="gloss")
    return row


def _by_title(merge: Merge, rows: dict[int, Row]) -> list[Row]:
    """A foreign listing follows its counterpart."""

    def place(number: int) -> tuple[str, int, int]:
        partner = int(merge.partners[number])
        leader = partner if number >= merge.first_foreign and partner in rows else number
        title = rows[leader].title if leader < merge.first_foreign else rows[leader].translated_title
        return title.casefold(), leader, number

    return [rows[number] for number in sorted(rows, key=place)]


def _empty_leaves(merge: Merge, sizes: np.ndarray) -> dict[int, list[tuple[str, str, float]]]:
    """By node, the categories of either side that no listing's row would name: language, path and confidence."""
    empty, parents = defaultdict(list), set(merge.tree.parent)
    for row in _unlisted(merge.native, merge.is_listing[: merge.first_foreign]):
        empty[row].append((merge.into, merge.native.paths[row], 1.0))
    unlisted = set(_unlisted(merge.foreign, merge.is_listing[merge.first_foreign :]))
    for row, (node, _, confidence) in enumerate(merge.tree.homes):
        is_emptied = row in merge.tree.grafted and not sizes[node] and node not in parents
        if row in unlisted or is_emptied:
            empty[node].append((merge.foreign_lang, merge.foreign.paths[row], confidence))
    return empty


def _unlisted(tree: Tree, is_listing: np.ndarray) -> list[int]:
    return np.setdiff1d(np.arange(len(tree)), np.append(tree.document_category[is_listing], tree.parent)).tolist()
