"""A term and its translation are about as common as each other, in the collection and in general language."""

import numpy as np

from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Shortlists
from taiyaku.lexicon.terms.general_language import english_zipf, japanese_zipf


class Frequency(EvidenceKind):
    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._ja, self._en = japanese_zipf(collection.ja), english_zipf(collection.en)

    def measure(self, pairs: Shortlists) -> Features:
        collection, ja, en = self.collection, self._ja[pairs.ja], self._en[pairs.en]
        ratio = collection.en.frequency[pairs.en] / collection.ja.frequency[pairs.ja] / collection.size_ratio
        return {
            "frequency_ratio": np.log(ratio),
            "general_ja": ja,
            "general_en": en,
            "general_gap": (en - ja) * (ja > 0),
        }
