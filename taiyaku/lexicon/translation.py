"""Two corpora, each translated into the other's words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon import sense_clusters, senses
from taiyaku.lexicon.candidates import Candidates, Rejected, link_candidates, list_candidates
from taiyaku.lexicon.contexts import context_vectors
from taiyaku.lexicon.corpus import Corpus
from taiyaku.lexicon.dictionary import Dictionary
from taiyaku.lexicon.words import Vocabulary, find_words
from taiyaku.progress import track

OTHER = {"ja": "en", "en": "ja"}
# A rarer gloss adds more noise and work to a translated text than it is worth.
LEAST_PROBABILITY, LEAST_PROBABILITY_IN_SEARCH = 0.02, 0.08


@dataclass
class Translation:
    """One language's texts in words, and in the other language's words."""

    words: list[str]
    keys: list[str]
    counts: sparse.csr_matrix  # texts by words
    title_counts: sparse.csr_matrix
    glosses: sparse.csr_matrix  # words by the other language's words, over the whole collection
    clusters: sparse.csr_matrix  # words by clusters
    choices: np.ndarray  # for each stored entry of `counts`, a row of `candidate_words`, or -1; empty to keep all
    candidate_words: sparse.csr_matrix  # candidate translations by the other language's words

    @cached_property
    def chosen(self) -> sparse.csr_matrix:
        """Texts by the other language's words, with the senses chosen in context."""
        if not len(self.choices):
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


@dataclass
class Neighbourhood:
    nearest: sparse.csr_matrix  # texts by the other language's texts


class Evidence(NamedTuple):
    """For each candidate."""

    probability: np.ndarray  # over the whole collection
    dictionary_share: np.ndarray
    nearby_use: np.ndarray
    cluster_fit: np.ndarray


class Translated(NamedTuple):
    """A translation with the details that only users need."""

    translation: Translation
    vocabulary: Vocabulary
    candidates: Candidates
    evidence: Evidence
    neighbourhood: Neighbourhood
    choices: np.ndarray  # as in the translation, but filled in even where that keeps all senses
    confidence: np.ndarray  # of each choice


def gloss_matrix(
    candidates: Candidates, probability: np.ndarray, least: float = LEAST_PROBABILITY
) -> sparse.csr_matrix:
    return candidates.by_word(np.where(probability >= least, probability, 0)) @ candidates.parts


def translate(
    sources: dict[str, Source], dictionary: Dictionary, rejected: Rejected, method: str, seed: int
) -> dict[str, Translated]:
    """`method` is clustered, context (no clusters), first (the dictionary's first gloss) or all (every gloss alike)."""
    found = {lang: find_words(source.corpus, dictionary) for lang, source in sources.items()}
    frequency = {lang: senses.document_frequency(found[lang].counts) for lang in found}
    listed = list_candidates({lang: found[lang].vocabulary for lang in found}, dictionary, rejected)
    vectors = {lang: senses.text_vectors(found[lang].counts, *sources[lang][1:]) for lang in found}
    contexts = {
        lang: context_vectors(source.corpus, found[lang], source.text_category, seed)
        for lang, source in sources.items()
        if method == "clustered"
    }
    result = {}
    for lang in track(sources, "choosing senses", unit="languages"):
        own, other = found[lang], found[OTHER[lang]]
        candidates = link_candidates(listed[lang], other.vocabulary)
        prior = senses.first_guess(candidates, frequency[OTHER[lang]])
        clusters, fit = sparse.csr_matrix((len(own.vocabulary), 0), dtype=np.float32), np.zeros(len(prior))
        if contexts:
            clusters = sense_clusters.cluster_words(contexts[lang], candidates, prior, seed)
            borrowed = sense_clusters.mates_translations(clusters, candidates, prior)
            sense_clusters.borrow(listed[lang], borrowed, other.vocabulary)
            candidates = link_candidates(listed[lang], other.vocabulary)
            prior = senses.first_guess(candidates, frequency[OTHER[lang]])
            fit = sense_clusters.cluster_fit(borrowed, contexts[OTHER[lang]], candidates)

        if method in ("clustered", "context"):
            glosses = gloss_matrix(candidates, prior, LEAST_PROBABILITY_IN_SEARCH)
            nearest = senses.find_neighbours(vectors[lang], glosses, vectors[OTHER[lang]])
        else:
            nearest = sparse.csr_matrix((own.counts.shape[0], other.counts.shape[0]), dtype=np.float32)
        around = senses.surroundings(nearest, sources[lang].text_category, other.counts)
        nearby, anywhere = senses.nearby_use(own.counts, candidates, around)
        if method == "first":
            scores = candidates.heaviest()
        elif method == "all":
            scores = np.ones(len(prior))
        else:
            scores = (
                prior
                * sense_clusters.favour(fit)
                * senses.use_factor(nearby, anywhere, frequency[lang][candidates.word])
            )
        usual = candidates.shares(scores)
        choices, confidence = senses.choose_senses(own.counts, candidates, usual, around)
        confidence *= np.append(candidates.trust, 0)[choices]

        translation = Translation(
            words=[word.text for word in own.vocabulary.words],
            keys=[word.key for word in own.vocabulary.words],
            counts=own.counts,
            title_counts=own.title_counts,
            glosses=gloss_matrix(candidates, usual),
            clusters=clusters,
            choices=choices[:0] if method == "all" else choices,
            candidate_words=candidates.parts,
        )
        evidence = Evidence(usual, candidates.shares(candidates.weight), nearby, fit)
        result[lang] = Translated(
            translation, own.vocabulary, candidates, evidence, Neighbourhood(nearest), choices, confidence
        )
    return result
