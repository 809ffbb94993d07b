"""Glosses of one side's texts, with the senses that were chosen in them and the decisions on terms."""

from functools import cached_property

from taiyaku.db import decisions, directory
from taiyaku.lexicon.glossing.texts import gloss_text
from taiyaku.lexicon.glossing.words import Segmenter, StoredSense
from taiyaku.pipeline.collection import Side


class Glosser:
    def __init__(self, side: Side) -> None:
        self._db, self._side = side.db, side

    def gloss(self, text: int, body: str = "") -> tuple[str, str]:
        """Of the title of a text of the corpus, and of as much of it as `body` has."""
        return gloss_text(self._segmenter, text, body, self._chosen(text))

    def _chosen(self, text: int) -> set[int]:
        tree = self._side.tree
        if text >= len(tree):
            return directory.chosen_senses(self._db, int(tree.document_ids[text - len(tree)]))
        # Only translate's arrays have a category's choices. A word that was revised since takes its usual sense.
        translation = self._side.translation
        choices = translation.choices[slice(*translation.counts.indptr[text : text + 2])]
        return directory.unrevised_senses(self._db, (choices[choices >= 0] + self._first_sense).tolist())

    @cached_property
    def _first_sense(self) -> int:
        return next(directory.senses(self._db, self._side.lang), [0])[0]

    @cached_property
    def _segmenter(self) -> Segmenter:
        db, lang = self._db, self._side.lang
        rejected = decisions.subjects(decisions.read(db, "term"), "rejected")
        senses = map(StoredSense._make, directory.senses(db, lang))
        return Segmenter(self._side.corpus, senses, directory.accepted_terms(db, lang), rejected)
