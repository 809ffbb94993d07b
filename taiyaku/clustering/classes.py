"""Word classes from features or a graph, and a few labels: semi-supervised RB clustering from end to end."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from taiyaku.clustering import graphs, memberships
from taiyaku.clustering.hierarchy import build_levels
from taiyaku.clustering.options import Options
from taiyaku.clustering.potts import Model, build_model
from taiyaku.clustering.restarts import find_minima
from taiyaku.clustering.scale import FINEST_DENSITY, choose_penalty
from taiyaku.clustering.similarity import prepare, unit_rows

QUICK_SEARCH_BUDGET = 2500


@dataclass(frozen=True)
class Clustering:
    memberships: sparse.csr_array  # words by clusters, the labels' classes first; each row sums to 1
    partition: np.ndarray  # each word's one column in the partition of lowest energy
    levels: list[np.ndarray] = field(default_factory=list)  # each cluster's group, for each level above the first
    facts: dict[str, float] = field(default_factory=dict)  # edges, gamma, restarts, energy


def cluster_features(counts: sparse.csr_array, labels: sparse.csr_array | None, options: Options) -> Clustering:
    """`counts` is words by features, and `labels` words by classes."""
    if options.method == "rb":
        return cluster_graph(build_graph(counts, options), labels, options, small=not options.with_preset().keep)
    from taiyaku.clustering.em import em_memberships

    n = counts.shape[0]
    found = em_memberships(sparse.csr_array(counts, dtype=np.float64), _ones(labels, n), options.clusters, options.seed)
    partition = found.argmax(axis=1).ravel()
    return Clustering(memberships.one_hot(partition, found.shape[1]) if options.hard else found, partition)


def build_graph(counts: sparse.csr_array, options: Options) -> sparse.csr_array:
    options = options.with_preset()
    vectors = prepare(counts, options.similarity or "pmi", options.threshold)
    if options.keep:
        return graphs.top_share_graph(vectors, options.keep)
    return graphs.neighbour_graph(vectors, options.neighbours or graphs.NEIGHBOURS)


def cluster_graph(
    graph: sparse.csr_array, labels: sparse.csr_array | None, options: Options, *, small: bool = False
) -> Clustering:
    """`graph` is symmetric and has no loops. Where no scale stands out, γ is 1, or with `small` gives a few words."""
    options, labels = options.with_preset(), _ones(labels, graph.shape[0])
    model = build_model(graph, labels)
    if options.gamma:
        model = replace(model, gamma=options.gamma)
    else:
        fallback = FINEST_DENSITY if small else model.density
        model = _at_penalty(model, choose_penalty(graph, labels, options.seed) or fallback)
    minima = find_minima(model, options.restarts, options.seed, paper=options.preset == "paper")
    partition = memberships.word_partition(model, minima.best)
    if options.hard:
        found = memberships.one_hot(partition, model.classes)
    elif minima.recurring and options.levels == 1:
        found = memberships.merged_memberships(model, minima)
    else:
        found = memberships.soft_memberships(model, minima)
    levels = build_levels(model, memberships.columns(model, minima.best), found.shape[1], options.levels, options.seed)
    facts = {"edges": graph.nnz // 2, "gamma": model.gamma, "restarts": minima.restarts, "energy": minima.energy}
    return Clustering(found, partition, levels, facts)


def soft_classes(
    features: sparse.spmatrix, labels: sparse.spmatrix | None, *, seed: int, restarts: int = 4, neighbours: int = 10
) -> sparse.csr_matrix:
    """Small overlapping classes, quickly, by the cosine of `features`, which are weights and not raw counts.

    The result is words by clusters, the columns of `labels` first. Each row sums to 1; a labelled word is in its
    classes and no others, and a word with no neighbours is alone.
    """
    from taiyaku.clustering.search import nearest

    n, labels = features.shape[0], _ones(labels, features.shape[0])
    if not n:
        return sparse.csr_matrix(labels)
    vectors = unit_rows(sparse.csr_array(features))
    found = nearest(vectors, vectors, neighbours + 1, QUICK_SEARCH_BUDGET)[0]
    others_first = np.argsort(found == np.arange(n)[:, None], axis=1, kind="stable")
    graph = graphs.ranked_graph(np.take_along_axis(found, others_first[:, :neighbours], axis=1))
    model = _at_penalty(build_model(graph, labels), FINEST_DENSITY)
    return sparse.csr_matrix(memberships.soft_memberships(model, find_minima(model, restarts, seed)))


def _at_penalty(model: Model, penalty: float) -> Model:
    return replace(model, gamma=penalty / model.density).with_open_classes()


def _ones(labels: sparse.csr_array | None, n: int) -> sparse.csr_array:
    return sparse.csr_array((n, 0) if labels is None else labels != 0, dtype=np.float64)
