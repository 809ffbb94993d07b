"""RB clustering for scikit-learn."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_non_negative, validate_data

from taiyaku.clustering.classes import cluster_features, cluster_graph
from taiyaku.clustering.graphs import undirected
from taiyaku.clustering.options import Options
from taiyaku.errors import TaiyakuError


class RBClustering(ClusterMixin, BaseEstimator):
    """Semi-supervised, overlapping clustering by the Potts model of Reichardt and Bornholdt.

    The parameters are the options of `taiyaku cluster`; None leaves one to be chosen from the data. With
    `similarity="precomputed"`, X is the graph's adjacency matrix. Otherwise it is words by features, with counts.

    Attributes:
        labels_: each word's cluster in the partition of lowest energy, as a column of `memberships_`.
        memberships_: sparse, words by clusters; each row sums to 1.
        classes_: the names of the first columns, from `known`. Later columns are newly found classes.
        gamma_, energy_: the γ that was used, and the lowest energy found.

    >>> counts = [[9, 1, 0], [8, 2, 0], [0, 1, 9], [0, 2, 8]]
    >>> RBClustering().fit_predict(counts, known=[None, None, "motion", None]).tolist()
    [1, 1, 0, 0]
    """

    def __init__(
        self,
        *,
        similarity: str | None = None,
        threshold: float | None = None,
        keep: float | None = None,
        neighbours: int | None = None,
        gamma: float | None = None,
        restarts: int | None = None,
        preset: str | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.similarity = similarity
        self.threshold = threshold
        self.keep = keep
        self.neighbours = neighbours
        self.gamma = gamma
        self.restarts = restarts
        self.preset = preset
        self.random_state = random_state

    def fit(self, X: Any, y: Sequence[Any] | None = None, *, known: Sequence[Any] | None = None) -> Self:
        """`known` gives each word a class, a list or set of classes, or None or -1 for none.

        `y` is ignored, as by every clusterer: cross-validation passes the answers in it.
        """
        matrix = sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        check_non_negative(matrix, "RBClustering")
        n = matrix.shape[0]
        self.classes_, labels = _label_matrix([None] * n if known is None else known, n)
        settings = self.get_params()
        seed = settings.pop("random_state")
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        try:
            if self.similarity != "precomputed":
                found = cluster_features(matrix, labels, Options(**settings, seed=seed))
            elif matrix.shape == (n, n):
                edges, options = matrix.tocoo(), Options(**settings | {"similarity": None}, seed=seed)
                found = cluster_graph(undirected(edges.row, edges.col, edges.data, n), labels, options)
            else:
                raise ValueError(f"a precomputed graph must be square, not {n} by {matrix.shape[1]}")
        except TaiyakuError as error:
            raise ValueError(str(error)) from None
        self.memberships_, self.labels_ = found.memberships, found.partition.astype(np.int64)
        self.gamma_, self.energy_ = found.facts["gamma"], found.facts["energy"]
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.input_tags.pairwise = self.similarity == "precomputed"
        return tags


def _label_matrix(known: Sequence[Any], n: int) -> tuple[list[Hashable], sparse.csr_array]:
    if len(known) != n:
        raise ValueError(f"known has {len(known)} items for {n} words")
    cells = [
        (word, name)
        for word, given in enumerate(known)
        for name in (given if isinstance(given, list | tuple | set | frozenset) else [given])
        if name is not None and name != -1 and name == name  # NaN is how pandas writes None
    ]
    names = sorted({name for _, name in cells}, key=lambda name: (isinstance(name, str), name))
    column = {name: number for number, name in enumerate(names)}
    words, columns = np.array([(word, column[name]) for word, name in cells], int).reshape(-1, 2).T
    return names, sparse.csr_array((np.ones(len(cells)), (words, columns)), (n, len(names)))
