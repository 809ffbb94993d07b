"""Overlapping clusters of verbs, each with the nouns that hold it together. Every verb seeds one candidate."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.clustering.cocluster.gain import Links, links_of, prune
from taiyaku.clustering.cocluster.seeds import Adjacency, most_similar, shared_nouns, two_steps_away
from taiyaku.clustering.cocluster.similarity import similarity_graph
from taiyaku.errors import TaiyakuError
from taiyaku.parallel import resumable
from taiyaku.progress import track

SEEDS_PER_TASK = 500
# Aizawa caps each side at 50.
MAX_NOUNS = {"neighbours": 20, "takeuchi": 50}
MAX_VERBS = {"neighbours": 10, "takeuchi": 50}
# Unless told otherwise, Takeuchi's procedure drops this share of the words on each side, if they have this many links.
HUB_SHARE, FEWEST_HUB_LINKS = 0.005, 50


@dataclass(frozen=True)
class CoclusterOptions:
    method: str = "neighbours"
    max_verbs: int | None = None
    tightness: float = 0.6  # neighbours: mean similarity to join, as a share of the median nearest neighbour's
    discount: float = 0.5  # takeuchi
    max_links: int | None = None  # takeuchi

    def __post_init__(self) -> None:
        allowed = {
            "method": (self.method in MAX_VERBS, " or ".join(MAX_VERBS)),
            "max_verbs": (self.max_verbs is None or 2 <= self.max_verbs <= 1000, "from 2 to 1,000"),
            "tightness": (0 <= self.tightness <= 10, "from 0 to 10"),
            "discount": (0 < self.discount < 1, "between 0 and 1"),
            "max_links": (self.max_links is None or self.max_links >= 1, "1 or more"),
        }
        for name, (holds, rule) in allowed.items():
            if not holds:
                raise TaiyakuError(f"{name} must be {rule}, not {getattr(self, name)!r}")


class Cocluster(NamedTuple):
    verbs: tuple[int, ...]
    nouns: tuple[int, ...]  # the most widely shared first
    score: float  # takeuchi: δI; neighbours: the sum of the mean similarities at which its verbs joined


class CoclusterJob(NamedTuple):
    takeuchi: bool
    links: Links
    partners: Adjacency
    graph: Adjacency  # takeuchi: each noun's verbs; otherwise each verb's similar verbs
    allowed_nouns: np.ndarray
    threshold: float
    max_verbs: int


def cocluster(
    counts: sparse.csr_matrix,
    options: CoclusterOptions,
    views: Sequence[sparse.csr_matrix] = (),
    pairs: Sequence[tuple[int, int]] = (),
) -> list[Cocluster]:
    """Clusters of the rows and columns of `counts`, the highest score first.

    `views` are further rows of features for the same verbs, each of length 1 at most. Each of the `pairs` of verbs
    is together in at least one cluster.
    """
    counts = sparse.csr_matrix(counts, copy=True)
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if not counts.nnz:
        return []
    degrees = np.diff(counts.indptr)
    ends = np.array([pair for pair in pairs if pair[0] != pair[1] and degrees[list(pair)].all()], int).reshape(-1, 2)
    known = sparse.csr_matrix((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), (len(degrees),) * 2)
    partners = _adjacency(known + known.T)
    takeuchi = options.method == "takeuchi"
    if takeuchi:
        verbs = _below_hubs(degrees, options.max_links)
        nouns = _below_hubs(np.bincount(counts.indices, minlength=counts.shape[1]), options.max_links)
        graph, threshold = (sparse.diags(verbs.astype("f")) @ counts @ sparse.diags(nouns.astype("f"))).T, 0.0
    else:
        verbs, nouns = degrees > 0, np.ones(counts.shape[1], bool)
        graph = similarity_graph(counts, views)
        best = graph.max(axis=1).data
        threshold = options.tightness * float(np.median(best)) if len(best) else 0.0
    size = options.max_verbs or MAX_VERBS[options.method]
    job = CoclusterJob(
        takeuchi, links_of(counts, options.discount), partners, _adjacency(graph), nouns, threshold, size
    )
    seeds = np.flatnonzero(verbs | (np.diff(partners.starts) > 0))
    tasks = [seeds[start : start + SEEDS_PER_TASK] for start in range(0, len(seeds), SEEDS_PER_TASK)]
    found = track(resumable(_clusters_of, job, tasks), "clusters", len(tasks), "batches")
    clusters = (Cocluster(tuple(verbs), tuple(nouns), score) for verbs, nouns, score in chain.from_iterable(found))
    return sorted(_distinct(clusters), key=lambda cluster: (-cluster.score, cluster.verbs))


def _adjacency(matrix: sparse.spmatrix) -> Adjacency:
    matrix = sparse.csr_matrix(matrix)
    matrix.sort_indices()
    return Adjacency(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32))


def _below_hubs(degrees: np.ndarray, max_links: int | None) -> np.ndarray:
    return (degrees > 0) & (degrees <= (max_links or max(np.quantile(degrees, 1 - HUB_SHARE), FEWEST_HUB_LINKS)))


def _clusters_of(job: CoclusterJob, seeds: np.ndarray) -> list[Cocluster]:
    scratch = np.zeros(len(job.allowed_nouns), np.int32)
    clusters = []
    for seed in seeds:
        given = np.append(seed, job.partners.members[job.partners.starts[seed] : job.partners.starts[seed + 1]])
        fixed = len(given) if len(given) > 1 else 0
        verbs, nouns, score = (_by_takeuchi if job.takeuchi else _by_neighbours)(job, given, fixed, scratch)
        if fixed or score > 0:
            clusters.append(Cocluster(tuple(sorted(verbs.tolist())), tuple(nouns.tolist()), score))
    return clusters


def _by_takeuchi(
    job: CoclusterJob, given: np.ndarray, fixed: int, scratch: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    verbs = two_steps_away(job.links, job.graph, given, job.max_verbs)
    _, nouns = shared_nouns(job.links, verbs, 1, job.allowed_nouns, MAX_NOUNS["takeuchi"], scratch)
    return prune(job.links, verbs, nouns, fixed) if len(nouns) else (given, nouns, 0.0)


def _by_neighbours(
    job: CoclusterJob, given: np.ndarray, fixed: int, scratch: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    verbs, similarities = most_similar(job.graph, given, job.threshold, job.max_verbs)
    shares, nouns = shared_nouns(job.links, verbs, len(verbs), job.allowed_nouns, MAX_NOUNS["neighbours"], scratch)
    shares[:fixed] = True
    return verbs[shares], nouns, float(similarities[shares].sum())


def _distinct(clusters: Iterable[Cocluster]) -> list[Cocluster]:
    """Without those whose verbs are all in one other cluster."""
    kept: list[Cocluster] = []
    holders: dict[int, list[int]] = defaultdict(list)
    for cluster in sorted(clusters, key=lambda cluster: (-len(cluster.verbs), -cluster.score)):
        overlaps = Counter(chain.from_iterable(holders[verb] for verb in cluster.verbs))
        if len(cluster.verbs) not in overlaps.values():
            for verb in cluster.verbs:
                holders[verb].append(len(kept))
            kept.append(cluster)
    return kept
