"""The last step of the align stage: every listing's places in the other tree, and the links from the English side."""

import sqlite3
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from taiyaku.conventions import CONFIDENT, LANGUAGES
from taiyaku.db import placements
from taiyaku.db.arrays import save_record
from taiyaku.directories.alignment.classifier import Classifier
from taiyaku.directories.alignment.documents import DocumentPairs
from taiyaku.directories.alignment.space import PRUNED, THOROUGH, Wording
from taiyaku.directories.alignment.titles import choose_titles
from taiyaku.directories.merging import placing
from taiyaku.directories.merging.bridge import Bridge
from taiyaku.directories.merging.covers import link_back
from taiyaku.directories.merging.destination import Contents, Vectors, vectorise
from taiyaku.numeric.ragged import table
from taiyaku.numeric.vectors import cells, grouping, ranks
from taiyaku.parallel import spread
from taiyaku.pipeline.classifiers import Catalogue, StoredTree, links_from, save_model
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.stages.align_content import wording
from taiyaku.pipeline.stages.aligner import Aligner
from taiyaku.progress import track
from taiyaku.shares import note_share

MANY_TEXTS = 50_000  # on a side, past which fewer candidates are sought for each
TEXTS_PER_TASK = 1500
CALIBRATION_TEXTS = 400
ROWS_PER_BLOCK = 100_000
MOST_CONFIDENCE = 0.9999  # 1 is a reviewer's

LinkRows = Sequence[tuple[int, int, str, float]]  # Japanese id, English id, relation, confidence


