"""The mined pairs as rows of the lexicon's tables."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from taiyaku.db.decisions import Decision
from taiyaku.lexicon.terms import findings
from taiyaku.lexicon.terms.evidence import Collection
from taiyaku.lexicon.terms.japanese import KINDS
from taiyaku.lexicon.terms.mining import Mined, english_text
from taiyaku.lexicon.terms.ranking import CONFIDENT
from taiyaku.numeric.vectors import ranks
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.stages.memory_rows import Quoter
from taiyaku.spelling import english_key, japanese_key

LEAST_SIGNAL = 0.05
LEAST_FOR_MORE_EXAMPLES = 0.5


class LexiconRows:
    def __init__(self, collection: Collection, mined: Mined, sides: tuple[Side, Side], decided: list[Decision]) -> None:
        self._collection, self._matches = collection, mined.matches
        self._ja, self._en = Quoter(sides[0], collection.ja.texts), Quoter(sides[1], collection.en.texts)
        self._category_ids = sides[0].tree.ids
        pairs, confidence, is_new = findings.conclude(collection, mined)
        terms = pairs.ja.tolist()
        texts = [english_text(collection, *pair) for pair in zip(terms, pairs.en.tolist(), strict=True)]
        keys = list(map(cache(english_key), texts))
        rejected = {(japanese_key(d.ja), english_key(d.en)) for d in decided if d.verdict == "rejected"}
        # Two inflections of a verb are one pair.
        first: dict[tuple[str, str], int] = {}
        for row, (term, key) in enumerate(zip(terms, keys, strict=True)):
            first.setdefault((collection.ja.keys[term], key), row)
        kept = np.array([row for pair, row in first.items() if pair not in rejected], np.int64)
        self._pairs, self._confidence, self._is_new = pairs.take(kept), confidence[kept].round(4), is_new[kept]
        self._english = [(texts[row], keys[row]) for row in kept.tolist()]
        self._rank = ranks(self._pairs.ja, self._confidence) + 1
        self._terms, self._term_row = np.unique(self._pairs.ja, return_inverse=True)
        self._categories = findings.categories(collection, self._pairs).tocoo()

    def counts(self) -> dict[str, int]:
        confident = (self._confidence >= CONFIDENT) & (self._rank == 1)
        return {
            "terms": len(self._terms),
            "confident pairs": int(confident.sum()),
            "of them new": int((confident & self._is_new).sum()),
        }

    def tables(self) -> dict[str, list[tuple]]:
        """Built in full here, so that the write lock is held only for the inserts."""
        places = self._categories
        columns = places.row + 1, self._category_ids[places.col], places.data.astype(float).round(3)
        return {
            "terms": list(self._term_rows()),
            "term_pairs": list(self._pair_rows()),
            "pair_categories": list(zip(*(column.tolist() for column in columns), strict=True)),
            "examples": list(self._example_rows()),
        }

    def _term_rows(self) -> Iterator[tuple]:
        ja = self._collection.ja
        typicality = findings.typicality(self._collection).round(3).tolist()
        for number, term in enumerate(self._terms.tolist(), 1):
            listed = self._collection.glosses.listed.get(term, [])
            readings = [gloss.reading for gloss in listed if gloss.reading]
            reading = ja.reading(term)
            if readings and reading not in readings and term not in ja.stated_readings:
                reading = readings[0] if listed[0].origin != "name" or not reading else reading
            kind, frequency = KINDS[ja.kind[term]], int(ja.frequency[term])
            yield number, ja.written[term], ja.keys[term], reading, kind, frequency, typicality[term]

    def _pair_rows(self) -> Iterator[tuple]:
        places = self._categories
        main = np.zeros(len(self._rank), np.int64)
        best = ranks(places.row, places.data) == 0
        main[places.row[best]] = self._category_ids[places.col[best]]
        signals = findings.signals(self._pairs)
        labels = [[f'"{kind}":{step / 100}' for step in range(101)] for kind in signals]
        strengths = np.rint(np.column_stack(list(signals.values())) * 100).astype(int).tolist()
        columns = (self._term_row + 1, self._confidence, self._rank, self._is_new, main)
        for row, (term, confidence, rank, is_new, category) in enumerate(
            zip(*(c.tolist() for c in columns), strict=True)
        ):
            shown = [
                label[step] for label, step in zip(labels, strengths[row], strict=True) if step >= LEAST_SIGNAL * 100
            ]
            yield (
                row + 1,
                term,
                *self._english[row],
                confidence,
                rank,
                is_new,
                category or None,
                f"{{{','.join(shown)}}}",
            )

    def _example_rows(self) -> Iterator[tuple]:
        left, right = findings.examples(self._collection, self._pairs, self._matches)
        left[self._confidence < LEAST_FOR_MORE_EXAMPLES, 1:] = -1
        pairs, places = np.nonzero(left >= 0)
        columns = pairs + 1, places + 1, left[pairs, places], right[pairs, places]
        for pair, rank, ja, en in zip(*(column.tolist() for column in columns), strict=True):
            yield pair, rank, self._ja.sentence(ja), self._en.sentence(en), self._ja.source(ja), self._en.source(en)
