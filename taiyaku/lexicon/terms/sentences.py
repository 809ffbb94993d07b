"""Finding the English sentences that say what a Japanese sentence says, and aligning their words."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.numeric.ragged import Ragged, Rows, group_max, offsets, only_rows, owners, ranges, row_sums, rows_of, table
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import cells, grouping, paired_dots, ranks, scale_columns, strongest, unit
from taiyaku.numeric.weighting import idf
from taiyaku.shares import note_share
from taiyaku.spelling import is_japanese

MAX_SENTENCES = 150  # of one text that are compared with its partner's
MAX_WORDS = 70  # in a sentence that is aligned
MAX_MATCHES = 60_000
SIMILAR_SENTENCES, SIMILAR_TEXTS = 8, 15
CLOSE = 0.45  # the cosine from which sentences of unpaired texts are aligned too
SETTLED = 0.5  # a sentence that is aligned with so much weight gets no other match
TRANSLATIONS, TEXT_WORDS = 4, 60  # that a search takes of a term, and of a text
TEXT_BUDGET, SENTENCE_BUDGET = 4000, 1500
MATCHES, LEAST_MATCH = 2, 0.06  # of one sentence, and the least weight of each
# Inside paired texts: what adds to two sentences' cosine, the least that titles have, and where a match is sure.
OPENINGS_BONUS, SAME_PLACE_BONUS, TITLES_COSINE, SURE_COSINE = 0.12, 0.04, 0.5, 0.4

# Word alignment
ITERATIONS = 4
NULL = 0.01  # the score of a word's going to nothing
DICTIONARY_COUNT, STARTING_SHARE = 1.5, 0.2  # what a listed pair counts, and at first any two words of a match
NEIGHBOUR_BONUS, SAME_WORD_SHARE = 3.0, 0.5  # for a link diagonally next to another, and beside it
LEAST_LEARNT = 0.1


class Alignment(NamedTuple):
    """A match has a cell for each of its Japanese words (rows) and English words (columns)."""

    matches: Rows  # Japanese sentences by English sentences
    cell_starts: np.ndarray
    source: np.ndarray  # P(the English word comes from this Japanese word)
    target: np.ndarray  # P(the Japanese word goes to this English word)


class SentenceMatcher:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, text_pairs: RowPairs) -> None:
        self.ja, self.en, self.text_pairs = ja, en, text_pairs
        self.shape = len(ja.texts.is_title), len(en.texts.is_title)
        is_japanese_word = np.array(list(map(is_japanese, ja.texts.corpus.surface)), bool)[ja.texts.corpus.tokens]
        self._has_japanese = np.bincount(ja.texts.token_sentence, is_japanese_word, self.shape[0]) > 0
        self.settle(RowPairs(*np.zeros((3, 0), np.int32)))
        # How many content words come before each token.
        self.ja_places, self.en_places = (offsets(each >= 0).astype("i4") for each in (ja.token_term, en.token_root))
        self.en_spans = self.en_places[en.found.start], self.en_places[en.found.end]  # of each occurrence, in those
        self.ja_words = self.ja_places[ja.texts.corpus.sentence_starts], ja.token_term[ja.token_term >= 0]
        self.en_words = self.en_places[en.texts.corpus.sentence_starts], en.token_root[en.token_root >= 0]
        self._ja_terms = table(ja.found.sentence, ja.found.term, 1, (self.shape[0], len(ja))).sign()
        roots = table(owners(self.en_words[0]), self.en_words[1], 1, (self.shape[1], len(en.roots))).sign()
        self._idf = idf(roots)
        self.sentences = self._weighted(roots)
        self._originals = only_rows(self.sentences, en.texts.is_original)
        self._texts = self._by_text(roots, en.texts)

    def settle(self, aligned: RowPairs) -> None:
        """`aligned` are the sentences of the translation memory's units. A weight of 0 rules a pair out."""
        self.aligned = table(*aligned, self.shape)
        self._ruled_out = self.aligned.copy()
        self._ruled_out.data = self._ruled_out.data == 0
        self._open = self._has_japanese & (row_sums(self.aligned) < SETTLED), row_sums(self.aligned.T) < SETTLED

    def translated(self, lexicon: sparse.csr_array) -> sparse.csr_array:
        """Japanese sentences by English roots, between 0 and 1."""
        result = self._ja_terms @ strongest(lexicon, TRANSLATIONS)
        result.data = np.minimum(result.data, 1)
        return result

    def similar_texts(self, translated: sparse.csr_array) -> sparse.csr_array:
        texts = strongest(self._by_text(translated, self.ja.texts), TEXT_WORDS)
        found = as_matrix(*nearest(texts, self._texts, SIMILAR_TEXTS, TEXT_BUDGET), self._texts.shape[0])
        return sparse.csr_array(found.power(2))

    def link(self, translated: sparse.csr_array, wanted: np.ndarray) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The matches, and the most similar sentences anywhere for the `wanted` sentences.

        A sentence that is in no unit matches the likeliest in its paired texts, and the closest anywhere.
        """
        vectors = self._weighted(translated)
        indices, cosines = nearest(
            only_rows(vectors, wanted & self.ja.texts.is_original), self._originals, SIMILAR_SENTENCES, SENTENCE_BUDGET
        )
        close = as_matrix(
            np.where(cosines >= CLOSE, indices, -1)[:, :MATCHES], cosines[:, :MATCHES] ** 3, self.shape[1]
        )
        matches = only_rows(self._within_pairs(vectors).maximum(close), self._open[0]).maximum(self.aligned)
        matches = (matches - matches * self._ruled_out).tocoo()
        short = np.maximum(np.diff(self.ja_words[0])[matches.row], np.diff(self.en_words[0])[matches.col]) <= MAX_WORDS
        kept = np.flatnonzero(short)[np.argsort(-matches.data[short], kind="stable")[:MAX_MATCHES]]
        note_share("matched sentences aligned word by word", len(kept), matches.nnz)
        matched = table(matches.row[kept], matches.col[kept], matches.data[kept], self.shape)
        return matched, as_matrix(indices, cosines**2, self.shape[1])

    def align(self, matches: sparse.csr_array, lexicon: sparse.csr_array) -> tuple[Alignment, sparse.csr_array]:
        """IBM model 1 in both directions, trained to agree, with the lexicon as its prior and a bonus for links
        next to links. Also returns P(root | term), as far as the sentences show it."""
        rows = rows_of(matches)
        sentence = owners(rows[0])
        starts = offsets(np.diff(self.ja_words[0])[sentence] * np.diff(self.en_words[0])[rows[1]])
        pair, term, root = _word_pairs(sentence, rows[1], starts, self.ja_words, self.en_words, *lexicon.shape)
        prior = cells(lexicon, term, root) * DICTIONARY_COUNT
        term_prior = np.asarray(lexicon.sum(1)).ravel() * DICTIONARY_COUNT
        source, target = np.zeros(len(pair), np.float32), np.zeros(len(pair), np.float32)
        heights = np.diff(self.ja_words[0])[sentence]
        counts = np.bincount(pair, np.repeat(rows[2] / heights.clip(1), np.diff(starts)), len(term)) * STARTING_SHARE
        for _ in range(ITERATIONS):
            forward = (counts + prior) / (np.bincount(term, counts, len(term_prior)) + term_prior + 1)[term]
            backward = (counts + prior) / (np.bincount(root, counts + prior)[root] + 1)
            counts = _expect(starts, heights, rows[2], pair, np.sqrt(forward * backward), source, target)
        share = counts / (np.bincount(term, counts)[term] + 1)
        kept = share > LEAST_LEARNT
        learnt = table(term[kept], root[kept], share[kept], lexicon.shape)
        return Alignment(rows, starts, source, target), learnt

    def _weighted(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return unit(scale_columns(matrix, self._idf))

    def _by_text(self, sentences: sparse.csr_array, texts: Texts) -> sparse.csr_array:
        return self._weighted((grouping(texts.sentence_text, len(texts.rows)) @ sentences).sqrt())

    def _within_pairs(self, vectors: sparse.csr_array) -> sparse.csr_array:
        ja_starts, en_starts = self.ja.texts.corpus.text_starts, self.en.texts.corpus.text_starts
        ja_text, en_text, confidence = self.text_pairs
        heights = np.diff(ja_starts)[ja_text].clip(max=MAX_SENTENCES)
        note_share("sentences of paired texts matched freely", heights.sum(), np.diff(ja_starts)[ja_text].sum())
        pair = owners(offsets(heights))
        sentence = ranges(ja_starts[ja_text], ja_starts[ja_text] + heights)
        widths = np.diff(en_starts)[en_text].clip(max=MAX_SENTENCES)
        row = owners(offsets(widths[pair]))
        ja, en = sentence[row], ranges(en_starts[en_text][pair], (en_starts[en_text] + widths)[pair])
        pair = pair[row]
        i, j = ja - ja_starts[ja_text][pair], en - en_starts[en_text][pair]
        # Titles match titles and openings match openings, even where the dictionary knows none of their words.
        score = paired_dots(vectors, self.sentences, ja, en)
        score = score + OPENINGS_BONUS * ((i == 1) & (j == 1)) + SAME_PLACE_BONUS / (1 + abs(i - j))
        score = np.where((i == 0) | (j == 0), (i == j) * np.maximum(score, TITLES_COSINE), score) + 1e-6
        column = offsets(widths)[pair] + j
        mutual = score**2 / group_max(row, score, len(sentence))[row] / group_max(column, score, widths.sum())[column]
        weight = confidence[pair] * np.minimum(score / SURE_COSINE, 1) * mutual
        kept = np.flatnonzero((weight > LEAST_MATCH) & self._open[1][en])
        kept = kept[ranks(ja[kept], weight[kept]) < MATCHES]
        return table(ja[kept], en[kept], weight[kept], self.shape)


@njit(cache=True, nogil=True)
def _word_pairs(
    ja: np.ndarray, en: np.ndarray, starts: np.ndarray, ja_words: Ragged, en_words: Ragged, terms: int, roots: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Number the distinct (term, root) of the cells: each cell's number, and each number's term and root."""
    (ja_starts, ja_terms), (en_starts, en_roots) = ja_words, en_words
    rows = 0
    for sentence in ja:
        rows += ja_starts[sentence + 1] - ja_starts[sentence]
    head, chain = np.full(terms, -1, np.int64), np.empty((rows, 3), np.int64)
    row = 0
    for match in range(len(ja)):
        width = en_starts[en[match] + 1] - en_starts[en[match]]
        for i in range(ja_starts[ja[match] + 1] - ja_starts[ja[match]]):
            term = ja_terms[ja_starts[ja[match]] + i]
            chain[row, 0], chain[row, 1], chain[row, 2] = head[term], en[match], starts[match] + i * width
            head[term] = row
            row += 1
    pair, pair_term, pair_root = np.empty((3, starts[-1]), np.int32)
    number, size = np.full(roots, -1, np.int32), 0
    for term in range(terms):
        first, row = size, head[term]
        while row >= 0:
            for j in range(en_starts[chain[row, 1] + 1] - en_starts[chain[row, 1]]):
                root = en_roots[en_starts[chain[row, 1]] + j]
                if number[root] < first:
                    number[root], pair_term[size], pair_root[size] = size, term, root
                    size += 1
                pair[chain[row, 2] + j] = number[root]
            row = chain[row, 0]
    return pair, pair_term[:size], pair_root[:size]


