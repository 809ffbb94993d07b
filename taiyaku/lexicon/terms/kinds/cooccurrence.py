"""How often a phrase stands opposite a term: in matched and similar sentences, in texts, and in linked categories."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.collection import SAMPLED_USES, Collection, View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.neighbours import nearest_phrases
from taiyaku.lexicon.terms.opposite import Opposite
from taiyaku.numeric.ragged import only_rows, row_sums
from taiyaku.numeric.vectors import paired_dots, strongest

# How many phrases are proposed for a term that occurs once, twice, or more often.
BY_MATCHES, BY_SIMILAR_SENTENCES = np.array([1, 3, 4]), np.array([0, 3, 16])
BY_TEXTS = 6
SAMPLED_ENGLISH_USES = 400
TOPIC_TEXTS = 150
# Added to the weight of a term's links, so that one weak link is not the whole of them.
UNSEEN_MATCH, UNSEEN_LINK = 0.25, 0.01


class Cooccurrence(EvidenceKind):
    rising = ("matched_dice", "matched_left_over", "similar_gain", "similar_left_over", "texts_cosine")
    relative = ("matched_dice", "similar_gain", "similar_left_over", "texts_cosine", "texts_similar_share")

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        ja_count, en_count = collection.text_pairs.shape
        self._ja_texts = collection.ja.found.spread_over(np.arange(ja_count), ja_count, SAMPLED_USES)
        self._en_texts = collection.en.found.spread_over(np.arange(en_count), en_count, SAMPLED_ENGLISH_USES)
        self._en_topics = normalize(self._en_texts.sqrt())

    def prepare(self, view: View) -> None:
        self._matched, self._similar = Opposite(view, view.matches), Opposite(view, view.similar)
        self._similar_texts = self.collection.matcher.similar_texts(view.translated)
        # A term's topic is the English texts that are like those in which it occurs.
        topics = only_rows(self._ja_texts, view.frequent).sqrt() @ self._similar_texts
        self._topics = normalize(strongest(topics, TOPIC_TEXTS))
        self._nearest = nearest_phrases(self._topics, self._en_topics, self.collection.en, BY_TEXTS)

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        band = np.minimum(self.collection.ja.frequency[terms], len(BY_MATCHES)) - 1
        matched = self._matched.partners(terms, BY_MATCHES[band], least_sentences=1)
        similar = self._similar.partners(terms, BY_SIMILAR_SENTENCES[band], least_sentences=2)
        return matched + similar + self._nearest[terms]

    def measure(self, pairs: Shortlists) -> Features:
        return self._in_matches(pairs) | self._in_similar_sentences(pairs) | self._in_texts(pairs)

    def strength(self, pairs: Pairs) -> np.ndarray:
        repeated = 1 - 1 / (1 + pairs.column("similar_support"))
        return np.maximum(pairs.column("matched_dice"), np.tanh(pairs.column("similar_left_over")) * repeated)

    def _in_matches(self, pairs: Shortlists) -> Features:
        tally = self._matched.tally(pairs.terms, (pairs.starts, pairs.en))
        sampled_share = np.minimum(SAMPLED_USES / self.collection.ja.frequency[pairs.ja], 1)
        leaving, arriving = (
            tally.links + UNSEEN_MATCH,
            (self._matched.arriving[pairs.en] + UNSEEN_MATCH) * sampled_share,
        )
        return {
            "matched_weight": tally.links,
            "matched_count": tally.together,
            "matched_forward": tally.together / leaving,
            "matched_backward": tally.together / arriving,
            "matched_dice": 2 * tally.together / (leaving + arriving),
            "matched_left_over": tally.left_over / leaving,
        }

    def _in_similar_sentences(self, pairs: Shortlists) -> Features:
        tally, chance = self._similar.tally(pairs.terms, (pairs.starts, pairs.en)), self._similar.chance[pairs.en]
        share, left_over = (count / (tally.links + UNSEEN_LINK) for count in (tally.together, tally.left_over))
        return {
            "similar_share": share,
            "similar_lift": share / chance,
            "similar_gain": share * np.log1p(share / chance),
            "similar_left_over": left_over * np.log1p(left_over / chance),
            "similar_support": tally.sentences,
            "similar_spread": tally.sentences / np.minimum(self.collection.ja.frequency[pairs.ja], SAMPLED_USES),
            "similar_closest": tally.closest,
        }

    def _in_texts(self, pairs: Shortlists) -> Features:
        collection, row, phrase = self.collection, pairs.row, pairs.en
        texts, frequency = self._ja_texts[pairs.terms], collection.en.frequency[phrase]
        categories = normalize(collection.ja_categories[pairs.terms] @ collection.category_links)
        paired, similar = texts @ collection.text_pairs, normalize(texts @ self._similar_texts, norm="l1")
        in_paired, in_similar = (paired_dots(near, self._en_texts, row, phrase) for near in (paired, similar))
        return {
            "texts_cosine": paired_dots(self._topics, self._en_topics, pairs.ja, phrase),
            "texts_paired": in_paired,
            "texts_paired_share": in_paired * frequency / (row_sums(paired)[row] + UNSEEN_LINK),
            "texts_similar": in_similar * self._en_texts.shape[1],
            "texts_similar_share": in_similar * frequency,
            "categories_cosine": paired_dots(categories, collection.en_categories, row, phrase),
        }
