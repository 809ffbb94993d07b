"""What surrounds each term: its neighbours, its case frames and its categories."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.lexicon.text.corpus import GRAMMAR
from taiyaku.lexicon.text.frames.clause import CASES
from taiyaku.lexicon.text.frames.japanese import case_frames
from taiyaku.numeric.ragged import table
from taiyaku.numeric.vectors import unit
from taiyaku.numeric.weighting import document_frequency, positive_pmi

OCCURRENCES_PER_TERM = 300  # a sample of this size says what more would
WINDOW = 3


def context_vectors(found: Occurrences, terms: np.ndarray) -> sparse.csr_array:
    """Unit rows of positive PMI, one for each of `terms`."""
    texts, corpus = found.texts, found.texts.corpus
    owner, sample = found.sample(terms, OCCURRENCES_PER_TERM)
    starts, ends, sentences = found.start[sample], found.end[sample], found.sentence[sample]
    lemmas, type_lemma = np.unique(corpus.lemma, return_inverse=True)
    lemma, is_content = type_lemma[corpus.tokens], ~np.isin(corpus.pos, GRAMMAR)[corpus.tokens]

    def tally(kept: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
        return table(np.broadcast_to(owner, kept.shape)[kept], columns[kept], 1, (len(terms), width))

    around = np.concatenate([[starts - 1 - step, ends + step] for step in range(WINDOW)])
    inside = (around >= corpus.sentence_starts[sentences]) & (around < corpus.sentence_starts[sentences + 1])
    around[~inside] = 0
    blocks = [
        tally(inside & is_content[around], lemma[around], len(lemmas)),
        *(tally(inside[side], lemma[around[side]], len(lemmas)) for side in (0, 1)),
        table(owner, texts.category[texts.sentence_text[sentences]], 1, (len(terms), texts.categories)),
    ]
    if corpus.lang == "ja":
        frames, last_tokens = case_frames(corpus), table(owner, ends - 1, 1, (len(terms), len(lemma)))
        for own_end, other in ((frames.verb_end, frames.noun_head), (frames.noun_end, frames.verb)):
            slots = lemma[other] * len(CASES) + frames.case
            blocks.append(last_tokens @ table(own_end - 1, slots, 1, (len(lemma), len(lemmas) * len(CASES))))
    counts = sparse.hstack(blocks, "csr")
    vectors = positive_pmi(counts)
    vectors.data *= document_frequency(counts)[vectors.indices] > 1  # a context of one term joins it to none
    vectors.eliminate_zeros()
    return unit(vectors)
