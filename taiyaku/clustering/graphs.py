"""From similarities to a graph of words, a block of rows at a time."""

import numpy as np
from scipy import sparse

from taiyaku import limits
from taiyaku.clustering.similarity import TERMS, FeatureVectors
from taiyaku.errors import TaiyakuError
from taiyaku.numeric.search import keep_best, nearest
from taiyaku.numeric.vectors import unit
from taiyaku.parallel import resumable
from taiyaku.progress import log, track

NEIGHBOURS = 7
# Without this, a class of fewer words than that would be tied to strangers.
LEAST_SHARE_OF_BEST = 0.4
MOST_NEIGHBOURS_FOR_A_SHARE = 100
# Comparing all pairs takes words × non-zero counts steps. Past these, a search proposes the pairs to compare.
ALL_PAIRS_STEPS, ALL_PAIRS_STEPS_FOR_A_SHARE = 1e9, 1e10
PAIRS_PER_BLOCK = 1 << 20
SPARE_CANDIDATES = 16
DENSE_FEATURES, DENSE_STEPS = 256, 1e13
DENSE_ROWS, DENSE_COLUMNS = 256, 2048


def neighbour_graph(vectors: FeatureVectors, k: int) -> sparse.csr_array:
    """Each word gives its k most similar words an edge."""
    n = vectors.values.shape[0]
    k = min(k, max(n - 1, 1))
    _check_size(n * k)
    candidates = None if n * vectors.values.nnz <= ALL_PAIRS_STEPS else _candidates(vectors, k + SPARE_CANDIDATES)
    tasks = [
        (block, None if candidates is None else candidates[block.start : block.stop])
        for block in _blocks(n, n if candidates is None else 8 * candidates.shape[1])
    ]
    found = track(resumable(_nearest_block, (vectors, k), tasks, threads=True), "Comparing", len(tasks), "blocks")
    return ranked_graph(np.concatenate(list(found)))


def ranked_graph(neighbours: np.ndarray) -> sparse.csr_array:
    """From each word's neighbours, best first, padded with -1.

    The r-th of k, from 0, weighs 1 − (r/k)², and an edge is the mean of its two directions.
    """
    n, k = neighbours.shape
    words, ranks = np.nonzero(neighbours >= 0)
    half = sparse.csr_array(((1 - (ranks / k) ** 2) / 2, (words, neighbours[words, ranks])), (n, n))
    return half + half.T


