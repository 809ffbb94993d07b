"""English words that are near in meaning to the glosses of a term's parts: renal for 腎 (kidney), by word vectors."""

import numpy as np

from taiyaku.lexicon.terms.collection import FREQUENT, Collection
from taiyaku.lexicon.terms.evidence import EvidenceKind, Pairs
from taiyaku.lexicon.terms.parts import Parts
from taiyaku.lexicon.text.word_vectors import word_vectors
from taiyaku.lexicon.titles.relatives import NEAR, SHORTEST_WITH_MEANING, SYNONYMOUS
from taiyaku.numeric.ragged import table
from taiyaku.numeric.search import nearest_dense
from taiyaku.numeric.vectors import max_product, strongest

DIMENSIONS = 128
MOST_WORDS = 12_000  # the commonest
NEIGHBOURS, LEAST_COSINE = 6, 0.5
SHORTEST_TERM = 4  # characters; the parts of a shorter one are single kanji, whose glosses are loose enough
GLOSS_WORDS, KEPT = 3, 5  # of a piece


class Synonyms(EvidenceKind):
    weight = 0.0  # the cover is weighed as a whole

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        en, glosses = collection.en, collection.glosses.words
        spellings = dict(zip(en.type_word.tolist(), en.texts.corpus.lemma, strict=True))
        use = np.bincount(en.type_word[en.texts.corpus.tokens[en.content]], minlength=len(en.words))
        use *= np.array([len(key) >= SHORTEST_WITH_MEANING and key.isalpha() for key in en.words], bool)
        words = np.argsort(-use, kind="stable")[: min(MOST_WORDS, (use >= FREQUENT).sum())]
        vectors = word_vectors([spellings[word] for word in words.tolist()], DIMENSIONS)
        found, cosines = nearest_dense(vectors, vectors, NEIGHBOURS)
        roots = en.word_root[words]
        row, place = np.nonzero((cosines >= LEAST_COSINE) & (roots[found] != roots[:, None]))
        nearness = NEAR * np.minimum(cosines[row, place] / SYNONYMOUS, 1) ** 2
        synonyms = table(words[row], words[found[row, place]], nearness, (len(use), len(use)))
        self._meanings = strongest(max_product(strongest(glosses, GLOSS_WORDS), synonyms), KEPT)

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        keys = [key if len(key := self.collection.ja.keys[term]) >= SHORTEST_TERM else "" for term in terms.tolist()]
        return {"synonym": self.collection.pieces.parts(keys, self._meanings)}

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("synonym_ja") * pairs.column("parts_en")
