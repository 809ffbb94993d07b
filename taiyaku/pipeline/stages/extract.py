"""The extract stage: ranked translation pairs from paired documents and linked categories."""

import sqlite3
from functools import partial

import numpy as np

from taiyaku.db import decisions
from taiyaku.db import terms as store
from taiyaku.directories.tree import Tree
from taiyaku.files.cache import cache_folder
from taiyaku.lexicon.memory.sentences import Links, Matcher
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.evidence import Collection
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.mining import mine
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.lexicon.text.encoder import encode
from taiyaku.pipeline.collection import Side, load_side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.lexicon_rows import LexiconRows
from taiyaku.pipeline.stages.memory_rows import sentence_rows
from taiyaku.pipeline.stages.outcome import Outcome

# A larger side is cut to its best-paired texts.
MAX_TOKENS = 2_500_000
PRUNED_SHARE = 0.5
LEAST_PAIRING = 0.1


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome:
    sides = load_side(db, "ja"), load_side(db, "en")
    collection = gather(db, sides, settings)
    if collection is None:
        return Outcome(partial(store.replace_lexicon, rows={}), {"terms": 0}, ["There is no text to find terms in."])
    encoder = (
        partial(encode, settings.encoder, cache=cache_folder())
        if settings.encoder and "encoder" not in settings.without
        else None
    )
    mined = mine(collection, settings.seed, settings.without, encoder)
    rows = LexiconRows(collection, mined, sides, decisions.read(db, "term"))
    summary: dict[str, object] = dict(rows.counts())
    notes = []
    if mined.estimate is None:
        notes.append("Too few dictionary words occur here to learn from, so there is no estimate of precision.")
    elif mined.estimate.recall:
        summary["estimated precision"] = round(mined.estimate.precision, 3)
        summary["estimated yield"] = round(mined.estimate.recall, 3)
        summary["hidden words"] = mined.estimate.words
    else:
        notes.append("No hidden dictionary word got a confident pair, so there is no estimate of precision.")
    tables = rows.tables() | {"sentence_pairs": list(sentence_rows(collection, mined.matches, sides))}
    return Outcome(partial(store.replace_lexicon, rows=tables), summary, notes)


def gather(db: sqlite3.Connection, sides: tuple[Side, Side], settings: Settings) -> Collection | None:
    """None if either language has no words."""
    ja, en = sides
    documents = np.array(store.document_pairs(db)).reshape(-1, 4)
    links = np.array(store.category_links(db)).reshape(-1, 4)
    linked = Links(_rows(ja.tree.ids, links[:, 0]), _rows(en.tree.ids, links[:, 1]), links[:, 2])
    # The names and descriptions of equivalent categories are paired texts too.
    ja_rows = np.append(linked.ja, _document_rows(ja.tree, documents[:, 0]))
    en_rows = np.append(linked.en, _document_rows(en.tree, documents[:, 1]))
    confidence = np.append(linked.weight * links[:, 3], documents[:, 2])
    priority = confidence + np.append(linked.weight, documents[:, 3]) / 2

    ja_texts, en_texts = (
        _best_texts(side, rows, priority, settings.prune) for side, rows in ((ja, ja_rows), (en, en_rows))
    )
    if not all(any(map(str.isalpha, texts.corpus.surface)) for texts in (ja_texts, en_texts)):
        return None
    kept = (confidence >= LEAST_PAIRING) & np.isin(ja_rows, ja_texts.rows) & np.isin(en_rows, en_texts.rows)
    paired = Links(
        np.searchsorted(ja_texts.rows, ja_rows[kept]), np.searchsorted(en_texts.rows, en_rows[kept]), confidence[kept]
    )
    japanese, english = JapaneseTerms(ja_texts), EnglishTerms(en_texts)
    if not japanese.mined.any() or not len(english):
        return None
    return Collection(japanese, english, load_dictionary(settings), Matcher(japanese, english, paired), linked)


def _rows(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    order = np.argsort(ids)
    return order[np.searchsorted(ids, wanted, sorter=order)]


def _document_rows(tree: Tree, wanted: np.ndarray) -> np.ndarray:
    return len(tree) + _rows(tree.document_ids, wanted)


def _best_texts(side: Side, rows: np.ndarray, priority: np.ndarray, prune: bool) -> Texts:
    corpus = side.corpus
    del side.corpus
    worth = np.zeros(len(corpus))
    np.maximum.at(worth, rows, priority)
    order = np.argsort(-worth, kind="stable")
    limit = min(MAX_TOKENS, len(corpus.tokens) * PRUNED_SHARE) if prune else MAX_TOKENS
    before = np.cumsum(lengths := np.diff(corpus.text_token_starts)[order]) - lengths
    return Texts(corpus, np.sort(order[before <= limit]), side.tree.text_category)
