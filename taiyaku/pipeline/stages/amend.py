"""Bringing extract's result up to date after a few decisions, with the term pairs that it has already mined."""

import sqlite3
from dataclasses import dataclass, replace

import numpy as np

from taiyaku.conventions import LANGUAGES, LIKELY
from taiyaku.db import decisions, runs, translation
from taiyaku.db import terms as store
from taiyaku.db.arrays import has_record, load_record, save_record
from taiyaku.db.decisions import Decision
from taiyaku.lexicon.concepts.pairs import TermPair
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.numeric.vectors import ranks
from taiyaku.parallel import meanwhile
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages import plan
from taiyaku.pipeline.stages.concept_rows import BothTerms, ConceptRows
from taiyaku.pipeline.stages.memory_rows import Memory, confident_units
from taiyaku.pipeline.stages.mined_texts import PairedTexts, best_texts, paired_texts
from taiyaku.pipeline.stages.outcome import Outcome
from taiyaku.pipeline.stages.sense_rows import revise

MOST_PAIRED_ANEW = 0.03  # of the Japanese texts, for the mined pairs to be kept
_RECORD = "mining"


@dataclass
class Mining:
    """What the stored term pairs were mined from."""

    basis: str  # the translation and the settings
    partners: np.ndarray  # of each Japanese text, the row of its likely English one, or -1
    sentences_decided: int
    terms_decided: list[list[str]]
    terms_amended: list[list[str]]  # the decisions that were applied later

    @staticmethod
    def now(db: sqlite3.Connection, settings: Settings, paired: PairedTexts, ja: Side) -> "Mining":
        translated = runs.read(db).get("translate")
        own = plan.stored_form(settings, plan.SETTINGS_OF["extract"])
        basis = plan.digest(translated and (translated.fingerprint, translated.finished_at), own)
        pairs, partners = paired.pairs, np.full(len(ja.tree.text_category), -1, np.int32)
        best = (ranks(pairs.ja, pairs.weight) == 0) & (pairs.weight >= LIKELY)
        partners[pairs.ja[best]] = pairs.en[best]
        terms = [[each.ja, each.en, each.verdict] for each in decisions.read(db, "term")]
        return Mining(basis, partners, len(decisions.read(db, "sentence")), terms, [])

    def save(self, db: sqlite3.Connection) -> None:
        save_record(db, _RECORD, self)

    def still_serves(self, now: "Mining", sentence_pairs: int) -> bool:
        """A decision that was withdrawn may have left out a pair that only mining brings back."""
        return (
            self.basis == now.basis
            and _as_decisions(self.terms_decided + self.terms_amended) <= _as_decisions(now.terms_decided)
            and np.mean(self.partners != now.partners) <= MOST_PAIRED_ANEW
            and abs(now.sentences_decided - self.sentences_decided) <= plan.FEW * sentence_pairs
        )


def _as_decisions(rows: list[list[str]]) -> set[Decision]:
    return {Decision("term", *row) for row in rows}


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome | None:
    """None if the terms have to be mined again."""
    done = runs.read(db)
    if not (plan.may_amend(db, settings) and has_record(db, _RECORD) and done["extract"].summary.get("terms")):
        return None
    sides = Side(db, "ja"), Side(db, "en")
    paired = paired_texts(db, sides[0].tree, sides[1].tree)
    mining, now = load_record(db, _RECORD, Mining), Mining.now(db, settings, paired, sides[0])
    if not mining.still_serves(now, store.sentence_pair_count(db)):
        return None

    dictionary, summary = load_dictionary(settings), dict(done["extract"].summary)
    earlier = _as_decisions(mining.terms_decided)
    amended = [row for row in now.terms_decided if Decision("term", *row) not in earlier]
    tables: dict[str, list[tuple]] = {}
    revision = None
    memories = [Memory(sides, *paired.likely())] if done["extract"].basis != done["align"].fingerprint else []
    with meanwhile(_sentence_rows, dictionary, memories, here=True) as aligned:
        if amended != mining.terms_amended:
            concepts, revision = _apply(db, sides, paired, _as_decisions(amended), dictionary, settings)
            tables |= concepts.tables
            summary["concepts with synonyms"] = concepts.count
        for rows in aligned:
            tables["sentence_pairs"] = paired.unit_rows + rows
            summary["confident sentence pairs"] = confident_units(tables["sentence_pairs"])

    def save(db: sqlite3.Connection) -> None:
        store.replace_tables(db, tables)
        if revision:
            translation.replace_revision(db, revision)
        replace(mining, terms_amended=amended).save(db)

    note = "Few things were decided, so the mined terms were kept. To start afresh, run translate, align and extract."
    return Outcome(save, summary, [note])


def _sentence_rows(dictionary: Dictionary, memory: Memory) -> list[tuple]:
    return memory.align(dictionary, ())[0]


def _apply(
    db: sqlite3.Connection,
    sides: tuple[Side, Side],
    paired: PairedTexts,
    new: set[Decision],
    dictionary: Dictionary,
    settings: Settings,
) -> tuple[ConceptRows, translation.Revision]:
    """All the concepts again, and the senses of the words that the `new` decisions touch."""
    pairs = list(map(TermPair._make, store.mined_pairs(db)))
    ja, en = (best_texts(side, paired, settings.prune)[0] for side in sides)
    terms = BothTerms(JapaneseTerms(ja), EnglishTerms(en))
    concepts = ConceptRows(terms, pairs, decisions.read(db, "term"), dictionary, settings.seed)
    japanese, english = map(set, zip(*(decision.subject() for decision in new), strict=True))
    # An accepted pair displaces its term's other candidates, which their English words then lose.
    touched = {"ja": japanese, "en": english | {pair.en_key for pair in pairs if pair.ja_key in japanese}}
    senses = {lang: concepts.senses(lang, settings.senses == "clustered", touched[lang]) for lang in LANGUAGES}
    return concepts, revise(db, sides, senses, touched)
