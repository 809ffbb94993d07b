"""The two ways from a seed verb to a candidate cluster of verbs and nouns."""

from typing import NamedTuple

import numpy as np
from numba import njit

from taiyaku.clustering.cocluster.gain import Links


class Adjacency(NamedTuple):
    starts: np.ndarray
    members: np.ndarray
    weights: np.ndarray


@njit(cache=True, nogil=True)
def most_similar(graph: Adjacency, given: np.ndarray, threshold: float, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Add the neighbour of the seed, given[0], with the highest mean similarity to the members, while that is enough.

    Returns the members, and that mean for each.
    """
    candidates = graph.members[graph.starts[given[0]] : graph.starts[given[0] + 1]]  # sorted
    sums = np.zeros(len(candidates))
    members = np.zeros(max(size, len(given)), np.int64)
    means, count = np.zeros(len(members)), 0
    while count < len(members):
        if count < len(given):
            verb = given[count]
        elif len(candidates) and sums.max() >= threshold * count and sums.max() > 0:
            verb, means[count] = candidates[sums.argmax()], sums.max() / count
        else:
            break
        members[count] = verb
        count += 1
        for edge in range(graph.starts[verb], graph.starts[verb + 1]):
            place = np.searchsorted(candidates, graph.members[edge])
            if place < len(candidates) and candidates[place] == graph.members[edge]:
                sums[place] += graph.weights[edge]
        place = np.searchsorted(candidates, verb)
        if place < len(candidates) and candidates[place] == verb:
            sums[place] = -np.inf
    return members[:count], means[:count]


@njit(cache=True, nogil=True)
def two_steps_away(links: Links, verbs_of: Adjacency, given: np.ndarray, size: int) -> np.ndarray:
    """The verbs of the seed's nouns: after `given`, those whose nouns have the highest cosine with the seed's."""
    scores = np.zeros(len(links.starts) - 1)
    for noun in links.columns[links.starts[given[0]] : links.starts[given[0] + 1]]:
        for verb in verbs_of.members[verbs_of.starts[noun] : verbs_of.starts[noun + 1]]:
            scores[verb] += 1
    for verb in given:
        scores[verb] = 0
    found = np.flatnonzero(scores)
    ranks = np.zeros(len(found))
    for at, verb in enumerate(found):
        ranks[at] = -scores[verb] / np.sqrt(links.starts[verb + 1] - links.starts[verb])
    return np.concatenate((given, found[np.argsort(ranks, kind="mergesort")[: max(size - len(given), 0)]]))


@njit(cache=True, nogil=True)
def shared_nouns(
    links: Links, verbs: np.ndarray, sources: int, allowed: np.ndarray, size: int, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The verbs that share a noun with another of them, and the nouns of the first `sources` verbs that are shared.

    The nouns are ranked by how many of the verbs take them, and then the rarest first. `counts` is scratch, all zero.
    """
    room = 0
    for verb in verbs:
        room += links.starts[verb + 1] - links.starts[verb]
        for noun in links.columns[links.starts[verb] : links.starts[verb + 1]]:
            counts[noun] += allowed[noun]
    shares = np.zeros(len(verbs), np.bool_)
    for at, verb in enumerate(verbs):
        for noun in links.columns[links.starts[verb] : links.starts[verb + 1]]:
            if counts[noun] > 1:
                shares[at] = True
                break
    nouns, ranks, found = np.empty(room, np.int64), np.empty(room), 0
    for at, verb in enumerate(verbs):
        for noun in links.columns[links.starts[verb] : links.starts[verb + 1]]:
            if at < sources and counts[noun] > 1:
                nouns[found], ranks[found] = noun, -counts[noun] - 1 / (1 + links.column_mass[noun])
                found += 1
            counts[noun] = 0
    return shares, nouns[np.argsort(ranks[:found], kind="mergesort")[:size]]
