"""Which texts terms are mined from, and which of them the align stage paired."""

import sqlite3
from typing import NamedTuple

import numpy as np

from taiyaku.conventions import LANGUAGES, OTHER
from taiyaku.db import terms as store
from taiyaku.db.arrays import load_record
from taiyaku.db.texts import given_units
from taiyaku.directories.tree import Tree
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.senses.translation import Neighbourhood
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.numeric.ragged import row_sums
from taiyaku.pipeline.collection import Side
from taiyaku.shares import note_share

# A larger side is cut to the texts that the other side bears on most. All of Curlie's Japanese should fit.
MAX_TOKENS = {"ja": 8_000_000, "en": 2_500_000}
PRUNED_SHARE = 0.5
LEAST_PAIRING = 0.1


class PairedTexts(NamedTuple):
    """In rows of the two corpora."""

    linked: RowPairs  # categories
    pairs: RowPairs
    priority: np.ndarray  # how much each pair is worth mining
    is_given: np.ndarray  # whether a source brought it as a unit
    unit_rows: list[tuple]  # those units, as rows of `sentence_pairs`

    def likely(self) -> tuple[RowPairs, np.ndarray]:
        """With their `is_given`."""
        kept = self.pairs.weight >= LEAST_PAIRING
        return RowPairs(*(column[kept] for column in self.pairs)), self.is_given[kept]


def paired_texts(db: sqlite3.Connection, ja: Tree, en: Tree) -> PairedTexts:
    units = list(given_units(db))
    documents = np.array(store.document_pairs(db)).reshape(-1, 4)
    given = np.array([(*unit[:2], 1, 1) for unit in units]).reshape(-1, 4)
    documents = np.vstack([documents[~np.isin(documents[:, :2], given[:, :2]).any(1)], given])
    links = np.array(store.category_links(db)).reshape(-1, 4)
    linked = RowPairs(_rows(ja.ids, links[:, 0]), _rows(en.ids, links[:, 1]), links[:, 2])
    # The names and descriptions of equivalent categories are paired texts too.
    pairs = RowPairs(
        np.append(linked.ja, _document_rows(ja, documents[:, 0])),
        np.append(linked.en, _document_rows(en, documents[:, 1])),
        np.append(linked.weight * links[:, 3], documents[:, 2]),
    )
    priority = pairs.weight + np.append(linked.weight, documents[:, 3]) / 2
    unit_rows = [(*segments, 1.0, url, url, category) for _, _, *segments, url, category in units]
    return PairedTexts(linked, pairs, priority, np.arange(len(priority)) >= len(priority) - len(given), unit_rows)


def best_texts(side: Side, paired: PairedTexts, prune: bool) -> tuple[Texts, np.ndarray]:
    """With the numbers that their sentences have in the whole corpus."""
    corpus = side.corpus
    del side.corpus
    limit = min(MAX_TOKENS[side.lang], len(corpus.tokens) * (PRUNED_SHARE if prune else 1))
    worth = np.zeros(len(corpus))
    if len(corpus.tokens) > limit:
        np.maximum.at(worth, getattr(paired.pairs, side.lang), paired.priority)
        nearest = load_record(side.db, f"{OTHER[side.lang]}.neighbourhood", Neighbourhood).nearest
        demand = row_sums(nearest.T)  # how many of the other side's texts have it as their neighbour, by closeness
        worth += demand / (1 + demand)
    order = np.argsort(-worth, kind="stable")
    before = np.cumsum(lengths := np.diff(corpus.text_token_starts)[order]) - lengths
    kept = np.sort(order[before <= limit])
    note_share(f"{LANGUAGES[side.lang]} tokens mined", lengths[before <= limit].sum(), len(corpus.tokens))
    return Texts(corpus, kept, side.tree.text_category), corpus.sentences_of(kept)


def _rows(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    order = np.argsort(ids)
    return order[np.searchsorted(ids, wanted, sorter=order)]


def _document_rows(tree: Tree, wanted: np.ndarray) -> np.ndarray:
    return len(tree) + _rows(tree.document_ids, wanted)
