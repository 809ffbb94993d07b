"""Senses from semi-supervised RB clusters of words that share contexts.

Words with one sense are the labelled ones, and their class is their translation. An unknown word borrows the
translations of its cluster mates. A polysemous word favours the glosses that are used like its mates' translations.
"""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.clustering.classes import soft_classes
from taiyaku.lexicon.senses.candidates import GUESSED, Candidate, Candidates
from taiyaku.lexicon.senses.words import WordList
from taiyaku.numeric.vectors import paired_dots

BORROWED = 3
BORROWED_WEIGHT = 0.15
FIT_FLOOR, FIT_POWER = 0.05, 0.7
WORDS_PER_BLOCK = 1000


def cluster_words(
    contexts: sparse.csr_matrix, candidates: Candidates, prior: np.ndarray, seed: int
) -> sparse.csr_matrix:
    """Words by clusters. A word without contexts is in none."""
    new_sense = (np.diff(candidates.word, prepend=-1) != 0) | (np.diff(candidates.number, prepend=-1) != 0)
    one_sense = np.bincount(candidates.word[new_sense], minlength=contexts.shape[0]) == 1
    labelling = one_sense[candidates.word] & ~candidates.of_origin(GUESSED) & (prior > 0.5)
    active = np.flatnonzero(np.diff(contexts.indptr))
    labels = candidates.targets(labelling)[active]
    found = soft_classes(contexts[active], labels[:, np.unique(labels.indices)], seed=seed).tocoo()
    return sparse.csr_matrix(
        (found.data, (active[found.row], found.col)), (contexts.shape[0], found.shape[1]), np.float32
    )


def mates_translations(clusters: sparse.csr_matrix, candidates: Candidates, prior: np.ndarray) -> sparse.csr_matrix:
    """Words by the other language's words: what the other members of a word's clusters translate to."""
    members = np.maximum(np.asarray(clusters.sum(0)), 1)
    mates = clusters.multiply(1 / members).tocsr() @ clusters.T
    mates -= sparse.diags(mates.diagonal())
    return mates @ candidates.targets(prior * ~candidates.of_origin(GUESSED))


def borrow(listed: list[list[Candidate]], borrowed: sparse.csr_matrix, other: WordList) -> None:
    """Add its mates' translations to each word that has only guesses, or nothing."""
    for word in np.flatnonzero(np.diff(borrowed.indptr)).tolist():
        own = listed[word]
        if all(candidate.origin in GUESSED for candidate in own):
            row = slice(*borrowed.indptr[word : word + 2])
            weights, targets = borrowed.data[row], borrowed.indices[row]
            for at in np.lexsort((targets, -weights))[:BORROWED]:
                text, key = other.words[targets[at]][:2]
                if all(candidate.key != key for candidate in own):
                    number = own[-1].number + 1 if own else 1
                    own.append(Candidate(text, key, "cluster", number, BORROWED_WEIGHT * float(weights[at])))


def cluster_fit(borrowed: sparse.csr_matrix, other_contexts: sparse.csr_matrix, candidates: Candidates) -> np.ndarray:
    """For each candidate, the cosine of its contexts with those of the mates' translations; 0 where unknown."""
    fit = np.zeros(len(candidates.items))
    words = np.flatnonzero((np.diff(borrowed.indptr) > 0) & (np.diff(candidates.starts) > 1))
    judged = np.flatnonzero((candidates.target >= 0) & ~candidates.of_origin(("cluster",)))
    for first in range(0, len(words), WORDS_PER_BLOCK):
        block = words[first : first + WORDS_PER_BLOCK]
        rows = judged[np.isin(candidates.word[judged], block)]
        expected = normalize(borrowed[block] @ other_contexts)
        fit[rows] = paired_dots(
            expected, other_contexts, np.searchsorted(block, candidates.word[rows]), candidates.target[rows]
        )
    return fit


def favour(fit: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """The factor by which a candidate fits better than is usual for a gloss so frequent; 1 where the fit is unknown."""
    factor, judged = np.ones(len(fit)), fit > 0
    if len(np.unique(frequency[judged])) > 2:
        log_fit, log_frequency = np.log(fit[judged] + FIT_FLOOR), np.log(frequency[judged])
        usual = np.polynomial.Polynomial.fit(log_frequency, log_fit, 2)
        factor[judged] = np.exp(FIT_POWER * (log_fit - usual(log_frequency)))
    return factor
