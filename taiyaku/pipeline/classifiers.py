"""The classifiers of the align stage, kept in the database so that new text can be placed without a rerun."""

import sqlite3
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from taiyaku.db.arrays import load_record, save_record
from taiyaku.directories.alignment.classifier import Classifier
from taiyaku.directories.alignment.space import Space


@dataclass
class Classes:
    category_ids: np.ndarray  # of each node; 0 for the root


class Model(NamedTuple):
    """One language's part."""

    space: Space  # for texts in the language
    classifier: Classifier  # into its tree
    category_ids: np.ndarray


def save_model(db: sqlite3.Connection, lang: str, model: Model) -> None:
    space, classifier = _as(np.float16, model.space, model.classifier)
    save_record(db, f"{lang}.space", space)
    save_record(db, f"{lang}.classifier", classifier)
    save_record(db, f"{lang}.classes", Classes(model.category_ids))


def load_model(db: sqlite3.Connection, lang: str) -> Model:
    space, classifier = load_record(db, f"{lang}.space", Space), load_record(db, f"{lang}.classifier", Classifier)
    return Model(*_as(np.float32, space, classifier), load_record(db, f"{lang}.classes", Classes).category_ids)


def _as(kind: type, space: Space, classifier: Classifier) -> tuple[Space, Classifier]:
    """The dense vectors are stored at half precision."""
    return replace(space, vectors=space.vectors.astype(kind)), replace(
        classifier, meanings=classifier.meanings.astype(kind)
    )