def top_share_graph(vectors: FeatureVectors, keep: float) -> sparse.csr_array:
    """An edge of weight 1 for the most similar share of all pairs."""
    n = vectors.values.shape[0]
    if n * vectors.values.nnz > ALL_PAIRS_STEPS_FOR_A_SHARE:
        k = min(max(round(keep * (n - 1)), 1), MOST_NEIGHBOURS_FOR_A_SHARE)
        log.warning("%s words are too many to rank all pairs: linking each to its %d nearest instead", f"{n:,}", k)
        return neighbour_graph(vectors, k).sign()
    wanted = max(round(keep * n * (n - 1) / 2), 1)
    _check_size(wanted)
    blocks = _blocks(n, n)
    pairs, scores, least = [np.zeros(0, np.int64)], [np.zeros(0)], 0.0
    found = resumable(_top_block, (vectors, wanted), blocks, threads=True)
    for new_pairs, new_scores in track(found, "Comparing", len(blocks), "blocks"):
        pairs.append(new_pairs[new_scores >= least])
        scores.append(new_scores[new_scores >= least])
        if sum(map(len, pairs)) > 2 * wanted:
            best_pairs, best_scores = _top(np.concatenate(pairs), np.concatenate(scores), wanted)
            pairs, scores, least = [best_pairs], [best_scores], best_scores.min()
    best_pairs, _ = _top(np.concatenate(pairs), np.concatenate(scores), wanted)
    return undirected(best_pairs // n, best_pairs % n, np.ones(len(best_pairs)), n)


def undirected(sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, n: int) -> sparse.csr_array:
    """A symmetric matrix without loops. An edge that is given twice, in either direction, has its largest weight."""
    low, high = np.minimum(sources, targets).astype(np.int64), np.maximum(sources, targets)
    order = np.argsort(-weights, kind="stable")
    order = order[(low != high)[order] & (weights[order] > 0)]
    kept = order[np.unique((low * n + high)[order], return_index=True)[1]]
    upper = sparse.csr_array((weights[kept].astype(np.float64), (low[kept], high[kept])), (n, n))
    return upper + upper.T


def _check_size(edges: int) -> None:
    if edges > limits.MAX_GRAPH_EDGES:
        raise TaiyakuError(f"the graph would have {edges:,} edges, over {limits.MAX_GRAPH_EDGES:,}: keep fewer")


def _blocks(n: int, width: int) -> list[range]:
    step = max(PAIRS_PER_BLOCK // width, 1)
    return [range(start, min(start + step, n)) for start in range(0, n, step)]


def _scores(vectors: FeatureVectors, words: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Similarities with ties broken by a hash of the pair: breaking them by position would make hubs."""
    scores = vectors.similarities(words, others)
    marks = np.random.default_rng(0).random(vectors.values.shape[0])
    return scores * (1 + 1e-10 * np.modf(1e6 * (marks[words, None] * marks[others]))[0])


def _nearest_block(shared: tuple[FeatureVectors, int], task: tuple[range, np.ndarray | None]) -> np.ndarray:
    vectors, k = shared
    words = np.array(task[0])
    others = np.arange(vectors.values.shape[0])[None] if task[1] is None else task[1]
    scores = _scores(vectors, words, np.maximum(others, 0))
    scores[(others < 0) | (others == words[:, None])] = 0
    best, best_scores = np.full((len(words), k), -1, np.int32), np.zeros((len(words), k))
    keep_best(scores, 0, best, best_scores)
    if vectors.measure not in TERMS:  # the reciprocal of a distance has no scale to be a share of
        best[best_scores < LEAST_SHARE_OF_BEST * best_scores[:, :1]] = -1
    return np.where(best >= 0, np.take_along_axis(others, best, axis=1), -1)


def _top_block(shared: tuple[FeatureVectors, int], block: range) -> tuple[np.ndarray, np.ndarray]:
    vectors, wanted = shared
    n = vectors.values.shape[0]
    words, others = np.array(block), np.arange(block.start, n)[None]
    scores = _scores(vectors, words, others)
    kept = (others > words[:, None]) & (scores > 0)
    return _top((words[:, None] * n + others)[kept], scores[kept], wanted)


def _top(pairs: np.ndarray, scores: np.ndarray, wanted: int) -> tuple[np.ndarray, np.ndarray]:
    if len(pairs) <= wanted:
        return pairs, scores
    best = np.argpartition(scores, -wanted)[-wanted:]
    return pairs[best], scores[best]


def _candidates(vectors: FeatureVectors, k: int) -> np.ndarray:
    """Each word's k nearest by cosine: exactly if there are few features, else from a pruned inverted index."""
    rows = vectors.for_search()
    n, features = rows.shape
    if features > DENSE_FEATURES or n * n * features > DENSE_STEPS:
        rows = unit(rows.copy())
        return nearest(rows, rows, k)[0]
    from threadpoolctl import threadpool_limits

    dense = (rows.toarray() - vectors.centre).astype(np.float32)
    dense /= np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-30)
    starts = range(0, len(dense), DENSE_ROWS)
    with threadpool_limits(1):
        found = resumable(_dense_block, (dense, k), starts, threads=True)
        return np.concatenate(list(track(found, "Searching", len(starts), "blocks")))


def _dense_block(shared: tuple[np.ndarray, int], start: int) -> np.ndarray:
    dense, k = shared
    rows = dense[start : start + DENSE_ROWS]
    best, best_scores = np.full((len(rows), k), -1, np.int32), np.zeros((len(rows), k))
    for first in range(0, len(dense), DENSE_COLUMNS):
        keep_best(rows @ dense[first : first + DENSE_COLUMNS].T, first, best, best_scores)
    return best
