"""The RB annealer against igraph's Leiden and spinglass, on the same graphs and Hamiltonian (γ = 1), one core each.

    python benchmarks/clustering.py VALEX.tsv VERB_CLASSES.tsv [--quick]

"Time to its energy" is the mean CPU time of the shortest run of the annealer's schedule, repeated if need be,
whose mean energy over the seeds is at least as low as the peer's. Building either side's graph is not timed.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import igraph
import numpy as np
from scipy import sparse

from taiyaku.clustering.classes import build_graph, vectorise
from taiyaku.clustering.graphs import undirected
from taiyaku.clustering.options import Options
from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import PottsModel, build_model
from taiyaku.clustering.rb.restarts import HEATS
from taiyaku.pipeline.jobs.word_tables import read_features, read_groups

MOST_STEPS = 60
SPINGLASS_NODES = 1000  # it does not finish in minutes on the larger graphs


def planted_graph(n: int) -> sparse.csr_array:
    """Groups of about 50 nodes, in shuffled order. Each node starts 10 edges, 60% of them inside its group."""
    rng = np.random.default_rng(0)
    group = np.sort(rng.integers(n // 50, size=n))
    sources = np.repeat(np.arange(n), 10)
    inside = rng.integers(np.searchsorted(group, group)[sources], np.searchsorted(group, group, "right")[sources])
    targets = np.where(rng.random(len(sources)) < 0.6, inside, rng.integers(n, size=len(sources)))
    name = rng.permutation(n)
    return undirected(name[sources], name[targets], np.ones(len(sources)), n)


def measure(model: PottsModel, run: Callable[[int], object], runs: int) -> tuple[float, float]:
    """Mean milliseconds and mean energy."""
    start = time.process_time()
    partitions = [run(seed) for seed in range(runs)]
    elapsed = time.process_time() - start
    arrays = (np.array(getattr(found, "membership", found), np.uint32) for found in partitions)
    return 1000 * elapsed / runs, float(
        np.mean([moves.energy(model.graph, model.size, a, model.penalty) for a in arrays])
    )


def annealer(model: PottsModel, steps: int) -> Callable[[int], np.ndarray]:
    heats, start, pinned = np.resize(HEATS, steps), model.start(), model.pinned

    def run(seed: int) -> np.ndarray:
        cluster = start.copy()
        moves.anneal(model.graph, model.size, pinned, cluster, model.penalty, heats, seed)
        return cluster

    return run


def compare(name: str, graph: sparse.csr_array, runs: int) -> None:
    # Spinglass refuses a graph in pieces, so where it runs everyone gets the largest piece.
    small = graph.shape[0] <= SPINGLASS_NODES
    if small:
        piece = sparse.csgraph.connected_components(graph)[1]
        kept = np.flatnonzero(piece == np.bincount(piece).argmax())
        graph = graph[kept][:, kept]
    model = build_model(graph)
    peer = igraph.Graph(graph.shape[0], np.transpose(sparse.triu(graph).nonzero()).tolist())
    random.seed(0)
    peers = {"leiden": measure(model, lambda _: peer.community_leiden("CPM", resolution=model.penalty), runs)}
    if small:
        peers["spinglass"] = measure(model, lambda _: peer.community_spinglass(update_rule="simple"), runs // 50)
    annealer(model, 1)(0)
    ours: list[tuple[float, float]] = []
    for steps in range(1, MOST_STEPS):
        if HEATS[(steps - 1) % len(HEATS)] == 0:
            ours.append(measure(model, annealer(model, steps), runs))
            reached = min(energy for _, energy in ours) <= min(energy for _, energy in peers.values()) + 1e-6
            if reached and ours[-1][0] > peers["leiden"][0]:
                break
    for other, (its_time, its_energy) in peers.items():
        our_time = min((spent for spent, energy in ours if energy <= its_energy + 1e-6), default=np.nan)
        in_equal_time = min((energy for spent, energy in ours if spent <= its_time), default=np.nan)
        cells = [f"{its_time:.3f}", f"{our_time:.3f}", f"{its_time / our_time:.1f}", f"{its_energy:.2f}"]
        print(name, peer.vcount(), peer.ecount(), other, *cells, f"{in_equal_time:.2f}", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("features", type=Path, help="word, feature, count")
    parser.add_argument("classes", type=Path, help="word, class: the words of the small graph")
    parser.add_argument("--quick", action="store_true", help="fewer seeds")
    args = parser.parse_args()
    words, counts, _ = read_features(args.features)
    chosen = {word for word, _ in read_groups(args.classes, "class")}
    few = counts[np.flatnonzero([word in chosen for word in words])]
    times = 1 if args.quick else 5
    print("graph\tnodes\tedges\tpeer\tpeer_ms\tms_to_its_energy\tfaster\tpeer_energy\tenergy_in_equal_time")
    compare("classes, top 20%", build_graph(vectorise(few, Options()), Options(keep=0.2)), 100 * times)
    compare("all words, top 1%", build_graph(vectorise(counts, Options()), Options(keep=0.01)), 6 * times)
    compare("planted", planted_graph(100_000), times)


if __name__ == "__main__":
    main()
