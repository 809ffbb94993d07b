"""Why `cluster --preset paper` loses to EM: the optimiser, the energy itself, or the features?

    python benchmarks/paper_preset.py VALEX.tsv VERB_CLASSES.tsv [--draws N]

Every figure is a mean over random sets of labels. The peer is the paper's equations 1 to 4 written out on dense
arrays and minimised by igraph's Leiden; it shares only the scoring with taiyaku.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import igraph
import numpy as np
from scipy import sparse

from taiyaku.clustering.classes import build_graph, cluster_features, cluster_graph, vectorise
from taiyaku.clustering.options import Options
from taiyaku.clustering.rb.memberships import one_hot
from taiyaku.clustering.scores import score
from taiyaku.pipeline.jobs.score import read_classes
from taiyaku.pipeline.jobs.word_tables import read_features

PAPER, EM = Options(preset="paper"), Options("em")
LEIDEN_RUNS = 200
FRAMES, FRAMES_PER_CLASS, OCCURRENCES = 163, 6, 10_000  # the first and the last are the paper's


def energy(adjacency: np.ndarray, partition: np.ndarray) -> float:
    """Equation 1, with γ = 1."""
    pairs = np.triu_indices(len(partition), 1)
    return -float((adjacency[pairs] - adjacency[pairs].mean()) @ (partition[:, None] == partition)[pairs])


def leiden(adjacency: np.ndarray) -> np.ndarray:
    graph = igraph.Graph.Adjacency(adjacency.astype(int).tolist(), mode="undirected")
    found = (graph.community_leiden("CPM", resolution=graph.density(), n_iterations=-1) for _ in range(LEIDEN_RUNS))
    return min((np.array(each.membership) for each in found), key=lambda partition: energy(adjacency, partition))


def peer_graph(counts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Equations 2 and 3: the top fifth of pairs by Dice, and between labelled words their shared classes."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    present = (shares >= shares.mean(axis=0)).astype(float)
    dice = 2 * present @ present.T / np.add.outer(present.sum(axis=1), present.sum(axis=1))
    pairs = np.transpose(np.triu_indices(len(counts), 1))
    pairs = np.random.default_rng(0).permutation(pairs)  # ties fall at random
    best = pairs[np.argsort(-dice[*pairs.T], kind="stable")[: round(len(pairs) / 5)]]
    adjacency = np.zeros(dice.shape)
    adjacency[*best.T] = adjacency[*best.T[::-1]] = 1
    known = labels.any(axis=1)
    adjacency = np.where(np.outer(known, known), labels @ labels.T > 0, adjacency)
    np.fill_diagonal(adjacency, 0)
    return adjacency


def best_gold_partition(adjacency: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """Each word in the one of its own classes that lowers the energy most, from many starts."""
    rng, choices, found = np.random.default_rng(0), [np.flatnonzero(row) for row in gold], []
    gains = adjacency - adjacency.sum() / (len(gold) * (len(gold) - 1)) * (1 - np.eye(len(gold)))
    for _ in range(LEIDEN_RUNS):
        partition = np.array([rng.choice(own) for own in choices])
        for word in np.tile(rng.permutation(len(gold)), 5):
            partition[word] = choices[word][np.argmax((partition == choices[word][:, None]) @ gains[word])]
        found.append(partition)
    return min(found, key=lambda partition: energy(adjacency, partition))


def label_draws(gold: sparse.csr_array, share: float, draws: int) -> Iterator[sparse.csr_array]:
    """Those of `taiyaku sweep`."""
    for draw in range(draws):
        is_known = np.random.default_rng([0, draw]).permutation(gold.shape[0]) < round(share * gold.shape[0])
        labels = sparse.csr_array(gold.multiply(is_known[:, None]))
        yield labels[:, np.flatnonzero(labels.sum(axis=0))]


def planted(gold: sparse.csr_array, signal: float, frames: int = FRAMES) -> sparse.csr_array:
    """Each class has frames of its own. They make up `signal` of a verb's uses; the rest is the verb's own noise."""
    rng, (verbs, classes) = np.random.default_rng(0), gold.shape
    profiles = np.zeros((classes, frames))
    for profile in profiles:
        profile[rng.choice(frames, FRAMES_PER_CLASS, replace=False)] = 1 / FRAMES_PER_CLASS
    noise = rng.dirichlet(20 / np.arange(1, frames + 1) / np.log(frames), verbs)  # about Zipf's law
    chances = signal * (gold @ profiles) / gold.sum(axis=1)[:, None] + (1 - signal) * noise
    return sparse.csr_array(rng.multinomial(OCCURRENCES, chances), dtype=float)


def show(name: str, found: list[sparse.csr_array], gold: sparse.csr_array) -> None:
    scores = [score(memberships, gold) for memberships in found]
    figures = np.mean([(each.clusters, each.precision, each.recall, each.sense_f1) for each in scores], axis=0)
    print(name, f"{figures[0]:.1f}", *(f"{figure:.3f}" for figure in figures[1:]), sep="\t", flush=True)


def compare(
    name: str, counts: sparse.csr_array, gold: sparse.csr_array, share: float, draws: int, **methods: Options
) -> None:
    for method, options in methods.items():
        found = [
            cluster_features(counts, labels, replace(options, seed=seed)).memberships
            for seed, labels in enumerate(label_draws(gold, share, draws))
        ]
        show(f"{name}: {method}", found, gold)


def energies(counts: sparse.csr_array, gold: sparse.csr_array) -> None:
    """On the preset's own graph, without labels, so that both optimisers are free in the same way."""
    graph = build_graph(vectorise(counts, PAPER), PAPER)
    adjacency = graph.toarray()
    partitions = {
        "the paper's annealer": cluster_graph(graph, None, replace(PAPER, hard=True)).partition,
        "igraph's Leiden": leiden(adjacency),
        "the gold classes": best_gold_partition(adjacency, gold.toarray()),
    }
    print("partition\tclusters\tenergy")
    for name, partition in partitions.items():
        print(name, len(set(partition)), f"{energy(adjacency, partition):.1f}", sep="\t")
    pairs = np.triu_indices(len(adjacency), 1)
    edges, mates = adjacency[pairs] > 0, (gold @ gold.T).toarray()[pairs] > 0
    print(f"Pairs that share a class: {mates.mean():.3f} of all, and {mates[edges].mean():.3f} of the edges\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("features", type=Path, help="word, feature, count")
    parser.add_argument("classes", type=Path, help="word, class")
    parser.add_argument("--draws", type=int, default=10)
    args = parser.parse_args()
    random.seed(0)
    words, gold = read_classes(args.classes)
    table = read_features(args.features)
    counts = table.only(np.isin(table.words, words)).matrix
    energies(counts, gold)

    print("features: method\tclusters\tprecision\trecall\tsense_f1")
    methods = {"paper": PAPER, "EM": EM, "default": Options()}
    compare("real", counts, gold, 0.1, args.draws, **methods)
    graphs = (peer_graph(counts.toarray(), labels.toarray()) for labels in label_draws(gold, 0.1, args.draws))
    show("real: peer", [one_hot(leiden(graph), 0) for graph in graphs], gold)
    readings = {
        "one partition, as the peer gives": replace(PAPER, hard=True),
        "80% of pairs kept": replace(PAPER, keep=0.8),
        "any frame seen counts": replace(PAPER, threshold=0),
        "5% kept and γ = 8": replace(PAPER, keep=0.05, gamma=8),
    }
    compare("real", counts, gold, 0.1, args.draws, **{f"paper, {name}": each for name, each in readings.items()})
    compare("real, 90% labelled", counts, gold, 0.9, args.draws, paper=PAPER, EM=EM)
    methods["paper, 5% kept and γ = 8"] = readings["5% kept and γ = 8"]
    for frames, signal in [(FRAMES, 0.1), (FRAMES, 0.5), (counts.shape[1], 0.1)]:
        compare(
            f"planted, {frames} frames, signal {signal}",
            planted(gold, signal, frames),
            gold,
            0.1,
            args.draws,
            **methods,
        )
    few = one_hot(np.arange(len(words)) % 5, 0)
    compare("planted, 5 classes, signal 0.1", planted(few, 0.1), few, 0.1, args.draws, paper=PAPER, EM=EM)


if __name__ == "__main__":
    main()
