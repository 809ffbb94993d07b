"""Word classes from features or a graph, and a few labels: semi-supervised RB clustering from end to end."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from taiyaku.clustering import graphs
from taiyaku.clustering.options import Options
from taiyaku.clustering.rb import memberships
from taiyaku.clustering.rb.hierarchy import build_levels
from taiyaku.clustering.rb.potts import PottsModel, build_model
from taiyaku.clustering.rb.restarts import find_minima
from taiyaku.clustering.rb.scale import choose_penalty
from taiyaku.clustering.similarity import FeatureVectors, prepare

# On a graph of neighbours, where no scale stands out, this λ gives clusters of a few words.
SMALL_CLUSTER_PENALTY = 0.4
LOWEST_GAMMA = 1 / 32


@dataclass(frozen=True)
class Clustering:
    memberships: sparse.csr_array  # words by clusters, the labels' classes first; rows sum to 1, columns may be empty
    partition: np.ndarray  # each word's one column in the partition of lowest energy
    levels: list[np.ndarray] = field(default_factory=list)  # each cluster's group, for each level above the first
    facts: dict[str, float] = field(default_factory=dict)  # edges, gamma, restarts, energy
    graph: sparse.csr_array | None = None  # the one that was clustered; EM has none


def cluster_features(counts: sparse.csr_array, labels: sparse.csr_array | None, options: Options) -> Clustering:
    """`counts` is words by features, and `labels` words by classes."""
    if options.method == "rb":
        vectors = vectorise(counts, options)
        return cluster_graph(build_graph(vectors, options), labels, options, vectors)
    from taiyaku.clustering.em import em_memberships

    n = counts.shape[0]
    found = em_memberships(sparse.csr_array(counts, dtype=np.float64), _ones(labels, n), options.clusters, options.seed)
    partition = found.argmax(axis=1).ravel()
    return Clustering(memberships.one_hot(partition, found.shape[1]) if options.hard else found, partition)


def vectorise(counts: sparse.csr_array, options: Options) -> FeatureVectors:
    return prepare(counts, options.with_preset().similarity or "pmi", options.threshold)


def build_graph(vectors: FeatureVectors, options: Options) -> sparse.csr_array:
    if keep := options.with_preset().keep:
        return graphs.top_share_graph(vectors, keep)
    return graphs.neighbour_graph(vectors, options.neighbours or graphs.NEIGHBOURS)


def cluster_graph(
    graph: sparse.csr_array, labels: sparse.csr_array | None, options: Options, vectors: FeatureVectors | None = None
) -> Clustering:
    """`graph` is symmetric and has no loops; `vectors` are those that it was built from, if any."""
    options, labels = options.with_preset(), _ones(labels, graph.shape[0])
    labelled = np.diff(labels.indptr) > 0
    # A few neighbours a word say little of a class's size or extent, so such a graph needs more care.
    local = None if options.keep else vectors
    model, clear_penalty = build_model(graph, labels), None
    if options.gamma:
        model = replace(model, gamma=options.gamma)
    else:
        clear_penalty = choose_penalty(graph, labels, options.seed, LOWEST_GAMMA if local else 1)
        model = _at_penalty(model, clear_penalty or (SMALL_CLUSTER_PENALTY if local else model.density))
    minima = find_minima(model, options.restarts, options.seed, paper=options.preset == "paper")
    partition = memberships.word_partition(model, minima.best)
    if options.hard:
        found = memberships.one_hot(partition, model.classes)
    elif minima.recurring and options.levels == 1:
        found = memberships.merged_memberships(model, minima)
    else:
        found = memberships.soft_memberships(model, minima)
        if local and clear_penalty:
            from taiyaku.clustering.rb.mixtures import add_mixtures

            found = add_mixtures(found, partition, local, labelled)
    if local:
        twin = _first_twins(local, labelled)
        found, partition = found[twin], partition[twin]
    levels = build_levels(model, memberships.columns(model, minima.best), found.shape[1], options.levels, options.seed)
    facts = {"edges": graph.nnz // 2, "gamma": model.gamma, "restarts": minima.restarts, "energy": minima.energy}
    return Clustering(found, partition, levels, facts, graph)


def _at_penalty(model: PottsModel, penalty: float) -> PottsModel:
    return replace(model, gamma=penalty / model.density).with_open_classes()


def _first_twins(vectors: FeatureVectors, labelled: np.ndarray) -> np.ndarray:
    """For each unlabelled word the first with the same vector: there may be more of them than it has neighbours."""
    marks = vectors.values @ np.random.default_rng(0).uniform(1, 2, vectors.values.shape[1])
    free, twin = np.flatnonzero(~labelled & (marks > 0)), np.arange(len(marks))
    _, first, kind = np.unique(marks[free], return_index=True, return_inverse=True)
    twin[free] = free[first[kind]]
    return twin


def _ones(labels: sparse.csr_array | None, n: int) -> sparse.csr_array:
    return sparse.csr_array((n, 0) if labels is None else labels != 0, dtype=np.float64)
