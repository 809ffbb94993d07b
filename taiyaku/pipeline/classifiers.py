"""What the align stage keeps of each tree in the database, so that new text can be placed without a rerun."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from taiyaku.db.arrays import load_record, save_record
from taiyaku.directories.alignment.classifier import Classifier
from taiyaku.directories.alignment.space import Effort, Space
from taiyaku.directories.merging.bridge import NodeLinks
from taiyaku.directories.merging.destination import Contents, Destination


@dataclass
class Catalogue:
    """The database's rows that the nodes and titles of a tree stand for."""

    node_ids: np.ndarray  # each node's category; 0 for the root
    nodes: np.ndarray  # by category id
    title_ids: np.ndarray  # each title's document; 0 for a category's name
    effort: list  # the fields of `Effort`


class StoredTree(NamedTuple):
    """All that is stored to classify into one language's tree."""

    space: Space  # for texts in the language
    classifier: Classifier  # into its tree
    contents: Contents
    catalogue: Catalogue

    def destination(self) -> Destination:
        return Destination(self.contents, self.classifier, self.space, Effort(*self.catalogue.effort))


def save_model(db: sqlite3.Connection, lang: str, model: StoredTree) -> None:
    for name, record in _as(np.float16, model)._asdict().items():
        save_record(db, f"{lang}.{name}", record)


def load_model(db: sqlite3.Connection, lang: str) -> StoredTree:
    records = (load_record(db, f"{lang}.{name}", kind) for name, kind in StoredTree.__annotations__.items())
    return _as(np.float32, StoredTree(*records))


def _as(kind: type, model: StoredTree) -> StoredTree:
    """The dense vectors are stored at half precision."""
    return model._replace(
        space=replace(model.space, vectors=model.space.vectors.astype(kind)),
        classifier=replace(model.classifier, meanings=model.classifier.meanings.astype(kind)),
    )


def links_from(lang: str, rows: Sequence[tuple[int, int, str, float]], ja: Catalogue, en: Catalogue) -> NodeLinks:
    """`rows` have a Japanese and an English category's id, the relation and the confidence."""
    ja_ids, en_ids, relations, confidence = (np.array([row[field] for row in rows]) for field in range(4))
    ends = np.column_stack([ja.nodes[ja_ids.astype(np.int64)], en.nodes[en_ids.astype(np.int64)]])
    # Categories that share a node have the same links.
    once = np.unique(ends[:, 0] * len(en.node_ids) + ends[:, 1], return_index=True)[1]
    own, other = ends[once].T[:: 1 if lang == "ja" else -1]
    return NodeLinks(own, other, confidence[once], np.isin(relations[once], "narrower" if lang == "ja" else "broader"))
