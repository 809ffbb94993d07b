"""Where every category and listing of a database goes in the merged tree."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from taiyaku.conventions import OTHER
from taiyaku.db import directory, placements
from taiyaku.db.texts import document_urls
from taiyaku.directories.merging.merged import MergedTree, Target
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.results.directory.glosses import Glosser
from taiyaku.pipeline.stages import plan

NO_PARTNER = -1


class Merge:
    """Listings are numbered as the native tree's documents, and on from there as the foreign tree's."""

    def __init__(self, db: sqlite3.Connection, into: str) -> None:
        plan.require_earlier(db, "extract", asker="the directory")
        self.db, self.into, self.foreign_lang = db, into, OTHER[into]
        native, foreign = Side(db, into), Side(db, self.foreign_lang)
        self.native, self.foreign = native.tree, foreign.tree
        self.native_glosser, self.glosser = Glosser(native), Glosser(foreign)
        self._rows = {each: row for tree in (self.native, self.foreign) for row, each in enumerate(tree.ids.tolist())}
        self.tree = self._merge_categories()

        self.first_foreign = len(self.native.document_ids)
        self.ids = np.append(self.native.document_ids, self.foreign.document_ids)
        self.is_listing = np.isin(self.ids, np.fromiter(placements.listing_ids(db), np.int64))  # and no synonym
        self.nodes = np.append(self.native.document_category, np.zeros_like(self.foreign.document_category))
        self.confidence, self.partners = np.ones(len(self.ids)), np.full(len(self.ids), NO_PARTNER)
        self._place_foreign_listings()
        self.order = sorted(range(len(self.tree.paths)), key=lambda node: self.tree.paths[node].split("/"))

    def _merge_categories(self) -> MergedTree:
        links, rejected = defaultdict(list), set()
        for own, other, is_exact, confidence, is_rejected in directory.links(self.db, self.foreign_lang):
            if is_rejected:
                rejected.add((self._rows[own], self._rows[other]))
            else:
                links[self._rows[own]].append(Target(self._rows[other], is_exact, confidence))
        return MergedTree(self.native, self.foreign, links, rejected, lambda row: self.glosser.gloss(row)[0])

    def _place_foreign_listings(self) -> None:
        counterparts = self._counterparts()
        for document, places, rejected in self._places():
            number = self.first_foreign + document
            node, _, confidence = self.tree.home_of_listing(self.foreign.document_category[document], places, rejected)
            if number in counterparts:
                listings, paired = counterparts[number]
                partner = max(listings, key=lambda listing: places.get(self.nodes[listing], 0))
                self.partners[number], self.partners[partner] = partner, number
                is_decided = places.get(node) == 1 or self.nodes[partner] in rejected
                if not is_decided:
                    node, confidence = self.nodes[partner], max(paired, places.get(self.nodes[partner], 0))
            self.nodes[number], self.confidence[number] = node, confidence

    def _places(self) -> Iterator[tuple[int, dict[int, float], set[int]]]:
        """Every foreign document, with the confidence of each of its places, and those that are rejected."""
        stored = groupby(directory.places(self.db, self.foreign_lang, plan.is_stale(self.db, "align")), itemgetter(0))
        waiting = next(stored, None)
        for document in np.argsort(self.foreign.document_ids).tolist():
            rows = []
            if waiting and waiting[0] == self.foreign.document_ids[document]:
                rows, waiting = list(waiting[1]), next(stored, None)
            places = {self._rows[place]: confidence for _, place, confidence, is_rejected in rows if not is_rejected}
            yield document, places, {self._rows[place] for _, place, _, is_rejected in rows if is_rejected}

    def _counterparts(self) -> dict[int, tuple[list[int], float]]:
        """By foreign listing: the native listings that have its counterpart's URL, and the pair's confidence."""
        partners = directory.partners(self.db, self.foreign_lang)
        listings: dict[str, list[int]] = {url: [] for url, _ in partners.values()}
        for number, url in enumerate(document_urls(self.db, self.into)):
            if url in listings:
                listings[url].append(number)
        urls = enumerate(document_urls(self.db, self.foreign_lang), self.first_foreign)
        found = {number: (listings[partners[url][0]], partners[url][1]) for number, url in urls if url in partners}
        return {number: pair for number, pair in found.items() if pair[0]}
