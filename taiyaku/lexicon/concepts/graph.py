"""Both languages in one graph of translation pairs, and its semi-supervised RB clusters.

Pairs that share a term are joined by their likeness. The labels are edges, as in Fukumoto and Suzuki: a glossary's
entry is a must-link, and a cannot-link parts two senses of a word in the dictionary, and the two terms of a rejection.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations, product

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb.signed import cluster_signed
from taiyaku.lexicon.concepts import likeness
from taiyaku.lexicon.concepts.pairs import TermPair, look_up_pair
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.text.word_vectors import word_vectors
from taiyaku.numeric.vectors import dense_dots, max_product, paired_dots, ranks

# The unit vectors of the contexts of one language's keys.
Contexts = Callable[[str, Sequence[str]], sparse.csr_array]

# λ: a pair joins a concept if its mean likeness to the members is higher.
PENALTY = 0.7
CANNOT_LINK = -1000.0
MOST_SHARING = 40  # pairs of one term that are compared with each other, the likeliest first
DIMENSIONS = 128
PREFERRED_USES = 1e12  # what a glossary's word counts against the texts


def build_graph(
    pairs: list[TermPair], dictionary: Dictionary, rejected: Rejected, contexts: Contexts
) -> sparse.csr_array:
    """Symmetric, with a row for each pair. An edge is a probability, or negative for a cannot-link."""
    node = cache(lambda number: likeness.ListedPair(pairs[number], look_up_pair(pairs[number], dictionary)))
    by_ja, by_en = defaultdict(list), defaultdict(list)
    for number in sorted(range(len(pairs)), key=lambda number: -pairs[number].confidence):
        by_ja[pairs[number].ja_key].append(number)
        by_en[pairs[number].en_key].append(number)

    confidence = np.array([pair.confidence for pair in pairs])

    def as_edges(ends: np.ndarray, likelihoods: Sequence[float | None]) -> sparse.csr_array:
        sureness = np.sqrt(confidence[ends].min(axis=1))
        weights = np.nan_to_num(np.array(likelihoods, np.float64) * sureness, nan=CANNOT_LINK)
        upper = sparse.csr_array((weights, tuple(ends.T)), (len(pairs),) * 2)
        return upper + upper.T

    ends = _sharing(by_en.values())
    evidence = zip(ends.tolist(), _cosines(contexts, "ja", [pair.ja_key for pair in pairs], ends), strict=True)
    japanese = as_edges(ends, [likeness.of_japanese(node(i), node(j), cosine) for (i, j), cosine in evidence])

    ends = _sharing(by_ja.values())
    cosines = zip(_meanings(pairs, ends), _cosines(contexts, "en", [pair.en_key for pair in pairs], ends), strict=True)
    english = as_edges(ends, [likeness.of_english(node(i), node(j), *next(cosines)) for i, j in ends.tolist()])

    # Two pairs with no term in common are as alike as both steps through a third, which has one term of each.
    across = max_product(japanese.maximum(0), english.maximum(0))
    parted = [two for ja, en in rejected for two in product(by_ja.get(ja, ()), by_en.get(en, ()))]
    ends = np.array(parted, np.int64).reshape(-1, 2)
    return japanese + english + across.maximum(across.T) + as_edges(ends, [None] * len(ends))


def find_concepts(graph: sparse.csr_array, seed: int) -> np.ndarray:
    """Each pair's concept."""
    return cluster_signed(graph, PENALTY, seed)


def preference(pairs: list[TermPair], concept: np.ndarray, dictionary: Dictionary) -> np.ndarray:
    """Each pair's place in its concept, from 0: a glossary's pairs in its order, then the others by their use."""
    ruled = np.array([look_up_pair(pair, dictionary).preference for pair in pairs])
    uses = np.array([pair.uses for pair in pairs])
    return ranks(concept, ruled * PREFERRED_USES + uses)


def _sharing(groups: Iterable[list[int]]) -> np.ndarray:
    """Every two members of each group."""
    ends = (ends for group in groups for ends in combinations(group[:MOST_SHARING], 2))
    return np.fromiter(ends, np.dtype((np.int64, 2)))


def _cosines(contexts: Contexts, lang: str, keys: list[str], ends: np.ndarray) -> list[float]:
    used, rows = np.unique(np.array(keys, object)[ends.ravel()], return_inverse=True)
    vectors = contexts(lang, used.tolist())
    return paired_dots(vectors, vectors, rows[::2], rows[1::2]).tolist()


def _meanings(pairs: list[TermPair], ends: np.ndarray) -> list[float]:
    used, rows = np.unique(ends.ravel(), return_inverse=True)
    vectors = word_vectors([pairs[number].en for number in used.tolist()], DIMENSIONS)
    return dense_dots(vectors, vectors, rows[::2].copy(), rows[1::2].copy()).tolist()
