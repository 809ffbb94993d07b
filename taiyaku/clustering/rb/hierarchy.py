"""Clusters of clusters: the same energy at an ever lower γ, with each cluster moving as a whole."""

import numpy as np

from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import PottsModel

COARSENING = 4.0
TRIES = 8


def build_levels(model: PottsModel, column: np.ndarray, clusters: int, levels: int, seed: int) -> list[np.ndarray]:
    """For each level above the first, the group of each of the `clusters`, which `column` gives for each node.

    γ falls by steps of four until something merges. Classes may merge here: labels speak of the first level only.
    """
    graph, penalty = model.graph, model.penalty
    size, group, groups = np.ones(len(column)), column.astype(np.uint32), clusters
    of_cluster, found = np.arange(clusters), []
    for _ in range(levels - 1):
        graph = moves.contract(graph, group, groups)
        size = np.maximum(np.bincount(group, size, groups), 1)
        while True:
            penalty /= COARSENING
            partitions = np.tile(np.arange(groups, dtype=np.uint32), (TRIES, 1))
            changes = [
                moves.anneal(graph, size, np.zeros(groups, bool), partition, penalty, np.zeros(3), seed + attempt)
                for attempt, partition in enumerate(partitions)
            ]
            group = partitions[np.argmin(changes)]
            if min(changes) < 0 or penalty * size.sum() ** 2 < moves.TOLERANCE:
                break
        groups, of_cluster = int(group.max()) + 1, group[of_cluster]
        found.append(of_cluster)
    return found
