"""What is reported of the mined pairs: the candidates worth showing, with their categories and examples."""

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.evidence import Pairs
from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.numeric.ragged import Rows, group_max, offer, owners, row_sums, rows_of
from taiyaku.numeric.vectors import cells, ranks, scale_rows, strongest

CANDIDATES, LEAST_RIVAL = 4, 0.03
CATEGORIES, EXAMPLES = 3, 2
UNUSED_THERE = 0.01  # what a category counts if its English counterparts lack the translation
# Examples: a title shows no use of a term, and a sentence of about so many tokens shows it best.
TITLE_WEIGHT, EXAMPLE_TOKENS = 0.3, 20
SEARCHED_USES = 200


def worth_showing(terms: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    """The rows of each term's best few candidates, in order of term and rank."""
    rank = ranks(terms, confidence)
    kept = np.flatnonzero((rank == 0) | (rank < CANDIDATES) & (confidence >= LEAST_RIVAL))
    return kept[np.lexsort((rank[kept], terms[kept]))]


def typicality(collection: Collection) -> np.ndarray:
    """For each term's most telling category: P(category | term) log(its lift), times log(1 + frequency)."""
    ja, spread = collection.ja, collection.ja_categories
    size = np.bincount(ja.texts.category[ja.texts.sentence_text[ja.found.sentence]], minlength=spread.shape[1])
    gain = spread.data * np.log(spread.data * size.sum() / size[spread.indices]).clip(0)
    return group_max(owners(spread.indptr), gain, len(ja)) * np.log1p(ja.frequency)


def categories(collection: Collection, pairs: Pairs) -> sparse.csr_array:
    """Pairs by Japanese categories: where the term occurs and the linked categories use this translation."""
    own = collection.ja_categories[pairs.ja]
    opposite = collection.en_categories @ collection.category_links.T
    own.data *= UNUSED_THERE + cells(opposite.tocsr(), pairs.en[owners(own.indptr)], own.indices)
    return strongest(scale_rows(own, 1 / row_sums(own)), CATEGORIES)


def examples(collection: Collection, pairs: Pairs, matches: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Japanese and English sentences, each (pairs, EXAMPLES) with -1 for none.

    They are matched sentences that hold both terms, or failing that one sentence with each.
    """
    ja, en = collection.ja.found, collection.en.found
    weighted = sparse.diags_array(np.where(ja.texts.is_title, TITLE_WEIGHT, 1)) @ matches
    weighted.sort_indices()
    terms = ja.term_starts, ja.sentence[ja.by_term]
    best = _best_matches(pairs.ja.astype(np.int32), pairs.en, terms, (en.sentence_starts, en.term), rows_of(weighted))
    left, right = (np.append(side, -1)[best] for side in (owners(weighted.indptr), weighted.indices))
    none = best[:, 0] < 0
    left[none, 0], right[none, 0] = _in_use(ja)[pairs.ja[none]], _in_use(en)[pairs.en[none]]
    return left, right


def _in_use(found: Occurrences) -> np.ndarray:
    """For each term, a sentence of moderate length that holds it."""
    length = np.diff(found.texts.corpus.sentence_starts)[found.sentence]
    fit = 1 / (1 + abs(length - EXAMPLE_TOKENS)) * np.where(found.texts.is_title[found.sentence], TITLE_WEIGHT, 1)
    return found.sentence[found.usual(np.arange(len(fit)), fit)]


@njit(cache=True, nogil=True)
def _best_matches(ja: np.ndarray, en: np.ndarray, terms: tuple, phrases: tuple, matches: Rows) -> np.ndarray:
    (term_starts, sentences), (phrase_starts, phrase), (starts, partners, weights) = terms, phrases, matches
    best, scores = np.full((len(ja), EXAMPLES), -1, np.int32), np.zeros(EXAMPLES, np.float32)
    for pair in range(len(ja)):
        scores[:] = 0
        previous = -1
        for at in range(term_starts[ja[pair]], min(term_starts[ja[pair] + 1], term_starts[ja[pair]] + SEARCHED_USES)):
            if sentences[at] != previous:
                previous = sentences[at]
                for match in range(starts[previous], starts[previous + 1]):
                    for found in range(phrase_starts[partners[match]], phrase_starts[partners[match] + 1]):
                        if phrase[found] == en[pair]:
                            offer(best[pair], scores, match, weights[match])
                            break
    return best
