"""The phrase that word alignment puts opposite a term, in each sentence that has a match."""

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.terms.collection import View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.parts import Parts
from taiyaku.numeric.ragged import offer, offsets, owners, ranges, row_sums, table
from taiyaku.numeric.vectors import cells, paired_dots, strongest

SAMPLED_USES = 100
FITS_KEPT, LEAST_FIT = 6, 0.01  # for one occurrence in one match
LEAST_WIN = 0.15  # the fit from which the best phrase counts as the occurrence's translation
PROPOSED = 5
LEARNT_MEANINGS = 3  # of a term, where it is a part of a longer one
UNSEEN_MATCH = 0.3


class WordAlignment(EvidenceKind):
    rising = ("aligned_",)
    relative = ("aligned_count", "aligned_wins", "aligned_family")
    weight = 4.0

    def prepare(self, view: View) -> None:
        collection, matcher = self.collection, self.collection.matcher
        ja, en = collection.ja.found, collection.en.found
        alignment, learnt = matcher.align(view.matches, view.lexicon)
        self._learnt = strongest(learnt, LEARNT_MEANINGS) @ collection.en.usual_words
        self._learnt.resize(collection.glosses.words.shape)

        # A row for each sampled occurrence and each match of its sentence.
        starts, others, weights = alignment.matches
        sample = ja.sample(view.terms, SAMPLED_USES)[1]
        sentence = ja.sentence[sample]
        match = ranges(starts[sentence], starts[sentence + 1])
        sample = sample[owners(offsets(np.diff(starts)[sentence]))]
        before = matcher.ja_words[0][ja.sentence[sample]]
        spans = matcher.ja_places[ja.start[sample]] - before, matcher.ja_places[ja.end[sample]] - before
        english = en.sentence_starts, en.term, *matcher.en_spans
        phrase, fit = _best_fits(match, *spans, others, tuple(alignment)[1:], english, matcher.en_words[0])

        term, weight, shape = ja.term[sample], weights[match], (len(collection.ja), len(collection.en))
        row, place = np.nonzero(phrase >= 0)
        self._fits = table(term[row], phrase[row, place], weight[row] * fit[row, place], shape)
        won = fit[:, 0] >= LEAST_WIN
        self._wins = table(term[won], phrase[won, 0], weight[won], shape)
        self._family_wins = self._wins @ collection.en.families
        self._leaving = np.bincount(term, weight, shape[0]) + UNSEEN_MATCH
        self._arriving = np.bincount(en.term, row_sums(view.matches.T)[en.sentence]) + UNSEEN_MATCH

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        keys = [self.collection.ja.keys[term] for term in terms.tolist()]
        return {"learnt": self.collection.pieces.parts(keys, self._learnt)}

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return strongest(self._fits[terms], PROPOSED)

    def measure(self, pairs: Shortlists) -> Features:
        """A phrase wins an occurrence if it fits best there. Its family is its inflections: save, saved, saving."""
        fits, wins = cells(self._fits, pairs.ja, pairs.en), cells(self._wins, pairs.ja, pairs.en)
        family = paired_dots(self._family_wins, self.collection.en.families, pairs.ja, pairs.en)
        leaving, sampled_share = self._leaving[pairs.ja], SAMPLED_USES / self.collection.ja.frequency[pairs.ja]
        return {
            "aligned_count": fits,
            "aligned_forward": fits / leaving,
            "aligned_backward": fits / self._arriving[pairs.en] / sampled_share.clip(max=1),
            "aligned_wins": wins,
            "aligned_win_share": wins / leaving,
            "aligned_family": family,
            "aligned_family_share": family / leaving,
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return np.sqrt(pairs.column("aligned_forward") * pairs.column("aligned_backward").clip(max=1))


@njit(cache=True, nogil=True)
def _best_fits(
    matches: np.ndarray,
    firsts: np.ndarray,
    ends: np.ndarray,
    others: np.ndarray,
    alignment: tuple,
    english: tuple,
    word_starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For spans of Japanese words in matches, the phrases that fit best, and their fits.

    A fit is the share of the phrase's words that come from the span, times the share of the span's that go there.
    """
    (cell_starts, source, target), (phrase_starts, phrases, en_firsts, en_ends) = alignment, english
    best = np.full((len(matches), FITS_KEPT), -1, np.int32)
    fits = np.full((len(matches), FITS_KEPT), LEAST_FIT, np.float32)
    came, went = np.zeros((2, np.diff(word_starts).max() + 1))  # running sums over the English words
    for row, match in enumerate(matches):
        other = others[match]
        width = word_starts[other + 1] - word_starts[other]
        for j in range(width):
            came[j + 1], went[j + 1] = came[j], went[j]
            for i in range(firsts[row], ends[row]):
                came[j + 1] += source[cell_starts[match] + i * width + j]
                went[j + 1] += target[cell_starts[match] + i * width + j]
        for found in range(phrase_starts[other], phrase_starts[other + 1]):
            a, b = en_firsts[found] - word_starts[other], en_ends[found] - word_starts[other]
            fit = (came[b] - came[a]) / (b - a) * (went[b] - went[a]) / max(ends[row] - firsts[row], 1)
            if fit > fits[row, -1]:
                offer(best[row], fits[row], phrases[found], fit)
    return best, fits
