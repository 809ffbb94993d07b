"""From minima to weighted memberships: matrices of words by clusters, the labels' classes first."""

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb.moves import TOLERANCE
from taiyaku.clustering.rb.potts import PottsModel
from taiyaku.clustering.rb.restarts import Minima
from taiyaku.clustering.similarity import divide_rows
from taiyaku.numeric.vectors import cells

# A further cluster holds a word if it pulls this strongly, compared with the word's own.
LEAST_PULL = 0.5
# A word's edges are shared out among its senses, so each sense is held to half the density.
SENSE_PENALTY = 0.5
LEAST_TOGETHER = 1 / 3
LEAST_OVERLAP = 0.5


def columns(model: PottsModel, partition: np.ndarray) -> np.ndarray:
    """Each node's column: its class, or a new one after the classes, the largest cluster first."""
    sizes = np.bincount(partition)
    column = np.full(len(sizes), -1)
    column[partition[: len(model.pinned_class)]] = model.pinned_class
    new = np.flatnonzero(column < 0)
    column[new[np.argsort(-sizes[new], kind="stable")]] = model.classes + np.arange(len(new))
    return column[partition]


def word_partition(model: PottsModel, partition: np.ndarray) -> np.ndarray:
    """One column a word. A word with several labels is shown in the class where it has most edges."""
    column = columns(model, partition)
    members = one_hot(column, model.classes)
    links = (model.matrix @ members).multiply(members).sum(axis=1)
    order = np.argsort(-links, kind="stable")
    return column[order[np.unique(model.word[order], return_index=True)[1]]]


def soft_memberships(model: PottsModel, minima: Minima) -> sparse.csr_array:
    """The clusters of lowest energy, and in each also the words that it pulls strongly or often wins.

    The pull is links − λ/2 · mass, over the pull of the word's own cluster. "Often" is the share of restarts in
    which the word fell together with its neighbours in that cluster.
    """
    column = columns(model, minima.best)
    members = one_hot(column, model.classes)
    graph = model.matrix
    links = (graph @ members).tocoo()
    node, cluster = links.row, links.col
    own = cluster == column[node]
    cost = SENSE_PENALTY * model.penalty * model.size
    costs = np.bincount(column, cost, members.shape[1])[cluster] - own * cost[node]
    pull = links.data - costs
    if pins := len(model.pinned_class):
        # A class can be full of other unlabelled words. Its labelled ones still speak for it.
        labelled_links = cells(graph[:, :pins] @ members[:pins], node, cluster)
        pull = np.maximum(pull, labelled_links - np.bincount(column[:pins], cost[:pins], members.shape[1])[cluster])
    own_pull = np.bincount(node[own], pull[own], len(column))[node]
    # A word that stands alone has to match one that is on the brink of joining, with links = λ · mass.
    pull /= np.where(own_pull > 0, own_pull, np.maximum(links.data - pull, TOLERANCE))
    graph.data = graph.data * minima.together
    together = cells(graph @ members, node, cluster) / links.data
    together[pull <= 0] = 0  # it was the neighbour that moved, not this word
    further = ~own & ~model.pinned[node] & ((pull >= LEAST_PULL) | (together >= LEAST_TOGETHER))
    weights = np.minimum(np.maximum(pull, together), 1)
    others = sparse.csr_array((weights[further], (node[further], cluster[further])), links.shape)
    # Being alone is no sense of a word that some cluster wants.
    members.data[(np.bincount(column)[column] == 1) & (np.diff(others.indptr) > 0)] = 0
    return _by_word(model, members + others)


def merged_memberships(model: PottsModel, minima: Minima) -> sparse.csr_array:
    """The paper's rule: a word is in each cluster that holds it in a recurring minimum, weighted by how often.

    A class is itself in every minimum. Another cluster is an earlier new one if their Jaccard overlap is half or more.
    """
    founders = one_hot(columns(model, minima.recurring[0][0]), model.classes)
    found, counts = [], []
    for partition, count in minima.recurring:
        column = columns(model, partition)
        members = one_hot(column, model.classes)
        shared = (members.T @ founders).tocoo()
        union = members.sum(axis=0)[shared.row] + founders.sum(axis=0)[shared.col] - shared.data
        same = (shared.data >= LEAST_OVERLAP * union) & (np.minimum(shared.row, shared.col) >= model.classes)
        match = np.full(members.shape[1], -1)
        match[: model.classes] = np.arange(model.classes)
        for at in np.flatnonzero(same)[np.argsort((shared.data / union)[same], kind="stable")]:
            match[shared.row[at]] = shared.col[at]
        new = np.flatnonzero(match < 0)
        match[new] = founders.shape[1] + np.arange(len(new))
        founders = sparse.hstack([founders, members[:, new]], format="csr")
        found.append(match[column])
        counts.append(np.full(len(column), float(count)))
    nodes = np.tile(np.arange(len(model.word)), len(found))
    return _by_word(model, sparse.csr_array((np.concatenate(counts), (nodes, np.concatenate(found))), founders.shape))


def one_hot(column: np.ndarray, least_width: int) -> sparse.csr_array:
    n = len(column)
    return sparse.csr_array((np.ones(n), column, np.arange(n + 1)), (n, max(column.max() + 1, least_width)))


def _by_word(model: PottsModel, by_node: sparse.csr_array) -> sparse.csr_array:
    weights = sparse.csr_array(one_hot(model.word, model.words).T @ by_node)
    return divide_rows(weights, weights.sum(axis=1))