class Placements:
    """Places all listings when it is made, and can then be saved. Side 0 is Japanese, and side 1 English."""

    def __init__(
        self, aligner: Aligner, classifiers: Sequence[Classifier], links: LinkRows, pairs: DocumentPairs
    ) -> None:
        self._aligner, self._trees = aligner, (aligner.ja, aligner.en)
        self._nodes = [
            each.node_of_row[tree.text_category] for each, tree in zip(aligner.outlines, self._trees, strict=True)
        ]
        self._models = [self._model(side, lang, classifiers[side]) for side, lang in enumerate(LANGUAGES)]
        self._destinations = [model.destination() for model in self._models]
        self._calibrations: dict[str, placing.Calibration] = {}
        catalogues = [model.catalogue for model in self._models]
        listed = np.fromiter(placements.listing_ids(aligner.db), np.int64)
        self.is_listing = [np.isin(tree.document_ids, listed) for tree in self._trees]  # and no synonym
        self._places = []
        for side, lang in enumerate(LANGUAGES):
            own, other = self._destinations[side], self._destinations[1 - side]
            placed = self._place(side, lang, Bridge.of(links_from(lang, links, *catalogues), own.shape, other))
            placed = placing.follow_partners(placed, self._partners(side, pairs))
            self._places.append(self._listing_rows(side, placed))
        claims = links_from("en", [row for row in links if row[2] == "exact"], *catalogues)
        parts = links_from("en", [row for row in links if row[2] == "narrower"], *catalogues)
        self._back = link_back(claims, parts, placed, self._nodes[1], own.shape, other.shape)
        del self._destinations

    def _model(self, side: int, lang: str, classifier: Classifier) -> StoredTree:
        tree, outline, effort = self._trees[side], self._aligner.outlines[side], self._aligner.effort
        titles = sparse.csr_array(Side(self._aligner.db, lang).translation.title_counts)
        chosen = choose_titles(tree, outline, np.diff(titles.indptr) > 0, effort.titles[1])
        listings = np.bincount(self._nodes[side][len(tree) :], minlength=len(outline.shape))
        nodes = np.zeros(tree.ids.max() + 1, np.int64)
        nodes[tree.ids] = outline.node_of_row
        text_ids = np.append(np.zeros(len(tree), np.int64), tree.document_ids)
        return StoredTree(
            self._aligner.spaces[side],
            classifier,
            Contents(outline.shape.parent, listings, chosen.nodes, titles[chosen.texts]),
            Catalogue(np.append(0, tree.ids[outline.row_of_node[1:]]), nodes, text_ids[chosen.texts], list(effort)),
        )

    def _place(self, side: int, lang: str, bridge: Bridge) -> sparse.csr_array:
        """Texts, the categories' own among them, by the other tree's nodes."""
        source = Side(self._aligner.db, lang)
        texts, titles = wording(source), sparse.csr_array(source.translation.title_counts)
        space, nodes, first = self._models[side].space, self._nodes[side], len(self._trees[side])
        own, other = self._destinations[side], self._destinations[1 - side]

        def read(rows: np.ndarray) -> tuple[Vectors, np.ndarray]:
            some = Wording(*(part[rows] for part in texts))
            return vectorise(space.words(some), space, some.counts, titles[rows]), nodes[rows]

        typical = np.arange(first if len(nodes) > first else 0, len(nodes))
        sample = np.sort(np.random.default_rng(self._aligner.settings.seed).permutation(typical)[:CALIBRATION_TEXTS])
        self._calibrations[lang] = placing.calibrate(*read(sample), own, other, bridge)
        blocks = np.array_split(np.arange(len(nodes)), 1 + len(nodes) // TEXTS_PER_TASK)
        tasks = map(read, track(blocks, f"placing {LANGUAGES[lang]} listings", unit="blocks"))
        searched = other.with_effort(PRUNED) if len(nodes) > MANY_TEXTS else other
        note_share(f"candidate places for {LANGUAGES[lang]} listings", searched.effort.candidates, THOROUGH.candidates)
        shared = searched, bridge, self._calibrations[lang]
        return sparse.vstack(list(spread(placing.place, shared, tasks, threads=True)), format="csr")

    def _partners(self, side: int, pairs: DocumentPairs) -> sparse.csr_array:
        """Texts by the nodes of the documents that they are paired with."""
        own, other = (pairs[each] + len(self._trees[each]) for each in (side, 1 - side))
        shape = len(self._nodes[side]), len(self._destinations[1 - side].shape)
        return table(own, self._nodes[1 - side][other], pairs.confidence, shape)

    def _listing_rows(self, side: int, placed: sparse.csr_array) -> list[np.ndarray]:
        tree = self._trees[side]
        rows = np.flatnonzero(self.is_listing[side])
        rows = rows[np.argsort(tree.document_ids[rows])]  # the table's order, in which SQLite inserts fastest
        places = placed[rows + len(tree)].tocoo()
        ids = tree.document_ids[rows[places.row]], self._models[1 - side].catalogue.node_ids[places.col]
        return [*ids, places.data.astype(float).round(4).clip(max=MOST_CONFIDENCE), ranks(places.row, places.data) + 1]

    def confident(self) -> int:
        return sum(int((confidence >= CONFIDENT).sum()) for _, _, confidence, _ in self._places)

    def save(self, db: sqlite3.Connection) -> None:
        for lang, model in zip(LANGUAGES, self._models, strict=True):
            save_model(db, lang, model)
            save_record(db, f"{lang}.calibration", self._calibrations[lang])
        placements.replace_places(db, (row for columns in self._places for row in _rows(columns)))
        confidence, exact = self._back
        members = grouping(self._aligner.outlines[1].node_of_row, confidence.shape[0]).T.tocsr()
        links = (members @ confidence).tocoo()
        relations = np.where(2 * cells(members @ exact, links.row, links.col) >= links.data, "exact", "narrower")
        ids = self._trees[1].ids[links.row], self._models[0].catalogue.node_ids[links.col]
        columns = [*ids, relations, links.data.astype(float).round(4), ranks(links.row, links.data) + 1]
        placements.replace_english_links(db, _rows(columns))


def _rows(columns: Sequence[np.ndarray]) -> Iterator[tuple]:
    for start in range(0, len(columns[0]), ROWS_PER_BLOCK):
        yield from zip(*(column[start : start + ROWS_PER_BLOCK].tolist() for column in columns), strict=True)
