"""The `cluster` job: tables in, rows of word classes out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from taiyaku.clustering.classes import Clustering, cluster_features, cluster_graph
from taiyaku.clustering.options import Options
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.jobs.word_tables import group_matrix, read_edges, read_features, read_groups
from taiyaku.progress import log

SMALLEST_WEIGHT = 0.0001  # that prints


def cluster_table(
    source: Path, options: Options, *, graph: bool = False, labels: Path | None = None, inventory: str | None = None
) -> tuple[list[str], Iterator[list[object]]]:
    """The header and the rows. `source` holds features, or with `graph` edges."""
    known = read_groups(labels, "class", "label") if labels else []
    words, matrix = (read_edges if graph else read_features)(source)
    _report_strangers(known, words, labels, source)
    if inventory:
        from taiyaku.pipeline.jobs.inventories import inventory_classes

        own = {word for word, _ in known}
        listed = inventory_classes(inventory, [word for word in words if word not in own])
        if not listed and not known:
            raise TaiyakuError(f"none of the words of {source} is in {inventory}")
        known += listed
    classes, label_matrix = group_matrix(known, words)
    found = (cluster_graph if graph else cluster_features)(matrix, label_matrix, options)
    _report(found, label_matrix)
    header = ["word", "cluster", "weight", *(f"level_{level}" for level in range(2, options.levels + 1))]
    return header, _rows(words, classes, found)


def _report_strangers(known: list[tuple[str, str]], words: list[str], labels: Path | None, source: Path) -> None:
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


def _rows(words: Sequence[str], classes: list[str], found: Clustering) -> Iterator[list[object]]:
    prefix = "new-"
    while any(name.startswith(prefix) for name in classes):  # as when earlier output is fed back as labels
        prefix = f"new-{prefix}"
    names = classes + [f"{prefix}{number}" for number in np.cumsum(found.memberships.sum(axis=0)[len(classes) :] > 0)]
    cells = found.memberships.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    levels = [(level + 1).tolist() for level in found.levels]
    for word, cluster, weight in zip(*(part[order].tolist() for part in (*cells.coords, cells.data)), strict=True):
        yield [words[word], names[cluster], max(weight, SMALLEST_WEIGHT), *(level[cluster] for level in levels)]
