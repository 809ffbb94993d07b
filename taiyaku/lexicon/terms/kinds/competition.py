"""An English phrase that another Japanese term accounts for is less likely to translate this one."""

import numpy as np

from taiyaku.lexicon.terms.collection import View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.ranking import best_other

NEGLIGIBLE = 1e-3  # as a probability


class Competition(EvidenceKind):
    rising = ("rival_margin",)
    weight = 0.0

    def prepare(self, view: View) -> None:
        collection, ja = self.collection, self.collection.ja
        expected = view.usual_roots.T @ (ja.frequency * view.shown * (ja.traits["ja_tokens"] == 1))
        # The share of each root's occurrences that the dictionary's words account for.
        self._claimed = expected * collection.size_ratio / collection.root_use

    def measure(self, pairs: Shortlists) -> Features:
        return {"rival_claimed": self.collection.phrase_roots[pairs.en] @ self._claimed}

    def compare(self, ja: np.ndarray, en: np.ndarray, probability: np.ndarray) -> Features:
        rival = best_other(en, probability, len(self.collection.en))
        return {"rival_best": rival, "rival_margin": np.log((probability + NEGLIGIBLE) / (rival + NEGLIGIBLE))}

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("rival_best")
