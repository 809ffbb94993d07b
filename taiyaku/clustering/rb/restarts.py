"""Annealing a model many times, and summing up the minima that turn up."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from itertools import count

import numpy as np
from numba import njit
from scipy.optimize import linear_sum_assignment

from taiyaku import limits
from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import PottsModel
from taiyaku.clustering.rb.spins import anneal_spins
from taiyaku.errors import TaiyakuError
from taiyaku.numeric.ragged import owners
from taiyaku.parallel import resumable
from taiyaku.progress import track

# In strong edges. Zero is a round of group moves; the heat-bath sweeps between shake the minimum loose.
HEATS = (0.0, 0.5, 0.0, 0.0, 0.25, 0.0)
# The best restart goes on, so many rounds of group moves at a time, while they lower its energy by this share of it.
SETTLING_ROUNDS, LEAST_GAIN = 6, 3e-6
PAPER_SWEEPS = 150
RECURRENCES = 3
SEEDS = 1 << 32  # that numba takes
# Work is counted in edges visited by one sweep.
WORK_PER_NODE, WORK_PER_TASK, WORK_IN_ALL = 10, 200_000, 3_000_000
FEWEST_RESTARTS, MOST_RESTARTS = 10, 1000


@dataclass(frozen=True)
class Minima:
    best: np.ndarray  # each node's cluster in the partition of lowest energy
    energy: float
    together: np.ndarray  # for each edge, the share of restarts that put its ends in one cluster
    recurring: list[tuple[np.ndarray, int]]  # partitions that turned up often enough, lowest first, with counts
    restarts: int


def find_minima(model: PottsModel, restarts: int | None, seed: int, *, paper: bool = False) -> Minima:
    """Restart r has the same random numbers however the restarts are shared out."""
    nodes = len(model.word)
    work = len(model.graph[1]) + WORK_PER_NODE * nodes
    restarts = restarts or min(max(WORK_IN_ALL // work, FEWEST_RESTARTS), MOST_RESTARTS)
    if paper and nodes * _spin_count(model) > limits.MAX_PAPER_CELLS:
        raise TaiyakuError(f"{model.words:,} words in {model.classes:,} classes are too many for the paper's annealer")
    seeds = np.random.SeedSequence(seed).generate_state(restarts)
    step = max(WORK_PER_TASK // work, 1)
    tasks = [seeds[start : start + step] for start in range(0, restarts, step)]
    results = resumable(_anneal_as_published if paper else anneal_anew, model, tasks, threads=True)

    best, lowest, together = model.start(), np.inf, np.zeros(len(model.graph[1]))
    seen: Counter[bytes] = Counter()
    recurring: dict[bytes, tuple[float, np.ndarray]] = {}
    for energies, partitions in track(results, "Annealing", len(tasks), "batches"):
        _count_together(model.graph, partitions, together)
        if energies.min() < lowest:
            best, lowest = partitions[energies.argmin()], float(energies.min())
        for energy, partition in zip(energies, partitions, strict=True) if paper else ():
            key = hashlib.sha256(partition).digest()
            seen[key] += 1
            if seen[key] == RECURRENCES:
                recurring[key] = energy, partition
    if not paper:
        best, lowest = settle(model, best, lowest, seed)
    kept = [(recurring[key][1], seen[key]) for key in sorted(recurring, key=lambda key: recurring[key][0])]
    return Minima(best, lowest + model.fixed_energy, together / restarts, kept, restarts)


def settle(model: PottsModel, cluster: np.ndarray, energy: float, seed: int) -> tuple[np.ndarray, float]:
    """Where a graph has no sharp groups, their borders take many rounds to shift."""
    cluster, pinned, heats = cluster.copy(), model.pinned, np.zeros(SETTLING_ROUNDS)
    for number in count(seed + 1):
        change = moves.anneal(model.graph, model.size, pinned, cluster, model.penalty, heats, number % SEEDS)
        energy += change
        if -change <= LEAST_GAIN * abs(energy) + moves.TOLERANCE:
            break
    return cluster, energy


def anneal_anew(model: PottsModel, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The energy and the partition of a restart for each seed."""
    start, pinned, heats = model.start(), model.pinned, model.unit * np.array(HEATS)
    energies = np.full(len(seeds), moves.energy(model.graph, model.size, start, model.penalty))
    partitions = np.tile(start, (len(seeds), 1))
    for i, seed in enumerate(seeds.tolist()):
        energies[i] += moves.anneal(model.graph, model.size, pinned, partitions[i], model.penalty, heats, seed)
    return energies, partitions


def _anneal_as_published(model: PottsModel, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    graph, size, pinned, spins = model.graph, model.size, model.pinned, _spin_count(model)
    # Clusters melt at a temperature that grows with the number of edges that a word has.
    hottest = max(0.06 * graph[2].sum() / len(size), 0.5 * model.unit)
    heats = np.linspace(hottest, hottest / 100, PAPER_SWEEPS)
    energies, partitions = np.zeros(len(seeds)), np.tile(model.start(), (len(seeds), 1))
    for i, seed in enumerate(seeds.tolist()):
        cluster = partitions[i]
        cluster[~pinned] = np.random.default_rng(seed).integers(spins, size=len(cluster) - len(model.pinned_class))
        anneal_spins(graph, pinned, cluster, model.penalty, heats, spins, seed)
        _meet_classes(model, cluster, spins)
        energies[i] = moves.energy(graph, size, cluster, model.penalty)
        # Random proposals leave stragglers, and then no two restarts would end alike.
        while change := moves.move_nodes(graph, size, pinned, cluster, model.penalty, 0.0):
            energies[i] += change
        moves.renumber(cluster)
    return energies, partitions


def _meet_classes(model: PottsModel, cluster: np.ndarray, spins: int) -> None:
    """Renumber the free nodes' spins, in place, so that each group has the spin of the labelled words that suit it.

    In the paper, labelled words follow their group to whichever spin it settles on. Here they are pinned, and single
    moves cannot bring a whole group over to them.
    """
    pins = len(model.pinned_class)
    starts, neighbours, weights = model.graph
    edges = slice(starts[pins])  # those of the pinned nodes, which all lead to free ones
    gains = np.zeros((spins, spins))
    np.add.at(gains, (cluster[neighbours[edges]], cluster[owners(starts[: pins + 1])]), weights[edges])
    free, held = (np.bincount(part, minlength=spins) for part in (cluster[pins:], cluster[:pins]))
    cluster[pins:] = linear_sum_assignment(gains - model.penalty * np.outer(free, held), maximize=True)[1][
        cluster[pins:]
    ]


def _spin_count(model: PottsModel) -> int:
    """The paper does not say. One for each class, and 2√n more for new ones."""
    nodes = len(model.word)
    return min(len(np.unique(model.pinned_class)) + int(np.ceil(2 * np.sqrt(nodes))), nodes)


@njit(cache=True, nogil=True)
def _count_together(graph: moves.Adjacency, partitions: np.ndarray, together: np.ndarray) -> None:
    starts, neighbours, _ = graph
    for cluster in partitions:
        for node in range(len(cluster)):
            for edge in range(starts[node], starts[node + 1]):
                together[edge] += cluster[neighbours[edge]] == cluster[node]
