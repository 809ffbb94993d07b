"""The merged directory: both sides' listings in one language's tree, with the foreign ones translated."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from taiyaku.db import directory, placements
from taiyaku.db.entries import OTHER
from taiyaku.db.reading import Scope
from taiyaku.directories.merging.merged import TOP, Link, MergedCategory, MergedTree
from taiyaku.directories.tree import Tree
from taiyaku.lexicon.glossing.texts import gloss_text
from taiyaku.lexicon.glossing.words import Segmenter
from taiyaku.pipeline.collection import load_side, load_urls
from taiyaku.pipeline.results.glosses import load_segmenter
from taiyaku.pipeline.stages import plan
from taiyaku.progress import track

NO_PARTNER = -1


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


class Directory:
    """Listings are numbered as the native tree's documents, and on from there as the foreign tree's."""

    def __init__(self, db: sqlite3.Connection, into: str, scope: Scope | None) -> None:
        plan.require_earlier(db, "extract", asker="the directory")
        self._db, self._into, self._from, self._scope = db, into, OTHER[into], scope
        self._native, self._foreign = load_side(db, into).tree, load_side(db, self._from).tree
        self._rows = {each: row for tree in (self._native, self._foreign) for row, each in enumerate(tree.ids.tolist())}
        links, rejected = defaultdict(list), set()
        for own, other, is_exact, confidence, is_rejected in directory.links(db, self._from):
            if is_rejected:
                rejected.add((self._rows[own], self._rows[other]))
            else:
                links[self._rows[own]].append(Link(self._rows[other], is_exact, confidence))
        self._tree = MergedTree(self._native, self._foreign, links, rejected, lambda row: self._gloss(row, "")[0])

        self._first_foreign = len(self._native.document_ids)
        self._ids = np.append(self._native.document_ids, self._foreign.document_ids)
        self._is_listed = np.isin(self._ids, np.fromiter(placements.listing_ids(db), np.int64))
        self._nodes = np.append(self._native.document_category, np.zeros_like(self._foreign.document_category))
        self._confidence, self._partner = np.ones(len(self._ids)), np.full(len(self._ids), NO_PARTNER)
        self._place_foreign_listings()
        self._order = sorted(range(len(self._tree.paths)), key=lambda node: self._tree.paths[node].split("/"))

    @cached_property
    def _segmenter(self) -> Segmenter:
        return load_segmenter(self._db, load_side(self._db, self._from))

    def _gloss(self, text: int, body: str) -> tuple[str, str]:
        return gloss_text(self._segmenter, text, body)

    def _counterparts(self) -> dict[int, tuple[list[int], float]]:
        """By foreign listing: the native listings of its counterpart's URL, and the confidence."""
        partners, by_url = directory.partners(self._db, self._from), defaultdict(list)
        wanted = {url for url, _ in partners.values()}
        for number, url in enumerate(load_urls(self._db, self._into)):
            if url in wanted:
                by_url[url].append(number)
        urls = enumerate(load_urls(self._db, self._from), self._first_foreign)
        return {
            n: (by_url[partners[url][0]], partners[url][1])
            for n, url in urls
            if by_url.get(partners.get(url, ("",))[0])
        }

    def _place_foreign_listings(self) -> None:
        placed = groupby(directory.places(self._db, self._from, plan.is_stale(self._db, "align")), itemgetter(0))
        counterparts, waiting = self._counterparts(), next(placed, None)
        for document in np.argsort(self._foreign.document_ids).tolist():
            number, places, rejected = self._first_foreign + document, dict[int, float](), set[int]()
            if waiting and waiting[0] == self._ids[number]:
                for _, place, confidence, is_rejected in waiting[1]:
                    if is_rejected:
                        rejected.add(self._rows[place])
                    else:
                        places[self._rows[place]] = confidence
                waiting = next(placed, None)
            node, _, confidence = self._tree.home_of_listing(
                self._foreign.document_category[document], places, rejected
            )
            if number in counterparts:
                listings, paired = counterparts[number]
                partner = max(listings, key=lambda listing: places.get(self._nodes[listing], 0))
                self._partner[number], self._partner[partner] = partner, number
                if places.get(node) != 1 and self._nodes[partner] not in rejected:
                    node, confidence = self._nodes[partner], max(paired, places.get(self._nodes[partner], 0))
            self._nodes[number], self._confidence[number] = node, confidence

    def _is_wanted(self, path: str, lang: str, original: str) -> bool:
        if not self._scope:
            return True
        inside = path if self._scope.lang == self._into else original if lang == self._from else ""
        return f"{inside}/".startswith(f"{self._scope.path}/")

    def rows(self) -> Iterator[tuple]:
        """In the tree's order, and then by title. An empty leaf has a row with no URL."""
        numbers = np.flatnonzero(self._is_listed)
        numbers = numbers[np.argsort(self._nodes[numbers], kind="stable")]
        starts = np.searchsorted(self._nodes[numbers], np.arange(len(self._tree.paths) + 1)).tolist()
        empty = self._empty_leaves(starts)
        for node in track(self._order, "merging", unit="categories"):
            path = self._tree.paths[node]
            for lang, original, confidence in empty.get(node, ()):
                if self._is_wanted(path, lang, original):
                    yield Row(path, lang, "", "", "", "", original, confidence, "", "", "")
            listed = numbers[starts[node] : starts[node + 1]].tolist()
            yield from self._by_title({number: row for number in listed if (row := self._listing_row(number, path))})

    def _by_title(self, rows: dict[int, Row]) -> list[Row]:
        """A foreign listing follows its counterpart."""

        def place(number: int) -> tuple[str, int, int]:
            first = (
                int(self._partner[number])
                if number >= self._first_foreign and self._partner[number] in rows
                else number
            )
            return (
                (rows[first].title if first < self._first_foreign else rows[first].translated_title).casefold(),
                first,
                number,
            )

        return [rows[number] for number in sorted(rows, key=place)]

    def _empty_leaves(self, starts: list[int]) -> dict[int, list[tuple[str, str, float]]]:
        """By node, the categories of either side that no listing's row would name: language, path and confidence."""
        empty = defaultdict(list)
        for row in self._unlisted(self._native, 0):
            empty[row].append((self._into, self._native.paths[row], 1.0))
        unlisted = set(self._unlisted(self._foreign, self._first_foreign))
        parents = set(self._tree.parent)
        for row, (node, _, confidence) in enumerate(self._tree.homes):
            is_emptied = row in self._tree.grafted and starts[node] == starts[node + 1] and node not in parents
            if row in unlisted or is_emptied:
                empty[node].append((self._from, self._foreign.paths[row], confidence))
        return empty

    def _unlisted(self, tree: Tree, first: int) -> list[int]:
        listed = tree.document_category[self._is_listed[first : first + len(tree.document_ids)]]
        return np.setdiff1d(np.arange(len(tree)), np.append(listed, tree.parent)).tolist()

    def _listing_row(self, number: int, path: str) -> Row | None:
        document = number - self._first_foreign
        lang, tree, row = (self._from, self._foreign, document) if document >= 0 else (self._into, self._native, number)
        original = tree.paths[tree.document_category[row]]
        if not self._is_wanted(path, lang, original):
            return None
        url, title, text = directory.listing(self._db, int(self._ids[number]))
        paired_url, translated, kind = "", ["", ""], ""
        if self._partner[number] != NO_PARTNER:
            (paired_url, *translated), kind = (
                directory.listing(self._db, int(self._ids[self._partner[number]])),
                "paired",
            )
        if document >= 0 and ((title and not translated[0]) or (text and not translated[1])):
            glosses = self._gloss(len(tree) + document, text)
            translated, kind = [given or gloss for given, gloss in zip(translated, glosses, strict=True)], "gloss"
        confidence = float(self._confidence[number])
        return Row(path, lang, url, title, translated[0], translated[1], original, confidence, kind, paired_url, text)

    def categories(self) -> Iterator[MergedCategory]:
        """In the tree's order, whatever the scope."""
        tree, native = self._tree, len(self._native)
        place = {node: number for number, node in enumerate(self._order)} | {TOP: TOP}
        joined = {home.node: row for row, home in sorted(enumerate(tree.homes), key=lambda each: each[1].confidence)}
        joined |= {node: row for row, node in tree.grafted.items()}
        nodes = {path: tree.homes[row].node for row, path in enumerate(self._foreign.paths)}
        nodes |= {path: row for row, path in enumerate(self._native.paths)}
        see_also = defaultdict(set)
        for path, target in directory.further_parents(self._db):
            if path in nodes and target in nodes and nodes[path] not in (nodes[target], tree.parent[nodes[target]]):
                see_also[nodes[path]].add(place[nodes[target]])
        # A graft points to where its subcategories went, or it might be a dead end.
        for parent, (node, _, _) in zip(self._foreign.parent.tolist(), tree.homes, strict=True):
            graft = tree.grafted.get(parent)
            if graft is not None and graft not in (node, tree.parent[node]):
                see_also[graft].add(place[node])
        segmenter = load_segmenter(self._db, load_side(self._db, self._into))
        for node in self._order:
            row = joined.get(node)
            if row is None:
                other_name, glossed = gloss_text(segmenter, node, "")[0], "other_name"
            else:
                other_name, glossed = self._foreign.names[row], "name" * (node >= native)
            if row is None or node < native:
                about = directory.description(self._db, int(self._native.ids[node]))
            else:
                about = self._gloss(row, directory.description(self._db, int(self._foreign.ids[row])))[1]
            names = tree.names[node], other_name, glossed
            yield MergedCategory(tree.paths[node], place[tree.parent[node]], *names, about, sorted(see_also[node]))
