"""The dictionary's glosses of a term's parts: 火山監視 is volcano + monitoring."""

import numpy as np

from taiyaku.lexicon.terms.evidence import EvidenceKind, Pairs
from taiyaku.lexicon.terms.parts import Parts


class Composition(EvidenceKind):
    """A term is never its own part, so a hidden word may still serve as a part of others."""

    weight = 0.0  # the cover is weighed as a whole

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        collection = self.collection
        keys = [collection.ja.keys[term] for term in terms.tolist()]
        return {"gloss": collection.pieces.parts(keys, collection.glosses.words)}

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("gloss_ja") * pairs.column("gloss_en")
