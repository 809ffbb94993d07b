"""The concepts of the mined and the accepted pairs: as rows, and as the senses of each language's words."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from taiyaku.conventions import LIKELY
from taiyaku.db.decisions import Decision, subjects
from taiyaku.lexicon.concepts.contexts import context_vectors
from taiyaku.lexicon.concepts.graph import build_graph, find_concepts, preference
from taiyaku.lexicon.concepts.pairs import TermPair
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.senses.revision import MinedSense
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.numeric.vectors import grouping


class ConceptRows:
    def __init__(
        self, collection: Collection, mined: list[TermPair], decided: list[Decision], dictionary: Dictionary, seed: int
    ) -> None:
        accepted = _accepted_pairs(mined, decided)
        settled = {pair.ja_key for pair in accepted}
        self._mined = [pair for pair in mined if pair.confidence and pair.ja_key not in settled]
        pairs = accepted + [pair for pair in self._mined if pair.is_term and pair.confidence >= LIKELY]
        rejected = (subjects(decided, "rejected") | dictionary.forbidden) - subjects(decided, "accepted")
        concept = find_concepts(build_graph(pairs, dictionary, rejected, partial(contexts, collection)), seed)
        shared = np.bincount(concept)[concept] > 1
        pairs = [pair for pair, kept in zip(pairs, shared.tolist(), strict=True) if kept]
        concept = np.unique(concept[shared], return_inverse=True)[1] + 1
        columns = zip(pairs, concept.tolist(), (preference(pairs, concept, dictionary) + 1).tolist(), strict=True)
        self.count = int(concept.max(initial=0))
        self.rows = [(pair.ja_key, pair.en_key, number, place) for pair, number, place in columns]  # of `concept_pairs`

    def senses(self, lang: str, clustered: bool) -> list[MinedSense]:
        concepts = {row[:2]: row[2] for row in self.rows} if clustered else {}
        return [
            MinedSense(*sides, pair.confidence, pair.uses, pair.is_term, concepts.get((pair.ja_key, pair.en_key), -1))
            for pair, sides in zip(self._mined, _seen_from(lang, self._mined), strict=True)
        ]


def _seen_from(lang: str, pairs: list[TermPair]) -> Iterator[tuple[str, str, str, str, str]]:
    if lang == "ja":
        return ((pair.ja, pair.ja_key, pair.reading, pair.en, pair.en_key) for pair in pairs)
    return ((pair.en, pair.en_key, "", pair.ja, pair.ja_key) for pair in pairs)


def _accepted_pairs(mined: list[TermPair], decided: list[Decision]) -> list[TermPair]:
    terms, pairs = {pair.ja_key: pair for pair in mined}, []
    for decision in decided:
        if decision.verdict == "accepted":
            ja_key, en_key = decision.subject()
            term = terms.get(ja_key) or TermPair(decision.ja, ja_key, "", "", 0)
            pairs.append(term._replace(en=decision.en, en_key=en_key, confidence=1.0))
    return pairs


def contexts(collection: Collection, lang: str, keys: Sequence[str]) -> sparse.csr_array:
    """A term that the texts lack has an empty row."""
    if lang == "ja":
        found, terms = collection.ja.found, np.array([collection.ja.numbers.get(key, -1) for key in keys], np.int64)
    else:
        found, terms = collection.en.found, collection.en.find(keys)
    return grouping(np.flatnonzero(terms >= 0), len(keys)) @ context_vectors(found, terms[terms >= 0])
