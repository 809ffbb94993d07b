"""One language's categories and the places of its documents, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass
class Tree:
    """Categories are rows, sorted by path, so parents come before their children.

    In a corpus, category c is text c, and document d is text len(tree) + d.
    """

    ids: np.ndarray
    paths: list[str]
    names: list[str]
    parent: np.ndarray  # a row, or -1 at the top
    document_ids: np.ndarray
    document_category: np.ndarray  # a row

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def text_category(self) -> np.ndarray:
        """The category of each text of the corpus."""
        return np.concatenate([np.arange(len(self), dtype=np.int32), self.document_category])


def build_tree(categories: Sequence[tuple[int, str, str, int]], documents: np.ndarray) -> Tree:
    """`categories` are (id, path, name, parent id or 0), sorted by path; `documents` has rows (id, category id)."""
    ids = np.array([category[0] for category in categories], np.int64)
    row_of = np.full(ids.max(initial=0) + 1, -1, np.int32)
    row_of[ids] = np.arange(len(ids))
    return Tree(
        ids=ids,
        paths=[category[1] for category in categories],
        names=[category[2] for category in categories],
        parent=row_of[np.array([category[3] for category in categories], np.int64)],
        document_ids=documents[:, 0].copy(),
        document_category=row_of[documents[:, 1]],
    )
