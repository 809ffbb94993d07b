"""The `sweep` job: clustering under every combination of some settings, scored against a user's classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from taiyaku.clustering.classes import build_graph, cluster_features, cluster_graph, vectorise
from taiyaku.clustering.options import Options
from taiyaku.clustering.scores import Scores, chance, score
from taiyaku.errors import TaiyakuError
from taiyaku.parallel import resumable
from taiyaku.pipeline.jobs.score import read_classes
from taiyaku.pipeline.jobs.word_tables import read_features
from taiyaku.progress import log, track

GRAPH_SETTINGS = ("similarity", "keep", "neighbours", "gamma")
SETTINGS = (*GRAPH_SETTINGS, "labelled")
HEADER = ["method", *SETTINGS, *Scores._fields, "soft_f1_error", "sense_f1_error", "chance_soft_f1", "chance_sense_f1"]


def sweep_rows(
    features: Path,
    classes: Path,
    base: Options,
    grid: Mapping[str, Sequence[Any]],
    draws: int,
    min_frequency: float = 0,
) -> list[dict[str, Any]]:
    """A row for each combination in `grid`, with its mean scores over the same `draws` random sets of labels."""
    if draws < 1:
        raise TaiyakuError(f"draws must be 1 or more, not {draws}")
    if wrong := [share for share in grid["labelled"] if not 0 <= share <= 1]:
        raise TaiyakuError(f"labelled is a share from 0 to 1, such as 0.1, not {wrong[0]}")
    tasks = []
    for method, share in product(grid["method"], grid["labelled"]):
        if method == "em":
            tasks += [(Options("em", hard=base.hard, seed=base.seed), share)] if share else []
            continue
        for values in product(*(grid[name] or [None] for name in GRAPH_SETTINGS)):
            options = replace(base, method=method, **dict(zip(GRAPH_SETTINGS, values, strict=True)))
            tasks.append((options.with_preset(), share))
    if not tasks:
        raise TaiyakuError("EM needs a labelled share above 0")
    shared = (*_read(features, classes, min_frequency), draws)
    figures = track(resumable(_measure, shared, tasks), "Sweeping", len(tasks), "settings")
    return [
        dict(zip(HEADER, [options.method, *(getattr(options, n) for n in GRAPH_SETTINGS), share, *row], strict=True))
        for (options, share), row in zip(tasks, figures, strict=True)
    ]


def _read(features: Path, classes: Path, min_frequency: float) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The counts and classes of the words that have both."""
    words, gold = read_classes(classes)
    counts = read_features(features, min_frequency)
    shared = set(words).intersection(counts.words)
    if not shared:
        raise TaiyakuError(f"none of the words of {classes}, such as {words[0]!r}, is in {features}")
    if len(shared) < len(words):
        lacking = len(words) - len(shared)
        log.warning("Left out: %d of the %d words of %s have no features, or too few", lacking, len(words), classes)
    kept = counts.only(np.array([word in shared for word in counts.words]))
    return kept.matrix, gold[np.flatnonzero([word in shared for word in words])]


def _measure(shared: tuple[sparse.csr_array, sparse.csr_array, int], task: tuple[Options, float]) -> list[float]:
    (counts, gold, draws), (options, share) = shared, task
    n = gold.shape[0]
    vectors = vectorise(counts, options)
    graph = build_graph(vectors, options) if options.method == "rb" else None
    scores, chances = [], []
    for draw in range(draws):
        # A larger share adds to a smaller one's words, so that a curve over shares is smooth.
        is_known = np.random.default_rng([options.seed, draw]).permutation(n) < max(round(share * n), share > 0)
        labels = sparse.csr_array(gold.multiply(is_known[:, None]))
        labels = labels[:, np.flatnonzero(labels.sum(axis=0))]
        seeded = replace(options, seed=options.seed + draw)
        if graph is None:
            found = cluster_features(counts, labels, seeded)
        else:
            found = cluster_graph(graph, labels, seeded, vectors)
        scores.append(score(found.memberships, gold))
        chances.append(chance(found.memberships, gold, draw, shuffles=2))
    error = Scores(*np.std(scores, axis=0) / np.sqrt(max(draws - 1, 1)))
    by_chance = Scores(*np.mean(chances, axis=0))
    extras = error.soft_f1, error.sense_f1, by_chance.soft_f1, by_chance.sense_f1
    return [*np.mean(scores, axis=0).tolist(), *map(float, extras)]
