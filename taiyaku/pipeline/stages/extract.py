"""The extract stage: ranked translation pairs from paired texts, their concepts, and the senses that they change."""

import sqlite3
from functools import partial

import numpy as np

from taiyaku.conventions import LANGUAGES
from taiyaku.db import decisions, translation
from taiyaku.db import terms as store
from taiyaku.files.cache import cache_folder
from taiyaku.lexicon.dictionary import editions
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.terms.calibration import Estimate
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.evidence import Encode
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.mining import mine
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.lexicon.terms.sentences import SentenceMatcher
from taiyaku.lexicon.text.encoder import encode
from taiyaku.numeric.ragged import positions
from taiyaku.parallel import meanwhile
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import SENSES_IN_CONTEXT, Settings
from taiyaku.pipeline.stages.amend import Mining
from taiyaku.pipeline.stages.concept_rows import BothTerms, ConceptRows
from taiyaku.pipeline.stages.lexicon_rows import LexiconRows
from taiyaku.pipeline.stages.memory_rows import Memory, confident_units
from taiyaku.pipeline.stages.mined_texts import PairedTexts, best_texts, paired_texts
from taiyaku.pipeline.stages.outcome import Outcome
from taiyaku.pipeline.stages.sense_rows import revise

# Past so many Japanese tokens, the collection is let go before the senses are revised, since both would not fit.
MOST_TOKENS_TO_OVERLAP = 3_000_000


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome:
    sides = Side(db, "ja"), Side(db, "en")
    paired = paired_texts(db, sides[0].tree, sides[1].tree)
    mining = Mining.now(db, settings, paired, sides[0])
    dictionary, decided = load_dictionary(settings), decisions.read(db, "term")
    collection, sentence_pairs = read_texts(db, sides, dictionary, settings.prune, paired)
    tables = {name: list[tuple]() for name in store.TABLES} | {"sentence_pairs": sentence_pairs}
    revision = translation.Revision([], [], [], [], [])
    summary: dict[str, object] = {"terms": 0}
    notes = ["There is no text to find terms in."]
    if collection:
        mined = mine(collection, settings.seed, settings.without, _encoder(settings))
        rows, (estimated, notes) = LexiconRows(collection, mined, sides, decided, dictionary), _describe(mined.estimate)
        del mined
        concepts = ConceptRows(
            BothTerms(collection.ja, collection.en), rows.pairs(), decided, dictionary, settings.seed
        )
        if is_large := len(collection.ja.token_term) > MOST_TOKENS_TO_OVERLAP:
            rows.finish()
        del collection
        learning = LANGUAGES if settings.senses in SENSES_IN_CONTEXT else ()
        senses = {lang: concepts.senses(lang, settings.senses == "clustered") for lang in learning}
        revision = revise(db, sides, senses, other_work=None if is_large else rows.finish)
        counts, lexicon = rows.finish()
        tables |= lexicon | concepts.tables
        summary = {**counts, "new against": editions.describe(settings.dictionaries)}
        summary |= {"concepts with synonyms": concepts.count, **estimated}
        summary["confident sentence pairs"] = confident_units(sentence_pairs)
    summary["words translated again"] = len(revision.words)

    def save(db: sqlite3.Connection) -> None:
        store.replace_tables(db, tables)
        translation.replace_revision(db, revision)
        mining.save(db)

    return Outcome(save, summary, notes)


def _encoder(settings: Settings) -> Encode | None:
    if not settings.encoder or "encoder" in settings.without:
        return None
    return partial(encode, settings.encoder, cache=cache_folder())


def _describe(estimate: Estimate | None) -> tuple[dict[str, object], list[str]]:
    """As figures of the summary, or else as a note."""
    if estimate is None:
        return {}, ["Too few dictionary words occur here to learn from, so there is no estimate of precision."]
    if not estimate.recall:
        return {}, ["No hidden dictionary word got a confident pair, so there is no estimate of precision."]
    precision, recall = round(estimate.precision, 3), round(estimate.recall, 3)
    return {"estimated precision": precision, "estimated yield": recall, "hidden words": estimate.words}, []


def read_texts(
    db: sqlite3.Connection,
    sides: tuple[Side, Side],
    dictionary: Dictionary,
    prune: bool = False,
    paired: PairedTexts | None = None,
) -> tuple[Collection | None, list[tuple]]:
    """What terms are mined from, or None if either language has no words; and the rows of the translation memory."""
    paired = paired or paired_texts(db, sides[0].tree, sides[1].tree)
    likely, is_given = paired.likely()
    with meanwhile(
        Memory(sides, likely, is_given).align, dictionary, [decisions.read(db, "sentence")], here=True
    ) as results:
        (ja_texts, ja_sentences), (en_texts, en_sentences) = (best_texts(side, paired, prune) for side in sides)
        collection = _collect(
            ja_texts, en_texts, dictionary, _among(likely, ja_texts.rows, en_texts.rows), paired.linked
        )
        ((rows, aligned),) = results
    if collection:
        collection.matcher.settle(_among(aligned, ja_sentences, en_sentences))
    return collection, paired.unit_rows + rows


def _collect(ja: Texts, en: Texts, dictionary: Dictionary, paired: RowPairs, linked: RowPairs) -> Collection | None:
    if not all(any(map(str.isalpha, texts.corpus.surface)) for texts in (ja, en)):
        return None
    japanese, english = JapaneseTerms(ja), EnglishTerms(en)
    if not japanese.mined.any() or not len(english):
        return None
    return Collection(japanese, english, dictionary, SentenceMatcher(japanese, english, paired), linked)


def _among(links: RowPairs, ja: np.ndarray, en: np.ndarray) -> RowPairs:
    """Those between the given rows, which ascend, by their places there."""
    left, right = positions(ja, links.ja), positions(en, links.en)
    kept = (left >= 0) & (right >= 0)
    return RowPairs(left[kept], right[kept], links.weight[kept])
