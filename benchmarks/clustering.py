"""The RB annealer against igraph's Leiden and spinglass, on the same graphs and Hamiltonian (γ = 1), one core each.

    python benchmarks/clustering.py VALEX.tsv VERB_CLASSES.tsv [--quick]

Leiden runs until it converges. Ours is one restart, and the same once it is settled, as `cluster` does with the best of
its restarts. Times are mean CPU times, and building either side's graph is not timed.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igraph
import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from taiyaku.clustering.classes import build_graph, vectorise
from taiyaku.clustering.graphs import undirected
from taiyaku.clustering.options import Options
from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import PottsModel, build_model
from taiyaku.clustering.rb.restarts import anneal_anew, settle
from taiyaku.pipeline.jobs.word_tables import read_features, read_groups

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


def geometric_graph(n: int, dimensions: int, noise: float) -> sparse.csr_array:
    """Random points, each with edges to its 10 nearest, of which a share lead anywhere instead."""
    rng = np.random.default_rng(1)
    points = rng.random((n, dimensions))
    targets = KDTree(points).query(points, 11)[1][:, 1:].ravel()
    targets = np.where(rng.random(len(targets)) < noise, rng.integers(n, size=len(targets)), targets)
    return undirected(np.repeat(np.arange(n), 10), targets, np.ones(len(targets)), n)


def measure(model: PottsModel, run: Callable[[int], object], runs: int) -> tuple[float, float]:
    """Mean milliseconds and mean energy."""
    start = time.process_time()
    partitions = [run(seed) for seed in range(runs)]
    elapsed = time.process_time() - start
    arrays = (np.array(getattr(found, "membership", found), np.uint32) for found in partitions)
    return 1000 * elapsed / runs, float(
        np.mean([moves.energy(model.graph, model.size, a, model.penalty) for a in arrays])
    )


def anneal(model: PottsModel, is_settled: bool, seed: int) -> np.ndarray:
    (energy,), (cluster,) = anneal_anew(model, np.array([seed]))
    return settle(model, cluster, energy, seed)[0] if is_settled else cluster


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
    leiden = partial(peer.community_leiden, "CPM", resolution=model.penalty, n_iterations=-1)
    peers = {"leiden": measure(model, lambda _: leiden(), runs)}
    if small:
        peers["spinglass"] = measure(model, lambda _: peer.community_spinglass(update_rule="simple"), 1 + runs // 50)
    anneal(model, True, 0)
    ours = [measure(model, partial(anneal, model, is_settled), runs) for is_settled in (False, True)]
    for other, (its_time, its_energy) in peers.items():
        cells = [f"{its_time:.3f}", f"{its_energy:.2f}"]
        cells += [cell for spent, energy in ours for cell in (f"{spent / its_time:.2f}", f"{energy:.2f}")]
        print(name, peer.vcount(), peer.ecount(), other, *cells, sep="\t", flush=True)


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
    print("graph\tnodes\tedges\tpeer\tpeer_ms\tpeer_energy\trestart_time\trestart_energy\tsettled_time\tsettled_energy")
    compare("classes, top 20%", build_graph(vectorise(few, Options()), Options(keep=0.2)), 100 * times)
    compare("all words, top 1%", build_graph(vectorise(counts, Options()), Options(keep=0.01)), 6 * times)
    for n, runs in ((100, 100), (2000, 10), (20_000, 2), (100_000, 1)):
        compare("planted", planted_graph(n), runs * times)
        compare("geometric", geometric_graph(n, 2, 0.1), runs * times)
    compare("geometric, 4 dimensions, noisier", geometric_graph(20_000, 4, 0.4), times)


if __name__ == "__main__":
    main()
