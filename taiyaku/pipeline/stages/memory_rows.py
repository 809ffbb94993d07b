"""The translation memory of a database: its units as rows, and its sentences as they were written."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from taiyaku.conventions import CONFIDENT, LANGUAGES
from taiyaku.db import texts as stored
from taiyaku.db.decisions import Decision
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.in_order import SentenceAligner
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.memory.passages import Passages, Written
from taiyaku.lexicon.memory.units import find_units
from taiyaku.lexicon.memory.untranslated import is_translated
from taiyaku.lexicon.memory.words import read_vocabulary
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.lexicon.text.sentences import text_sentences
from taiyaku.pipeline.collection import Side
from taiyaku.shares import note_share

# In a larger side, sentences are looked for in paired texts only.
MAX_SEARCHED_TOKENS = 2_500_000


class Memory:
    """Reads the texts when it is made, so that they can be aligned without the database."""

    def __init__(self, sides: tuple[Side, Side], pairs: RowPairs, given: np.ndarray) -> None:
        """`pairs` are rows of the two corpora, and `given` marks those that a source brought as units."""
        rows = _searched(sides[0], pairs.ja), _searched(sides[1], pairs.en)
        searched = list(zip(sides, rows, strict=True))
        self._texts = [(side.corpus.part(own), list(_written(side, own))) for side, own in searched]
        self._numbers = [side.corpus.sentences_of(own) for side, own in searched]
        self._sources = [_sources(side, own) for side, own in searched]
        self._categories = sides[0].tree.ids[sides[0].tree.text_category[rows[0]]].tolist()
        self._pairs = RowPairs(np.searchsorted(rows[0], pairs.ja), np.searchsorted(rows[1], pairs.en), pairs.weight)
        self._given, self._paired_share = given, _paired_share(sides, pairs)

    def align(self, dictionary: Dictionary, decided: Iterable[Decision]) -> tuple[list[tuple], RowPairs]:
        """The rows of `sentence_pairs`, but for the given units; and each Japanese sentence of a unit with each
        English one, as they are numbered in the two corpora."""
        ja, en = (Passages(*texts) for texts in self._texts)
        aligner = SentenceAligner(ja, en, read_vocabulary(ja, en, dictionary))
        given = set(self._pairs.ja[self._given].tolist())
        sure = {decision.subject(): float(decision.verdict == "accepted") for decision in decided}
        rows, links = [], []
        for unit in find_units(aligner, self._pairs, self._given, self._paired_share):
            segments = ja.quote(unit.ja, unit.ja_count), en.quote(unit.en, unit.en_count)
            if not is_translated(*segments):
                continue
            weight = sure.get(segments, unit.confidence) / max(unit.ja_count, unit.en_count) ** 0.5
            links += [(unit.ja + a, unit.en + b, weight) for a in range(unit.ja_count) for b in range(unit.en_count)]
            if (text := ja.text[unit.ja]) not in given:
                sources = self._sources[0][text], self._sources[1][en.text[unit.en]]
                rows.append((*segments, round(unit.confidence, 3), *sources, self._categories[text]))
        left, right, weights = np.array(links).reshape(-1, 3).T
        return rows, RowPairs(self._numbers[0][left.astype(int)], self._numbers[1][right.astype(int)], weights)


def quote(side: Side, texts: Texts, sentences: np.ndarray) -> tuple[list[str], list[str]]:
    """These sentences of the texts that are mined, as they were written, and their sources."""
    wanted, text = np.unique(texts.sentence_text[sentences], return_inverse=True)
    written = [text_sentences(each.title, each.body) for each in _written(side, texts.rows[wanted])]
    sources, places = _sources(side, texts.rows[wanted]), sentences - texts.corpus.text_starts[wanted][text]
    quoted = [written[row][place] for row, place in zip(text.tolist(), places.tolist(), strict=True)]
    return quoted, [sources[row] for row in text.tolist()]


def confident_units(rows: Iterable[tuple]) -> int:
    """How many different ones there are among rows of `sentence_pairs`."""
    return len({row[:2] for row in rows if row[2] >= CONFIDENT})


def _paired_share(sides: tuple[Side, Side], pairs: RowPairs) -> float:
    """Of the smaller side's documents, those that are likelier than not to have a counterpart."""
    paired = np.unique(pairs.ja[(pairs.ja >= len(sides[0].tree)) & (pairs.weight > 0.5)])
    return (len(paired) + 1) / (min(len(side.tree.document_ids) for side in sides) + 1)


def _searched(side: Side, paired: np.ndarray) -> np.ndarray:
    rows = np.arange(len(side.corpus)) if len(side.corpus.tokens) <= MAX_SEARCHED_TOKENS else np.unique(paired)
    note_share(f"{LANGUAGES[side.lang]} texts searched for sentences", len(rows), len(side.corpus))
    return rows


def _written(side: Side, rows: np.ndarray) -> Iterator[Written]:
    """`rows` ascend."""
    tree = side.tree
    categories, documents = tree.ids[rows[rows < len(tree)]], tree.document_ids[rows[rows >= len(tree)] - len(tree)]
    found = (
        stored.written(side.db, "categories", categories.tolist()),
        stored.written(side.db, "documents", documents.tolist()),
    )
    return map(Written._make, chain(*found))


def _sources(side: Side, rows: np.ndarray) -> list[str]:
    """`rows` ascend."""
    tree = side.tree
    urls = stored.urls(side.db, tree.document_ids[rows[rows >= len(tree)] - len(tree)].tolist())
    return [tree.paths[row] for row in rows[rows < len(tree)].tolist()] + urls
