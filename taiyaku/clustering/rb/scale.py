"""Choosing γ from the graph and the given labels.

The graph is clustered without its labels at a γ that halves, from fine to coarse. Classes that really stand apart
show as a γ that agrees with the labels, or as a partition that stays the same when γ is halved or doubled.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import PottsModel, build_model, must_links
from taiyaku.parallel import resumable

FINEST_DENSITY = 0.7  # of a cluster, in strong edges
STABLE, AGREEING, CONTRADICTED = 0.9, 0.8, 0.5
FEWEST_MUST_LINKS = 10
LARGEST_CLUSTER = 0.8  # of the words that have edges: one lump is stable, but no finding


def choose_penalty(
    graph: sparse.csr_array, labels: sparse.csr_array | None, seed: int, lowest_gamma: float
) -> float | None:
    """λ = γp, or None if no scale stands out."""
    model = build_model(graph)
    highest = FINEST_DENSITY * model.unit / model.density
    if not graph.nnz or highest < lowest_gamma:
        return None
    # One step more than can be chosen, to tell whether the last is stable.
    gammas = [highest / 2**step for step in range(int(np.log2(highest / lowest_gamma)) + 2)]
    linked = np.diff(graph.indptr) > 0
    partitions = list(resumable(_descend, (model, seed), gammas, threads=True))
    telling = np.array([np.bincount(found).max() <= LARGEST_CLUSTER * linked.sum() for found in partitions])

    # Steps that tell nothing get 0, and so does the last, which has no next one.
    stability = np.zeros(len(gammas))
    for step in np.flatnonzero(telling[:-1]):
        stability[step] = _likeness(partitions[step][linked], partitions[step + 1][linked])
    if labels is not None and labels.nnz:
        linked_pairs = must_links(labels)
        precision, recall = np.array([_agreement(found, labels, linked_pairs) for found in partitions]).T
        agreement = 2 * precision * recall / (precision + recall)
        if linked_pairs >= FEWEST_MUST_LINKS and agreement.max() >= AGREEING:
            # Few labels cannot tell neighbouring steps apart; stability can.
            return model.density * gammas[int(np.argmax(agreement + 0.2 * stability))]
        stability[precision < CONTRADICTED] = 0
    # One stable step happens by chance; a plateau is stable on both sides.
    plateau = np.minimum(stability, np.append(0, stability[:-1]))
    for step in np.flatnonzero(plateau >= STABLE):
        if plateau[step] >= plateau[step + 1]:
            return model.density * gammas[step]
    return None


def _descend(shared: tuple[PottsModel, int], gamma: float) -> np.ndarray:
    model = replace(shared[0], gamma=gamma)
    cluster = model.start()
    moves.anneal(model.graph, model.size, model.pinned, cluster, model.penalty, np.zeros(3), shared[1])
    return cluster


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The share of a word's cluster that is with it in the other partition too: the lower of the two means."""
    _, cell, shared = np.unique(first.astype(np.int64) << 32 | second, return_inverse=True, return_counts=True)
    return min(float(np.mean(shared[cell] / np.bincount(side)[side])) for side in (first, second))


def _agreement(partition: np.ndarray, labels: sparse.csr_array, linked_pairs: int) -> tuple[float, float]:
    """Precision and recall of the must-links among pairs of labelled words, with one right pair added to each."""
    word, label = labels.nonzero()
    cell = np.unique(partition[word].astype(np.int64) << 32 | label, return_inverse=True)[1]
    right = must_links(sparse.csr_array((np.ones(len(word)), (word, cell)))) + 1
    sizes = np.bincount(partition[np.unique(word)])
    return right / (sizes @ (sizes - 1) / 2 + 1), right / (linked_pairs + 1)
