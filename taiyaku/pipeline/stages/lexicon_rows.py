"""The mined pairs as rows of the lexicon's tables."""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from taiyaku.conventions import CONFIDENT
from taiyaku.db.decisions import Decision, dismissed, subjects
from taiyaku.lexicon.concepts.pairs import TermPair
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.terms import findings, termhood
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.japanese import KINDS
from taiyaku.lexicon.terms.mining import Mined
from taiyaku.numeric.vectors import ranks
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.stages.memory_rows import quote
from taiyaku.spelling import english_key

LEAST_SIGNAL = 0.05
LEAST_FOR_MORE_EXAMPLES = 0.5


class LexiconRows:
    def __init__(
        self,
        collection: Collection,
        mined: Mined,
        sides: tuple[Side, Side],
        decided: list[Decision],
        dictionary: Dictionary,
    ) -> None:
        self._collection, self._matches = collection, mined.matches
        self._sides, self._category_ids = sides, sides[0].tree.ids
        shown = findings.worth_showing(mined.pairs.ja, mined.confidence)
        terms, phrases = mined.pairs.ja[shown].tolist(), mined.pairs.en[shown].tolist()
        texts = [collection.en.text(en, collection.ja.is_verb(ja)) for ja, en in zip(terms, phrases, strict=True)]
        keys = list(map(cache(english_key), texts))
        rejected = subjects(decided, "rejected") | dictionary.forbidden
        # Two inflections of a verb are one pair.
        first: dict[tuple[str, str], int] = {}
        for row, (term, key) in enumerate(zip(terms, keys, strict=True)):
            first.setdefault((collection.ja.keys[term], key), row)
        unwanted = dismissed(decided)
        kept = np.array([row for pair, row in first.items() if pair not in rejected and pair[0] not in unwanted], int)
        self._pairs, self._confidence = mined.pairs.bare().take(shown[kept]), mined.confidence[shown[kept]].round(4)
        self._signals = {kind: strength[shown[kept]] for kind, strength in mined.strengths.items()}
        self._english = [(texts[row], keys[row]) for row in kept.tolist()]
        self._rank = ranks(self._pairs.ja, self._confidence) + 1
        self._terms, self._term_row = np.unique(self._pairs.ja, return_inverse=True)
        best = self._pairs.take(self._rank == 1)
        self._is_term, self._keyness = termhood.is_term(collection, best), termhood.keyness(collection, best)
        self._terms_in_rows = list(self._term_rows())
        self._finished: tuple[dict[str, int], dict[str, list[tuple]]] | None = None

    @cached_property
    def _is_new(self) -> np.ndarray:
        pairs = zip(self._pairs.ja.tolist(), self._english, strict=True)
        return np.array([not self._collection.glosses.lists(term, key) for term, (_, key) in pairs], bool)

    @cached_property
    def _categories(self) -> sparse.coo_array:
        return findings.categories(self._collection, self._pairs).tocoo()

    def finish(self) -> tuple[dict[str, int], dict[str, list[tuple]]]:
        """The figures for the summary, and the tables. The first call makes them, and lets the collection go."""
        if not self._finished:
            self._finished = self._counts(), self._tables()
            del self._collection, self._matches
        return self._finished

    def _counts(self) -> dict[str, int]:
        confident = (self._confidence >= CONFIDENT) & (self._rank == 1) & self._is_term[self._term_row]
        return {
            "terms": len(self._terms),
            "confident pairs": int(confident.sum()),
            "of them new": int((confident & self._is_new).sum()),
        }

    def pairs(self) -> list[TermPair]:
        found = []
        for row, english, confidence in zip(
            self._term_row.tolist(), self._english, self._confidence.tolist(), strict=True
        ):
            _, ja, key, reading, kind, frequency, _, _, is_term = self._terms_in_rows[row]
            found.append(TermPair(ja, key, *english, confidence, reading, kind, frequency, is_term))
        return found

    def _tables(self) -> dict[str, list[tuple]]:
        """Built in full here, so that the write lock is held only for the inserts."""
        places = self._categories
        columns = places.row + 1, self._category_ids[places.col], places.data.astype(float).round(3)
        return {
            "terms": self._terms_in_rows,
            "term_pairs": list(self._pair_rows()),
            "pair_categories": list(zip(*(column.tolist() for column in columns), strict=True)),
            "examples": list(self._example_rows()),
        }

    def _term_rows(self) -> Iterator[tuple]:
        ja = self._collection.ja
        typicality = findings.typicality(self._collection).round(3).tolist()
        standing = zip(self._keyness.astype(float).round(3).tolist(), self._is_term.tolist(), strict=True)
        for number, term in enumerate(self._terms.tolist(), 1):
            listed = self._collection.glosses.listed.get(term, [])
            readings = [gloss.reading for gloss in listed if gloss.reading]
            reading = ja.reading(term)
            if readings and reading not in readings and term not in ja.stated_readings:
                reading = readings[0] if listed[0].origin != "name" or not reading else reading
            kind, frequency = KINDS[ja.kind[term]], int(ja.frequency[term])
            yield number, ja.written[term], ja.keys[term], reading, kind, frequency, typicality[term], *next(standing)

    def _pair_rows(self) -> Iterator[tuple]:
        places = self._categories
        main = np.zeros(len(self._rank), np.int64)
        best = ranks(places.row, places.data) == 0
        main[places.row[best]] = self._category_ids[places.col[best]]
        columns = (self._term_row + 1, self._confidence, self._rank, self._is_new, main)
        rows = zip(self._english, self._signal_texts(), *(column.tolist() for column in columns), strict=True)
        for number, (english, signals, term, confidence, rank, is_new, category) in enumerate(rows, 1):
            yield number, term, *english, confidence, rank, is_new, category or None, signals

    def _signal_texts(self) -> Iterator[str]:
        """As JSON, in hundredths. Joining ready pieces is several times quicker than `json.dumps`."""
        labels = [[f'"{kind}":{step / 100}' for step in range(101)] for kind in self._signals]
        strengths = np.array(list(self._signals.values())).reshape(len(labels), len(self._rank)).T
        for steps in np.rint(strengths * 100).astype(int).tolist():
            shown = [label[step] for label, step in zip(labels, steps, strict=True) if step >= LEAST_SIGNAL * 100]
            yield f"{{{','.join(shown)}}}"

    def _example_rows(self) -> Iterator[tuple]:
        left, right = findings.examples(self._collection, self._pairs, self._matches)
        left[self._confidence < LEAST_FOR_MORE_EXAMPLES, 1:] = -1
        pairs, places = np.nonzero(left >= 0)
        ja, ja_sources = quote(self._sides[0], self._collection.ja.texts, left[pairs, places])
        en, en_sources = quote(self._sides[1], self._collection.en.texts, right[pairs, places])
        return zip((pairs + 1).tolist(), (places + 1).tolist(), ja, en, ja_sources, en_sources, strict=True)
