"""One language's side of the collection, loaded from the database as it is needed."""

import sqlite3
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taiyaku.db import texts
from taiyaku.db.arrays import load_record
from taiyaku.directories.tree import Tree, build_tree
from taiyaku.lexicon.senses.translation import TranslatedCorpus
from taiyaku.lexicon.text.corpus import Corpus


@dataclass
class Side:
    """`del side.corpus` frees a part that is no longer needed."""

    db: sqlite3.Connection
    lang: str

    @cached_property
    def tree(self) -> Tree:
        places = np.fromiter(texts.document_places(self.db, self.lang), np.dtype((np.int64, 2)))
        return build_tree(texts.categories(self.db, self.lang), places)

    @cached_property
    def corpus(self) -> Corpus:
        return load_record(self.db, f"{self.lang}.corpus", Corpus)

    @cached_property
    def translation(self) -> TranslatedCorpus:
        return load_record(self.db, f"{self.lang}.translation", TranslatedCorpus)
