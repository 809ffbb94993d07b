"""Katakana against English spelling, and the readings of kanji against romanised names."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.evidence import Encode, EvidenceKind, Pairs
from taiyaku.lexicon.terms.parts import Parts


class Sound(EvidenceKind):
    rising = ("loan_strength", "stated_")
    weight = 0.0  # the cover is weighed as a whole

    def begin(self, hidden: np.ndarray, encode: Encode | None) -> bool:
        self._whole_words = self.collection.sounds.whole_words
        return True

    def guesses(self) -> Iterable[sparse.csr_array]:
        return [self._whole_words]

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        return self.collection.sounds.parts(terms)

    def strength(self, pairs: Pairs) -> np.ndarray:
        sources = "reading", "loan", "stated"
        return np.max([pairs.column(f"{source}_ja") * pairs.column(f"{source}_en") for source in sources], axis=0)
