"""What the dictionary and the user's glossaries say of the term itself.

The models learn from words whose entries are hidden, so this is a prior. The dictionary's fades as translated
sentences show what these documents use. A glossary's does not.
"""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.collection import View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Pairs
from taiyaku.numeric.ragged import only_rows
from taiyaku.numeric.vectors import cells

# In log odds: for a listed translation, for any other of a word that is listed, and on top for a glossary's first.
IF_LISTED, IF_UNLISTED, IF_PREFERRED = 3.0, -1.5, 10.0
ORDER_POWER = 0.4  # the odds of a later sense or synonym fall by this power of its weight
WORTH_IN_SENTENCES = 1.0  # so many translated sentences halve the prior
LASTING_SHARE = 0.25  # of the prior, which no number of sentences takes away


class Entries(EvidenceKind):
    def prepare(self, view: View) -> None:
        glosses = self.collection.glosses
        # The names dictionary lists some bearers of a spelling, seldom all.
        self._is_complete = glosses.known & view.shown & ~glosses.only_a_name
        self._own, listed = (only_rows(each, view.shown) for each in (glosses.in_glossary, glosses.attested))
        self._listed = normalize(listed, norm="max")
        fading = WORTH_IN_SENTENCES / (WORTH_IN_SENTENCES + view.translated_uses)
        self._force = LASTING_SHARE + (1 - LASTING_SHARE) * fading

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return self._listed[terms] + self._own[terms]

    def prior(self, pairs: Pairs) -> np.ndarray:
        weight, preference = (cells(each, pairs.ja, pairs.en) for each in (self._listed, self._own))
        odds = IF_UNLISTED * self._is_complete[pairs.ja]
        odds[weight > 0] = IF_LISTED + ORDER_POWER * np.log(weight[weight > 0])
        return np.where(preference > 0, IF_LISTED + IF_PREFERRED * preference, odds * self._force[pairs.ja])
