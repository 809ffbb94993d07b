"""What surrounds each word: its neighbours, its case frames and its categories."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.senses.words import FoundWords
from taiyaku.lexicon.text.corpus import Corpus, Pos
from taiyaku.lexicon.text.frames.clause import CASES
from taiyaku.lexicon.text.frames.japanese import case_frames
from taiyaku.numeric.vectors import unit
from taiyaku.numeric.weighting import document_frequency, positive_pmi

MOST_WORDS = 15_000
LEAST_FREQUENCY = 4
OCCURRENCES_PER_WORD = 300  # a sample of this size says what more would
WINDOW = 3


def context_vectors(corpus: Corpus, found: FoundWords, text_category: np.ndarray, seed: int) -> sparse.csr_matrix:
    """Unit rows of positive PMI, one a word; empty for all but the frequent words."""
    frequency = np.array(found.vocabulary.frequency, np.int64)
    size = len(frequency)
    frequent = np.argsort(-frequency, kind="stable")[:MOST_WORDS]
    share = np.zeros(size + 1, np.float32)  # of its occurrences that are read; the last is for "no word"
    share[frequent] = OCCURRENCES_PER_WORD / frequency[frequent] * (frequency[frequent] >= LEAST_FREQUENCY)
    share[found.type_words[corpus.pos == Pos.NUMBER]] = 0

    random = np.random.default_rng(seed)
    singles = np.flatnonzero(random.random(len(corpus.tokens), np.float32) < share[found.type_words][corpus.tokens])
    sampled = random.random(len(found.phrases[2])) < share[found.phrases[2]]
    starts, ends, words = (
        np.concatenate([single, phrase[sampled]])
        for single, phrase in zip(
            (singles, singles + 1, found.type_words[corpus.tokens[singles]]), found.phrases, strict=True
        )
    )
    sentences = np.searchsorted(corpus.sentence_starts, starts, side="right") - 1
    first, last = corpus.sentence_starts[sentences], corpus.sentence_starts[sentences + 1]

    def tally(rows: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_matrix:
        kept = (columns >= 0) & (share[rows] > 0)
        return sparse.csr_matrix((np.ones(kept.sum(), np.float32), (rows[kept], columns[kept])), (size, width))

    def word_at(places: np.ndarray) -> np.ndarray:
        return found.type_words[corpus.tokens[places]].astype(np.int64)

    around = np.concatenate([[starts - 1 - step, ends + step] for step in range(WINDOW)])
    inside = (around >= first) & (around < last)
    texts = np.searchsorted(corpus.text_starts, sentences, side="right") - 1
    blocks = [
        tally(np.broadcast_to(words, around.shape)[inside], word_at(around[inside]), size),
        *(tally(words[inside[side]], corpus.tokens[around[side][inside[side]]], len(corpus.pos)) for side in (0, 1)),
        tally(words, text_category[texts], len(text_category)),
    ]
    if corpus.lang == "ja":
        frames = case_frames(corpus)
        verbs, nouns = word_at(frames.verb), word_at(frames.noun_head)
        for own, other in ((verbs, nouns), (nouns, verbs)):
            blocks.append(tally(own, other * len(CASES) + frames.case, size * len(CASES)))
    counts = sparse.hstack(blocks, "csr")
    vectors = positive_pmi(counts)
    vectors.data *= document_frequency(counts)[vectors.indices] > 1  # a context of one word joins it to none
    vectors.eliminate_zeros()
    return unit(vectors)
