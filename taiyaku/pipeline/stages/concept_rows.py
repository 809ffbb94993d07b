"""The concepts of the mined and the accepted pairs: as rows, and as the senses of each language's words."""

from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import LIKELY
from taiyaku.db.decisions import Decision, dismissed, subjects
from taiyaku.lexicon.concepts.contexts import context_vectors
from taiyaku.lexicon.concepts.graph import build_graph, find_concepts, preference
from taiyaku.lexicon.concepts.pairs import TermPair, look_up_pair
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.compiling import plain_gloss
from taiyaku.lexicon.senses.revision import MinedSense
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.numeric.vectors import grouping
from taiyaku.spelling import english_key


class BothTerms(NamedTuple):
    ja: JapaneseTerms
    en: EnglishTerms


class ConceptRows:
    def __init__(
        self, terms: BothTerms, mined: list[TermPair], decided: list[Decision], dictionary: Dictionary, seed: int
    ) -> None:
        accepted, refused = _accepted_pairs(mined, decided), subjects(decided, "rejected")
        settled = {pair.ja_key for pair in accepted} | dismissed(decided)
        self._mined = [
            pair
            for pair in mined
            if pair.confidence and pair.ja_key not in settled and (pair.ja_key, pair.en_key) not in refused
        ]
        self._decided = {
            "accepted": [gloss for gloss in map(_as_gloss, accepted) if gloss.en_key],
            "rejected": [TermPair("", ja, "", en, 0) for ja, en in sorted(refused)],
        }
        pairs = accepted + [pair for pair in self._mined if pair.is_term and pair.confidence >= LIKELY]
        rejected = (refused | dictionary.forbidden) - subjects(decided, "accepted")
        concept = find_concepts(build_graph(pairs, dictionary, rejected, partial(contexts, terms)), seed)
        shared = np.bincount(concept)[concept] > 1
        pairs = [pair for pair, kept in zip(pairs, shared.tolist(), strict=True) if kept]
        concept = np.unique(concept[shared], return_inverse=True)[1] + 1
        columns = zip(pairs, concept.tolist(), (preference(pairs, concept, dictionary) + 1).tolist(), strict=True)
        self.count = int(concept.max(initial=0))
        self.tables: dict[str, list[tuple]] = {
            "concept_pairs": [(pair.ja_key, pair.en_key, number, place) for pair, number, place in columns],
            "listed_decisions": [
                (each.ja_key, each.en_key) for each in accepted if look_up_pair(each, dictionary).senses
            ],
        }

    def senses(self, lang: str, clustered: bool, only: Container[str] | None = None) -> list[MinedSense]:
        """The mined and the decided pairs, for all words or for those of some keys."""
        concepts = {row[:2]: row[2] for row in self.tables["concept_pairs"]} if clustered else {}
        return [
            MinedSense(
                *sides, pair.confidence, pair.uses, pair.is_term, concepts.get((pair.ja_key, pair.en_key), -1), verdict
            )
            for verdict, pairs in ({"": self._mined} | self._decided).items()
            for pair, sides in zip(pairs, _seen_from(lang, pairs), strict=True)
            if only is None or sides[1] in only
        ]


def _seen_from(lang: str, pairs: list[TermPair]) -> Iterator[tuple[str, str, str, str, str]]:
    if lang == "ja":
        return ((pair.ja, pair.ja_key, pair.reading, pair.en, pair.en_key) for pair in pairs)
    return ((pair.en, pair.en_key, "", pair.ja, pair.ja_key) for pair in pairs)


def _as_gloss(pair: TermPair) -> TermPair:
    """As translate reads it: without notes in brackets, an article or the "to" of a verb."""
    english = plain_gloss(pair.en)
    return pair._replace(en=english, en_key=english_key(english))


def _accepted_pairs(mined: list[TermPair], decided: list[Decision]) -> list[TermPair]:
    terms, pairs = {pair.ja_key: pair for pair in mined}, []
    for decision in decided:
        if decision.verdict == "accepted":
            ja_key, en_key = decision.subject()
            term = terms.get(ja_key) or TermPair(decision.ja, ja_key, "", "", 0)
            pairs.append(term._replace(en=decision.en, en_key=en_key, confidence=1.0))
    return pairs


def contexts(terms: BothTerms, lang: str, keys: Sequence[str]) -> sparse.csr_array:
    """A term that the texts lack has an empty row."""
    if lang == "ja":
        found, rows = terms.ja.found, np.array([terms.ja.numbers.get(key, -1) for key in keys], np.int64)
    else:
        found, rows = terms.en.found, terms.en.find(keys)
    return grouping(np.flatnonzero(rows >= 0), len(keys)) @ context_vectors(found, rows[rows >= 0])
