"""Two corpora, each translated into the other's words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import LANGUAGES, OTHER
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.senses import choice
from taiyaku.lexicon.senses.candidates import Candidate, Candidates, link_candidates, list_candidates
from taiyaku.lexicon.senses.words import FoundWords, WordList, find_words
from taiyaku.lexicon.text.corpus import Corpus
from taiyaku.numeric.weighting import document_frequency
from taiyaku.progress import track
from taiyaku.shares import note_share

LEAST_PROBABILITY_IN_SEARCH = 0.08


@dataclass
class TranslatedCorpus:
    """One language's texts in words, and in the other language's words."""

    words: list[str]
    keys: list[str]
    counts: sparse.csr_matrix  # texts by words
    title_counts: sparse.csr_matrix
    glosses: sparse.csr_matrix  # words by the other language's words, over the whole collection
    choices: np.ndarray  # for each stored entry of `counts`, a row of `candidate_words`, or -1; empty to keep all
    candidate_words: sparse.csr_matrix  # candidate translations by the other language's words

    @cached_property
    def chosen(self) -> sparse.csr_matrix:
        """Texts by the other language's words, with the senses chosen in context."""
        if not (self.choices >= 0).any():
            return self.counts @ self.glosses
        weights = np.where(self.choices >= 0, self.counts.data, 0)
        shape = (self.counts.shape[0], self.candidate_words.shape[0])
        return (
            sparse.csr_matrix((weights, np.maximum(self.choices, 0), self.counts.indptr), shape) @ self.candidate_words
        )


class CategorisedTexts(NamedTuple):
    corpus: Corpus
    text_category: np.ndarray
    parent: np.ndarray  # of each category; categories are the corpus's first texts


@dataclass
class Neighbourhood:
    nearest: sparse.csr_matrix  # texts by the other language's texts


class CandidateEvidence(NamedTuple):
    """Why each candidate translation is as likely as it is, as `explain` shows it."""

    probability: np.ndarray  # over the whole collection
    dictionary_share: np.ndarray
    nearby_use: np.ndarray


class Translated(NamedTuple):
    """The translated corpus, which later stages read, with the senses and evidence that users look up."""

    translation: TranslatedCorpus
    vocabulary: WordList
    candidates: Candidates
    evidence: CandidateEvidence
    neighbourhood: Neighbourhood
    choices: np.ndarray  # as in the translation, but filled in even where that keeps all senses
    confidence: np.ndarray  # of each choice


class _Side(NamedTuple):
    """One language's words and vectors, before any sense is chosen."""

    found: FoundWords
    text_category: np.ndarray
    frequency: np.ndarray  # of each word, in texts
    vectors: sparse.csr_matrix  # of the texts


def translate(
    sources: dict[str, CategorisedTexts], dictionary: Dictionary, rejected: Rejected, method: str
) -> dict[str, Translated]:
    """Senses are chosen in context, unless `method` is first (the first gloss) or all (every gloss alike)."""
    sides = {lang: _read(source, dictionary) for lang, source in track(sources.items(), "finding words")}
    listed = list_candidates({lang: side.found.vocabulary for lang, side in sides.items()}, dictionary, rejected)
    return {
        lang: _translate_side(side, sides[OTHER[lang]], listed.pop(lang), method)
        for lang, side in track(sides.items(), "choosing senses")
    }


def _read(source: CategorisedTexts, dictionary: Dictionary) -> _Side:
    found = find_words(source.corpus, dictionary)
    vectors = choice.text_vectors(found.counts, source.text_category, source.parent)
    return _Side(found, source.text_category, document_frequency(found.counts), vectors)


def _translate_side(own: _Side, other: _Side, listed: list[list[Candidate]], method: str) -> Translated:
    vocabulary, counts, title_counts = own.found
    candidates = link_candidates(listed, other.found.vocabulary.numbers)
    prior = choice.first_guess(candidates, other.frequency)
    if method in ("first", "all"):
        nearest = sparse.csr_matrix((counts.shape[0], other.vectors.shape[0]), dtype=np.float32)
    else:
        glosses = candidates.glosses(prior, LEAST_PROBABILITY_IN_SEARCH)
        nearest = choice.find_neighbours(own.vectors, glosses, other.vectors)
        note_share(
            f"{LANGUAGES[vocabulary.lang]} search depth", choice.search_budget(counts.shape[0]), choice.FULL_BUDGET
        )
    around = choice.surroundings(nearest, own.text_category, other.found.counts)
    nearby, anywhere = choice.nearby_use(counts, candidates, around)
    if method in ("first", "all"):
        usual = candidates.shares(candidates.heaviest() if method == "first" else np.ones(len(prior)))
    else:
        usual = candidates.shares(prior * choice.use_factor(nearby, anywhere, own.frequency[candidates.word]))
    choices, confidence = choice.choose_senses(counts, candidates, usual, nearby, around)
    confidence *= np.append(candidates.trust, np.float32(0))[choices]

    translation = TranslatedCorpus(
        words=[word.text for word in vocabulary.words],
        keys=[word.key for word in vocabulary.words],
        counts=counts,
        title_counts=title_counts,
        glosses=candidates.glosses(usual),
        choices=choices[:0] if method == "all" else choices,
        candidate_words=candidates.parts,
    )
    evidence = CandidateEvidence(usual, candidates.shares(candidates.weight), nearby)
    return Translated(translation, vocabulary, candidates, evidence, Neighbourhood(nearest), choices, confidence)
