"""The sentences that match, as rows of the translation memory."""

from collections.abc import Iterator
from functools import cache

from scipy import sparse

from taiyaku.lexicon.terms.evidence import Collection
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.numeric.ragged import owners
from taiyaku.numeric.vectors import ranks
from taiyaku.pipeline.collection import Side, load_urls

LEAST_SENTENCE_MATCH = 0.3


class Quoter:
    """One side's sentences with their sources."""

    def __init__(self, side: Side, texts: Texts) -> None:
        sources = [*side.tree.paths, *load_urls(side.db, side.lang)]
        self._sources = [sources[row] for row in texts.rows.tolist()]
        self._text = texts.sentence_text.tolist()
        self.sentence = cache(texts.corpus.sentence)

    def source(self, sentence: int) -> str:
        return self._sources[self._text[sentence]]


def sentence_rows(collection: Collection, matches: sparse.csr_array, sides: tuple[Side, Side]) -> Iterator[tuple]:
    japanese, english = Quoter(sides[0], collection.ja.texts), Quoter(sides[1], collection.en.texts)
    texts = collection.ja.texts
    sentence = owners(matches.indptr)
    kept = (ranks(sentence, matches.data) == 0) & (matches.data >= LEAST_SENTENCE_MATCH)
    category = sides[0].tree.ids[texts.category[texts.sentence_text[sentence]]]
    confidence = collection.matcher.confidence(sentence, matches.indices, matches.data, collection.text_pairs)
    columns = sentence, matches.indices, confidence.astype(float).round(3), category
    for ja, en, weight, place in zip(*(column[kept].tolist() for column in columns), strict=True):
        if (left := japanese.sentence(ja)) and (right := english.sentence(en)):
            yield left, right, weight, japanese.source(ja), english.source(en), place
