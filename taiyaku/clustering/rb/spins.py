"""The annealer of Fukumoto and Suzuki's Figure 2: a fixed number of spins, and one random proposal a step."""

import numpy as np
from numba import njit

from taiyaku.clustering.rb.moves import Adjacency


@njit(cache=True, nogil=True)
def anneal_spins(
    graph: Adjacency, pinned: np.ndarray, cluster: np.ndarray, penalty: float, heats: np.ndarray, spins: int, seed: int
) -> float:
    """One sweep for each of `heats`, in place, from spins below `spins`. Returns ΔH.

    A node takes a random other spin q with probability exp(gain(q) / T) / Σ_s exp(gain(s) / T).
    """
    starts, neighbours, weights = graph
    np.random.seed(seed)
    n = len(cluster)
    links, mass = np.zeros((n, spins)), np.zeros(spins)
    for node in range(n):
        mass[cluster[node]] += 1
        for edge in range(starts[node], starts[node + 1]):
            links[neighbours[edge], cluster[node]] += weights[edge]
    change = 0.0
    for heat in heats:
        for node in range(n):
            if pinned[node] or spins < 2:
                continue
            # One random number serves twice: its whole part proposes, and its fraction decides.
            draw = np.random.random() * (spins - 1)
            own, proposed = cluster[node], np.uint32(draw)
            draw -= proposed
            if proposed >= own:
                proposed += np.uint32(1)
            gain = links[node, proposed] - penalty * mass[proposed]
            loss = links[node, own] - penalty * (mass[own] - 1) - gain
            # The node's own spin alone bounds the sum from below, which turns most proposals down at once.
            x = loss / heat
            if x > 0 and draw * (2 + x * (1 + x * (0.5 + x / 6))) >= 1:
                continue
            total = 1 + np.exp(x)
            for spin in range(spins):
                if draw * total >= 1:
                    break
                if spin != own and spin != proposed:
                    total += np.exp((links[node, spin] - penalty * mass[spin] - gain) / heat)
            if draw * total < 1:
                change += loss
                cluster[node] = proposed
                mass[own] -= 1
                mass[proposed] += 1
                for edge in range(starts[node], starts[node + 1]):
                    links[neighbours[edge], own] -= weights[edge]
                    links[neighbours[edge], proposed] += weights[edge]
    return change
