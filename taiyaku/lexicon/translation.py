"""Two corpora, each translated into the other's words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon import senses
from taiyaku.lexicon.candidates import Candidates, Rejected, link_candidates, list_candidates
from taiyaku.lexicon.corpus import Corpus
from taiyaku.lexicon.dictionary import Dictionary
from taiyaku.lexicon.words import Vocabulary, find_words

OTHER = {"ja": "en", "en": "ja"}
# A rarer gloss adds more noise and work to a translated text than it is worth.
LEAST_PROBABILITY = 0.02


@dataclass
class Translation:
    """One language's texts in words, and in the other language's words."""

    words: list[str]
    keys: list[str]
    counts: sparse.csr_matrix  # texts by words
    title_counts: sparse.csr_matrix
    glosses: sparse.csr_matrix  # words by the other language's words, over the whole collection
    clusters: sparse.csr_matrix  # words by clusters
    choices: np.ndarray  # for each stored entry of `counts`, a row of `candidate_words`, or -1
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


class Source(NamedTuple):
    corpus: Corpus
    text_category: np.ndarray
    parent: np.ndarray  # of each category; categories are the corpus's first texts


class Translated(NamedTuple):
    """A translation with the details that only users need."""

    translation: Translation
    vocabulary: Vocabulary
    candidates: Candidates
    probability: np.ndarray  # of each candidate, over the whole collection
    confidence: np.ndarray  # of each choice


def gloss_matrix(candidates: Candidates, probability: np.ndarray) -> sparse.csr_matrix:
    return candidates.by_word(np.where(probability >= LEAST_PROBABILITY, probability, 0)) @ candidates.parts


def translate(
    sources: dict[str, Source], dictionary: Dictionary, rejected: Rejected, method: str, seed: int
) -> dict[str, Translated]:
    found = {lang: find_words(source.corpus, dictionary) for lang, source in sources.items()}
    listed = list_candidates({lang: found[lang].vocabulary for lang in found}, dictionary, rejected)
    candidates = {lang: link_candidates(listed[lang], found[OTHER[lang]].vocabulary) for lang in found}
    vectors = {lang: senses.text_vectors(found[lang].counts, *sources[lang][1:]) for lang in found}
    result = {}
    for lang, (vocabulary, counts, title_counts, _) in found.items():
        options, other = candidates[lang], found[OTHER[lang]].counts
        frequency = senses.document_frequency(other)
        prior = senses.first_guess(options, frequency)
        idf = np.log((other.shape[0] + 1) / (frequency + 0.5)).astype(np.float32)
        queries = vectors[lang] @ gloss_matrix(options, prior)
        neighbours = senses.find_neighbours(queries, vectors[OTHER[lang]])
        around = senses.surroundings(neighbours, sources[lang].text_category, other)
        usual = senses.usual_senses(counts, options, prior, around, frequency / max(other.shape[0], 1))
        choices, confidence = senses.choose_senses(counts, options, usual, around)
        translation = Translation(
            words=[word.text for word in vocabulary.words],
            keys=[word.key for word in vocabulary.words],
            counts=counts,
            title_counts=title_counts,
            glosses=gloss_matrix(options, usual),
            clusters=sparse.csr_matrix((len(vocabulary), 0), dtype=np.float32),
            choices=choices,
            candidate_words=options.parts,
        )
        result[lang] = Translated(translation, vocabulary, options, usual, confidence)
    return result