@njit(cache=True, nogil=True)
def _expect(
    starts: np.ndarray,
    heights: np.ndarray,
    weights: np.ndarray,
    pair: np.ndarray,
    affinity: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
) -> np.ndarray:
    """Replace the posteriors, and return each word pair's expected count."""
    counts = np.zeros(len(affinity))
    old = np.zeros((MAX_WORDS + 2, MAX_WORDS + 2), np.float32)
    across, down = np.zeros(MAX_WORDS), np.zeros(MAX_WORDS)
    for match in range(len(heights)):
        first, height = starts[match], heights[match]
        width = (starts[match + 1] - first) // max(height, 1)
        for i in range(height + 1):
            for j in range(width + 1):
                cell = first + i * width + j
                old[i + 1, j + 1] = source[cell] * target[cell] if i < height and j < width else 0
        down[:] = NULL
        for i in range(height):
            across[i] = NULL
            for j in range(width):
                near = old[i, j] + old[i + 2, j + 2] + old[i, j + 2] + old[i + 2, j]
                near += SAME_WORD_SHARE * (old[i, j + 1] + old[i + 2, j + 1] + old[i + 1, j] + old[i + 1, j + 2])
                score = affinity[pair[first + i * width + j]] * (1 + NEIGHBOUR_BONUS * near)
                source[first + i * width + j] = score
                across[i] += score
                down[j] += score
        for i in range(height):
            for j in range(width):
                cell = first + i * width + j
                source[cell], target[cell] = source[cell] / down[j], source[cell] / across[i]
                counts[pair[cell]] += weights[match] * np.sqrt(source[cell] * target[cell])
    return counts
