"""A term and a phrase that stand alone in corresponding places: as titles, headings, labels or category names."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.collection import Collection, View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.numeric.ragged import only_rows, row_sums, table
from taiyaku.numeric.vectors import cells, strongest

PROPOSED = 3
MOST_TITLES = 12  # a category with more texts holds documents, whose titles are not its own other names
UNSEEN_MATCH = 0.3


class Headings(EvidenceKind):
    rising = ("heading_",)
    relative = ("heading_count", "heading_name")
    weight = 3.0

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        ja, en, links = collection.ja.found, collection.en.found, collection.category_links
        self._ja, self._en = _alone(ja), _alone(en)
        (ja_names, ja_titles), (en_names, en_titles) = _category_titles(ja, self._ja), _category_titles(en, self._en)
        self._names = (ja_names @ links @ en_names.T).tocsr().sorted_indices()
        self._other_names = (ja_titles @ links @ en_names.T).tocsr().sorted_indices()
        self._synonyms = (ja_titles @ links @ en_titles.T).tocsr().sorted_indices()

    def prepare(self, view: View) -> None:
        opposite = self._ja @ view.matches
        self._matched = (opposite @ self._en.T).tocsr().sorted_indices()
        self._leaving = row_sums(opposite)

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return strongest(self._matched[terms], PROPOSED) + strongest(self._other_names[terms], PROPOSED)

    def measure(self, pairs: Shortlists) -> Features:
        count = cells(self._matched, pairs.ja, pairs.en)
        return {
            "heading_count": count,
            "heading_share": count / (self._leaving[pairs.ja] + UNSEEN_MATCH),
            "heading_name": cells(self._names, pairs.ja, pairs.en),
            "heading_other_name": cells(self._other_names, pairs.ja, pairs.en),
            "heading_synonym": cells(self._synonyms, pairs.ja, pairs.en),
            "headings_matched": self._leaving[pairs.ja],
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return np.maximum(pairs.column("heading_share"), pairs.column("heading_name"))


def _alone(found: Occurrences) -> sparse.csr_array:
    """Terms by the sentences that hold nothing else."""
    whole = found.fills_sentence
    return table(found.term[whole], found.sentence[whole], 1, (len(found.frequency), len(found.texts.is_title)))


def _category_titles(found: Occurrences, alone: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Terms by categories: where the term is the name, and where it is any title of a small category."""
    texts = found.texts
    titles = table(texts.corpus.text_starts[:-1], texts.category, 1, (alone.shape[1], texts.categories))
    is_name = texts.rows < texts.categories
    is_small = np.bincount(texts.category)[texts.category] <= MOST_TITLES
    names, others = (alone @ only_rows(titles, kept[texts.sentence_text]) for kept in (is_name, is_name | is_small))
    return names.minimum(1), others.minimum(1)
