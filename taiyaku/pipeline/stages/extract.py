"""The extract stage: ranked translation pairs from paired texts, their concepts, and the senses that they change."""

import sqlite3
from functools import partial

import numpy as np

from taiyaku.conventions import CONFIDENT, LANGUAGES
from taiyaku.db import decisions, translation
from taiyaku.db import terms as store
from taiyaku.db.texts import given_units
from taiyaku.directories.tree import Tree
from taiyaku.files.cache import cache_folder
from taiyaku.lexicon.dictionary import editions
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.senses.revision import MinedSense
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.mining import mine
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.lexicon.terms.sentences import SentenceMatcher
from taiyaku.lexicon.text.encoder import encode
from taiyaku.numeric.ragged import positions
from taiyaku.parallel import meanwhile
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.concept_rows import ConceptRows
from taiyaku.pipeline.stages.lexicon_rows import LexiconRows
from taiyaku.pipeline.stages.memory_rows import Memory
from taiyaku.pipeline.stages.outcome import Outcome
from taiyaku.pipeline.stages.sense_rows import revise
from taiyaku.shares import note_share

# A larger side is cut to its best-paired texts.
MAX_TOKENS = 2_500_000
PRUNED_SHARE = 0.5
LEAST_PAIRING = 0.1


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome:
    sides = Side(db, "ja"), Side(db, "en")
    tables, senses, summary, notes = _find_pairs(db, sides, settings)
    revision = revise(db, sides, senses) if senses else translation.Revision([], [], [], [], [])
    summary["words translated again"] = len(revision.words)

    def save(db: sqlite3.Connection) -> None:
        store.replace_lexicon(db, tables)
        translation.replace_revision(db, revision)

    return Outcome(save, summary, notes)


def _find_pairs(
    db: sqlite3.Connection, sides: tuple[Side, Side], settings: Settings
) -> tuple[dict[str, list[tuple]], dict[str, list[MinedSense]], dict[str, object], list[str]]:
    """The lexicon's rows, the pairs as each language's senses, the summary and its notes."""
    dictionary, decided = load_dictionary(settings), decisions.read(db, "term")
    collection, sentence_pairs = read_texts(db, sides, dictionary, settings.prune)
    if collection is None:
        return {"sentence_pairs": sentence_pairs}, {}, {"terms": 0}, ["There is no text to find terms in."]
    encoder = (
        partial(encode, settings.encoder, cache=cache_folder())
        if settings.encoder and "encoder" not in settings.without
        else None
    )
    mined = mine(collection, settings.seed, settings.without, encoder)
    rows = LexiconRows(collection, mined, sides, decided, dictionary)
    concepts = ConceptRows(collection, rows.pairs(), decided, dictionary, settings.seed)
    summary: dict[str, object] = {**rows.counts(), "new against": editions.describe(settings.dictionaries)}
    summary["concepts with synonyms"] = concepts.count
    notes = []
    if mined.estimate is None:
        notes.append("Too few dictionary words occur here to learn from, so there is no estimate of precision.")
    elif mined.estimate.recall:
        summary["estimated precision"] = round(mined.estimate.precision, 3)
        summary["estimated yield"] = round(mined.estimate.recall, 3)
        summary["hidden words"] = mined.estimate.words
    else:
        notes.append("No hidden dictionary word got a confident pair, so there is no estimate of precision.")
    summary["confident sentence pairs"] = len({row[:2] for row in sentence_pairs if row[2] >= CONFIDENT})
    tables = rows.tables() | {"concept_pairs": concepts.rows, "sentence_pairs": sentence_pairs}
    learning = LANGUAGES if settings.senses in ("clustered", "context") else ()
    return tables, {lang: concepts.senses(lang, settings.senses == "clustered") for lang in learning}, summary, notes


def read_texts(
    db: sqlite3.Connection, sides: tuple[Side, Side], dictionary: Dictionary, prune: bool = False
) -> tuple[Collection | None, list[tuple]]:
    """What terms are mined from, or None if either language has no words; and the rows of the translation memory."""
    ja, en = sides
    units = list(given_units(db))
    linked, pairs, priority, given = _text_pairs(db, ja.tree, en.tree, [unit[:2] for unit in units])
    likely = RowPairs(*(column[pairs.weight >= LEAST_PAIRING] for column in pairs))
    memory = Memory(sides, likely, given[pairs.weight >= LEAST_PAIRING])
    with meanwhile(memory.align, dictionary, [decisions.read(db, "sentence")], here=True) as results:
        (ja_texts, ja_sentences), (en_texts, en_sentences) = (
            _best_texts(side, texts, priority, prune) for side, texts in ((ja, pairs.ja), (en, pairs.en))
        )
        collection = _collect(ja_texts, en_texts, dictionary, _among(likely, ja_texts.rows, en_texts.rows), linked)
        ((rows, aligned),) = results
    if collection:
        collection.matcher.settle(_among(aligned, ja_sentences, en_sentences))
    return collection, [(*segments, 1.0, url, url, category) for _, _, *segments, url, category in units] + rows


def _collect(ja: Texts, en: Texts, dictionary: Dictionary, paired: RowPairs, linked: RowPairs) -> Collection | None:
    if not all(any(map(str.isalpha, texts.corpus.surface)) for texts in (ja, en)):
        return None
    japanese, english = JapaneseTerms(ja), EnglishTerms(en)
    if not japanese.mined.any() or not len(english):
        return None
    return Collection(japanese, english, dictionary, SentenceMatcher(japanese, english, paired), linked)


def _text_pairs(
    db: sqlite3.Connection, ja: Tree, en: Tree, units: list[tuple[int, int]]
) -> tuple[RowPairs, RowPairs, np.ndarray, np.ndarray]:
    """The linked categories, the paired texts, how much each pair is worth mining, and whether it is one of `units`."""
    documents = np.array(store.document_pairs(db)).reshape(-1, 4)
    given = np.array([(*unit, 1, 1) for unit in units]).reshape(-1, 4)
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
    return linked, pairs, priority, np.arange(len(priority)) >= len(priority) - len(given)


def _among(links: RowPairs, ja: np.ndarray, en: np.ndarray) -> RowPairs:
    """Those between the given rows, which ascend, by their places there."""
    left, right = positions(ja, links.ja), positions(en, links.en)
    kept = (left >= 0) & (right >= 0)
    return RowPairs(left[kept], right[kept], links.weight[kept])


def _rows(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    order = np.argsort(ids)
    return order[np.searchsorted(ids, wanted, sorter=order)]


def _document_rows(tree: Tree, wanted: np.ndarray) -> np.ndarray:
    return len(tree) + _rows(tree.document_ids, wanted)


def _best_texts(side: Side, rows: np.ndarray, priority: np.ndarray, prune: bool) -> tuple[Texts, np.ndarray]:
    """With the numbers that their sentences have in the whole corpus."""
    corpus = side.corpus
    del side.corpus
    worth = np.zeros(len(corpus))
    np.maximum.at(worth, rows, priority)
    order = np.argsort(-worth, kind="stable")
    limit = min(MAX_TOKENS, len(corpus.tokens) * PRUNED_SHARE) if prune else MAX_TOKENS
    before = np.cumsum(lengths := np.diff(corpus.text_token_starts)[order]) - lengths
    kept = np.sort(order[before <= limit])
    note_share(f"{LANGUAGES[side.lang]} tokens mined", lengths[before <= limit].sum(), len(corpus.tokens))
    return Texts(corpus, kept, side.tree.text_category), corpus.sentences_of(kept)
