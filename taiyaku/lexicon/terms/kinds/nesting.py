"""A phrase that mostly stands inside a longer candidate is a fragment of it: Merzbacher disease, or Picker."""

import numpy as np

from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Shortlists
from taiyaku.numeric.ragged import group_max


class Nesting(EvidenceKind):
    def measure(self, pairs: Shortlists) -> Features:
        en, size = self.collection.en, len(pairs.en)
        inner, outer = en.nested(pairs.starts, pairs.en)
        share = en.frequency[pairs.en[outer]] / en.frequency[pairs.en[inner]]
        capitals = np.minimum(en.traits["en_capital_first"], en.traits["en_capital_last"])[pairs.en[outer]]
        return {
            "nested": group_max(inner, share, size),
            "nested_in_name": group_max(inner, share * capitals, size),
            "nests": group_max(outer, share, size),
        }
