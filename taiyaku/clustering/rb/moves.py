"""Moves that lower the Potts energy H = −Σ_{i<j} (A_ij − λ) δ(σ_i, σ_j), where λ = γp is the `penalty`.

A node may stand for a group of `size` words. It gains links(c) − λ · size · mass(c) by being in cluster c, where
mass(c) counts the other words there. Sizes are binary fractions, so that masses stay exact. Pinned nodes never
move. Indices are unsigned, which spares numba a check for negative ones in every inner loop.
"""

import numpy as np
from numba import njit

# Row starts, neighbours and positive weights of a symmetric graph without loops.
Adjacency = tuple[np.ndarray, np.ndarray, np.ndarray]

TOLERANCE = 1e-9
# Nodes of a large graph are visited in runs of neighbours in memory: as good as a full shuffle, and faster.
NODES_PER_RUN_LENGTH, LONGEST_RUN = 512, 32
# exp(−20) is lost in the sum of the other odds.
NEGLIGIBLE = 20.0


@njit(cache=True, nogil=True)
def shuffled(n: int) -> np.ndarray:
    length = min(1 + n // NODES_PER_RUN_LENGTH, LONGEST_RUN)
    runs = np.zeros((n + length - 1) // length, np.uint32)
    for i in range(len(runs)):
        j = int(np.random.random() * (i + 1))
        runs[i] = runs[j]
        runs[j] = i
    order = np.empty(n, np.uint32)
    at = 0
    for i in range(len(runs)):
        first = int(runs[i]) * length
        for node in range(first, min(n, first + length)):
            order[at] = node
            at += 1
    return order


@njit(cache=True, nogil=True)
def renumber(cluster: np.ndarray) -> int:
    """Number the clusters from 0 by their first nodes, in place, and count them."""
    number = np.zeros(len(cluster), np.uint32)
    count = 0
    for node in range(len(cluster)):
        if number[cluster[node]] == 0:
            count += 1
            number[cluster[node]] = count
        cluster[node] = number[cluster[node]] - 1
    return count


@njit(cache=True, nogil=True)
def energy(graph: Adjacency, size: np.ndarray, cluster: np.ndarray, penalty: float) -> float:
    starts, neighbours, weights = graph
    mass = np.zeros(len(cluster))
    total = 0.0
    for node in range(len(cluster)):
        total += penalty * size[node] * mass[cluster[node]]
        mass[cluster[node]] += size[node]
        for edge in range(starts[node], starts[node + 1]):
            total -= 0.5 * weights[edge] * (cluster[neighbours[edge]] == cluster[node])
    return total


@njit(cache=True, nogil=True)
def move_nodes(
    graph: Adjacency, size: np.ndarray, pinned: np.ndarray, cluster: np.ndarray, penalty: float, heat: float
) -> float:
    """Move single nodes, in place, and return ΔH.

    With `heat` this is one heat-bath sweep: a node picks among its own cluster, its neighbours' and an empty one
    with odds exp(gain / heat). Without, it takes the best, and the neighbours that it left get another turn.
    """
    starts, neighbours, weights = graph
    n = len(cluster)
    mass = np.zeros(n)
    for node in range(n):
        mass[cluster[node]] += size[node]
    empty = np.empty(n + 1, np.uint32)
    empties = 0
    for c in range(n):
        empty[empties] = c
        empties += mass[c] == 0
    links, near, odds = np.zeros(n), np.empty(n + 2, np.uint32), np.empty(n + 2)
    queue, queued = shuffled(n), np.ones(n, np.bool_)
    head, waiting, change = 0, n, 0.0
    while waiting:
        node = queue[head]
        head = head + 1 if head + 1 < n else 0
        waiting -= 1
        if pinned[node]:
            continue
        queued[node] = False
        count = 0
        for edge in range(starts[node], starts[node + 1]):
            c = cluster[neighbours[edge]]
            near[count] = c
            count += links[c] == 0
            links[c] += weights[edge]
        own, cost = cluster[node], penalty * size[node]
        mass[own] -= size[node]
        stay = links[own] - cost * mass[own]
        alone = own if mass[own] == 0 else empty[empties - 1]
        best, gain = own, stay + TOLERANCE
        if gain < 0:
            best, gain = alone, 0.0
        for i in range(count):
            if links[near[i]] - cost * mass[near[i]] > gain:
                best, gain = near[i], links[near[i]] - cost * mass[near[i]]
        if heat > 0:
            near[count] = alone
            total = 0.0
            for i in range(count + 1):
                loss = gain - links[near[i]] + cost * mass[near[i]]
                if loss < NEGLIGIBLE * heat:
                    total += np.exp(-loss / heat)
                odds[i] = total
            draw, pick = np.random.random() * total, 0
            while pick < count and odds[pick] <= draw:
                pick += 1
            best = near[pick]
        change += stay - (links[best] - cost * mass[best])
        for i in range(count):
            links[near[i]] = 0
        if best != own:
            if mass[best] == 0:
                empties -= 1
            if mass[own] == 0:
                empty[empties] = own
                empties += 1
            cluster[node] = best
        mass[best] += size[node]
        if best != own and heat == 0:
            for edge in range(starts[node], starts[node + 1]):
                other = neighbours[edge]
                if not queued[other] and cluster[other] != best:
                    queued[other] = True
                    queue[head + waiting - (n if head + waiting >= n else 0)] = other
                    waiting += 1
    return change


@njit(cache=True, nogil=True)
def find_groups(graph: Adjacency, size: np.ndarray, cluster: np.ndarray, penalty: float) -> np.ndarray:
    """Split each cluster into tight groups: a node that is still alone joins the best group of its own cluster."""
    starts, neighbours, weights = graph
    n = len(cluster)
    group, mass = np.empty(n, np.uint32), size.copy()
    for node in range(n):
        group[node] = node
    links, near = np.zeros(n), np.empty(n + 1, np.uint32)
    for node in shuffled(n):
        if mass[node] != size[node]:
            continue
        count = 0
        for edge in range(starts[node], starts[node + 1]):
            if cluster[neighbours[edge]] == cluster[node]:
                g = group[neighbours[edge]]
                near[count] = g
                count += links[g] == 0
                links[g] += weights[edge]
        best, gain = node, 0.0
        for i in range(count):
            offer = links[near[i]] - penalty * size[node] * mass[near[i]]
            if offer > gain:
                best, gain = near[i], offer
            links[near[i]] = 0
        group[node] = best
        mass[node] -= size[node]
        mass[best] += size[node]
    return group


@njit(cache=True, nogil=True)
def contract(graph: Adjacency, group: np.ndarray, groups: int) -> Adjacency:
    """The graph whose nodes are the groups."""
    starts, neighbours, weights = graph
    n = len(group)
    first, following = np.full(groups, n, np.uint32), np.empty(n, np.uint32)
    for node in range(n):
        following[node] = first[group[node]]
        first[group[node]] = node
    room = min(starts[n], groups * groups) + 1
    new_starts, near, new_weights = np.zeros(groups + 1, np.uint32), np.empty(room, np.uint32), np.empty(room)
    links = np.zeros(groups)
    count = 0
    for g in range(groups):
        links[g] = 1  # counts as seen, so the group gets no loop
        member = first[g]
        while member < n:
            for edge in range(starts[member], starts[member + 1]):
                other = group[neighbours[edge]]
                near[count] = other
                count += links[other] == 0
                links[other] += weights[edge]
            member = following[member]
        for i in range(new_starts[g], count):
            new_weights[i] = links[near[i]]
            links[near[i]] = 0
        links[g] = 0
        new_starts[g + 1] = count
    return new_starts, near, new_weights


@njit(cache=True, nogil=True)
def move_groups(graph: Adjacency, size: np.ndarray, pinned: np.ndarray, cluster: np.ndarray, penalty: float) -> float:
    """Move words, then ever larger groups of them, as in Traag's Leiden algorithm. In place; returns ΔH."""
    placed, change = cluster.copy(), 0.0
    node_of = np.empty(len(cluster), np.uint32)
    for word in range(len(cluster)):
        node_of[word] = word
    while True:
        change += move_nodes(graph, size, pinned, placed, penalty, 0.0)
        if renumber(placed) == len(placed):
            break
        group = find_groups(graph, size, placed, penalty)
        groups = renumber(group)
        if groups == len(placed):
            group = placed
            groups = renumber(group)
        graph = contract(graph, group, groups)
        new_size, new_pinned, new_placed = np.zeros(groups), np.zeros(groups, np.bool_), np.empty(groups, np.uint32)
        for node in range(len(group)):
            new_size[group[node]] += size[node]
            new_pinned[group[node]] |= pinned[node]
            new_placed[group[node]] = placed[node]
        size, pinned, placed = new_size, new_pinned, new_placed
        for word in range(len(cluster)):
            node_of[word] = group[node_of[word]]
    for word in range(len(cluster)):
        cluster[word] = placed[node_of[word]]
    return change


@njit(cache=True, nogil=True)
def anneal(
    graph: Adjacency,
    size: np.ndarray,
    pinned: np.ndarray,
    cluster: np.ndarray,
    penalty: float,
    heats: np.ndarray,
    seed: int,
) -> float:
    """One step for each of `heats`: a heat-bath sweep or, at zero, a round of group moves. In place; returns ΔH."""
    np.random.seed(seed)
    change = 0.0
    for heat in heats:
        if heat > 0:
            change += move_nodes(graph, size, pinned, cluster, penalty, heat)
        else:
            change += move_groups(graph, size, pinned, cluster, penalty)
    return change
