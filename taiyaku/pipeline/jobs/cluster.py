"""The `cluster` job: tables in, rows of word classes out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from taiyaku.clustering import reasons
from taiyaku.clustering.classes import Clustering, cluster_features, cluster_graph, vectorise
from taiyaku.clustering.options import Options
from taiyaku.errors import TaiyakuError
from taiyaku.numeric.ragged import owners
from taiyaku.pipeline.jobs.word_tables import WordMatrix, group_matrix, read_edges, read_features, read_groups
from taiyaku.progress import log

SMALLEST_WEIGHT = 0.0001  # that prints
MOST_REASONS, MOST_CLUSTER_FEATURES = 5, 10
LEAST_SHARE_OF_LARGEST = 0.05  # a weaker reason is noise
REASONS_HEADER = ["reason", "edge_share", "neighbours", "features"]
DESCRIPTION_HEADER = ["cluster", "size", "feature", "share", "members", "others"]
_FEATURE_OPTIONS = ("similarity", "threshold", "keep", "neighbours")
_RB_OPTIONS = (*_FEATURE_OPTIONS, "gamma", "restarts")


@dataclass
class WordClasses:
    """What the job found, and the tables that show it."""

    source: WordMatrix
    options: Options
    names: list[str]  # of the clusters
    labelled: np.ndarray
    found: Clustering

    def table(self, explain: bool = False) -> tuple[list[str], Iterator[list[object]]]:
        levels = [f"level_{level}" for level in range(2, self.options.levels + 1)]
        return ["word", "cluster", "weight", *levels, *(REASONS_HEADER if explain else [])], self._rows(explain)

    def description(self) -> Iterator[list[object]]:
        """The rows under DESCRIPTION_HEADER. `members` and `others` count the words that have much of a feature."""
        members, features = self.found.memberships.sign(), self.source.features or []
        shares = reasons.cohesion(self._excesses, self.found.memberships)
        inside, everywhere = sparse.csr_array(members.T @ self._excesses.sign()), self._excesses.count_nonzero(axis=0)
        for cluster, size in enumerate(members.count_nonzero(axis=0).tolist()):
            for feature, share in _largest(shares, cluster, MOST_CLUSTER_FEATURES):
                have = int(inside[cluster, feature])
                yield [self.names[cluster], size, features[feature], share, have, int(everywhere[feature]) - have]

    @cached_property
    def _excesses(self) -> sparse.csr_array:
        if self.source.features is None:
            return sparse.csr_array((len(self.source.words), 0))
        return reasons.excess(vectorise(self.source.matrix, self.options))

    def _rows(self, explain: bool) -> Iterator[list[object]]:
        members = self.found.memberships
        words, levels = owners(members.indptr), [(level + 1).tolist() for level in self.found.levels]
        why = list(self._reasons()) if explain else []
        for cell in np.lexsort((members.indices, -members.data, words)).tolist():
            cluster, weight = members.indices[cell], max(float(members.data[cell]), SMALLEST_WEIGHT)
            row = [self.source.words[words[cell]], self.names[cluster], weight, *(each[cluster] for each in levels)]
            yield row + why[cell] if explain else row

    def _reasons(self) -> Iterator[list[object]]:
        """The cells under REASONS_HEADER, for each cell of the memberships."""
        members, graph = self.found.memberships, self.found.graph
        edges = reasons.inner_edges(sparse.csr_array((members.shape[0],) * 2) if graph is None else graph, members)
        shared = reasons.shared_features(self._excesses, members)
        sizes, names = members.count_nonzero(axis=0), self.source.features or []
        for cell, (word, share) in enumerate(zip(owners(members.indptr), edges.sum(axis=1).tolist(), strict=True)):
            neighbours = [self.source.words[other] for other, _ in _largest(edges, cell, MOST_REASONS)]
            features = [names[feature] for feature, _ in _largest(shared, cell, MOST_REASONS)]
            grounds = {
                "label": self.labelled[word],
                "alone": sizes[members.indices[cell]] == 1,
                "edges": neighbours,
                "features": features,
            }
            reason = next((name for name, holds in grounds.items() if holds), "none")
            yield [reason, None if graph is None else float(share), neighbours, features]


def find_classes(
    features: Path | None,
    graph: Path | None,
    options: Options,
    *,
    labels: Path | None = None,
    inventory: str | None = None,
    min_frequency: float = 0,
) -> WordClasses:
    path = _source(features, graph, options, min_frequency)
    known = read_groups(labels, "class", "label") if labels else []
    source = read_edges(path) if graph else read_features(path, min_frequency)
    place = f"{path} with a frequency of {min_frequency:g} or more" if min_frequency else str(path)
    _report_strangers(known, source.words, labels, place)
    if inventory:
        from taiyaku.pipeline.jobs.inventories import inventory_classes

        own = {word for word, _ in known}
        listed = inventory_classes(inventory, [word for word in source.words if word not in own])
        if not listed and not known:
            raise TaiyakuError(f"none of the words of {place} is in {inventory}")
        known += listed
    classes, label_matrix = group_matrix(known, source.words)
    found = (cluster_graph if graph else cluster_features)(source.matrix, label_matrix, options)
    found.memberships.sum_duplicates()  # fixes the order of its cells, which the reasons follow
    _report(found, label_matrix)
    return WordClasses(source, options, _cluster_names(classes, found), np.diff(label_matrix.indptr) > 0, found)


def _source(features: Path | None, graph: Path | None, options: Options, min_frequency: float) -> Path:
    """The one table to cluster, if the options fit it."""
    path = features or graph
    if not path or (features and graph):
        raise TaiyakuError("give either FEATURES or --graph")
    if graph and options.method == "em":
        raise TaiyakuError("EM needs FEATURES, not --graph")
    given = [name for name in _RB_OPTIONS if getattr(options, name) is not None]
    misplaced = [name for name in given if name in _FEATURE_OPTIONS] + ["min-frequency"] * bool(min_frequency)
    if graph and misplaced:
        raise TaiyakuError(f"--{misplaced[0]} needs FEATURES, so it cannot go with --graph")
    if options.method == "em" and given:
        log.warning("EM has no use for --%s", ", --".join(given))
    return path


def _report_strangers(known: list[tuple[str, str]], words: list[str], labels: Path | None, source: str) -> None:
    labelled = {word for word, _ in known}
    strangers = sorted(labelled.difference(words))
    if labels and not labelled:
        log.warning("%s gives no word a class", labels)
    if strangers and len(strangers) == len(labelled):
        raise TaiyakuError(f"none of the words of {labels}, such as {strangers[0]!r}, is in {source}")
    if strangers:
        log.warning("Left out: %d labelled words that are not in %s, such as %r", len(strangers), source, strangers[0])


def _report(found: Clustering, labels: sparse.csr_array) -> None:
    words, classes = labels.shape
    new = np.count_nonzero(found.memberships.sum(axis=0)[classes:])
    several = np.count_nonzero(np.diff(found.memberships.indptr) > 1)
    log.info(f"{words:,} words in {classes:,} named and {new:,} new classes; {several:,} words are in several")
    if found.facts:
        line = "{edges:,} edges, gamma {gamma:.4g}, {restarts:,} restarts, lowest energy {energy:.4f}"
        log.info(line.format(**found.facts))


def _cluster_names(classes: list[str], found: Clustering) -> list[str]:
    prefix = "new-"
    while any(name.startswith(prefix) for name in classes):  # as when earlier output is fed back as labels
        prefix = f"new-{prefix}"
    return classes + [f"{prefix}{number}" for number in np.cumsum(found.memberships.sum(axis=0)[len(classes) :] > 0)]


def _largest(matrix: sparse.csr_array, row: int, most: int) -> list[tuple[int, float]]:
    """The columns and values of a row's largest cells, in falling order."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    columns, values = matrix.indices[cells], matrix.data[cells]
    best = np.lexsort((columns, -values))[:most]
    best = best[values[best] >= LEAST_SHARE_OF_LARGEST * values.max(initial=0)]
    return list(zip(columns[best].tolist(), values[best].tolist(), strict=True))
