"""Aligning the sentences of paired texts, with a model that is fitted to them by EM."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.memory import bands, lattice
from taiyaku.lexicon.memory.lattice import EN_GAP, IMPOSSIBLE, JA_GAP, MATCH, SHAPES, BeadModel, Sentences
from taiyaku.lexicon.memory.passages import TITLE, Passages
from taiyaku.lexicon.memory.translations import Translations
from taiyaku.lexicon.memory.words import LinkedWords, Words
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.numeric.ragged import offsets, owners, ranges, rows_of, table
from taiyaku.numeric.vectors import cells, row_range, strongest
from taiyaku.spelling import is_japanese

ROUNDS = 3
LEAST_BEAD = 0.005  # the probability under which a bead is forgotten
LEARNT_FROM = 0.5
WORD_WEIGHT = 0.5  # each link is counted from both of its ends

# What is assumed until the texts show better, and how many beads that assumption is worth.
USUAL_STEPS = np.array([[0.9, 0.05, 0.05], [0.5, 0.3, 0.2], [0.6, 0, 0.4]])
USUAL_SHAPES = np.array([0.9, 0.04, 0.04, 0.005, 0.005, 0.005])
USUAL_DISAGREEMENT, USUAL_LENGTH_RATIO = 0.05, 2.4
USUAL_LOG_LENGTH, USUAL_LENGTH_VARIANCE = 4.2, 0.6
PRIOR_BEADS = 50

# A word's rate in a text leans on its rate in the collection by this many words, and likewise that rate on 0.
TEXT_PRIOR_WORDS, COLLECTION_PRIOR_WORDS = 150, 2000
RECURRENCE = 0.3  # how often a word that stands once in a text is expected in the rest of it


class Bead(NamedTuple):
    """Runs of sentences that may translate each other."""

    pair: int  # of texts
    ja: int  # the first sentence
    en: int
    ja_count: int
    en_count: int
    probability: float  # given that the texts are a pair


class Beads(NamedTuple):
    """The fields of Bead, as columns."""

    pair: np.ndarray
    ja: np.ndarray
    en: np.ndarray
    ja_count: np.ndarray
    en_count: np.ndarray
    probability: np.ndarray

    @staticmethod
    def of(rows: Sequence[tuple]) -> "Beads":
        columns = np.array(rows, float).reshape(-1, len(Beads._fields)).T
        return Beads._make([*columns[:-1].astype(np.int64), columns[-1]])

    def rows(self) -> Iterator[Bead]:
        return map(Bead, *(column.tolist() for column in self))

    def take(self, rows: np.ndarray) -> "Beads":
        return Beads(*(column[rows] for column in self))


class SentenceAligner:
    def __init__(self, ja: Passages, en: Passages, vocabulary: LinkedWords) -> None:
        self.ja, self.en, self.vocabulary = ja, en, vocabulary
        self.translations = Translations(vocabulary)
        self._rates = _rates(ja, vocabulary.ja), _rates(en, vocabulary.en)
        self._characters = _characters(ja), _characters(en)
        self._scratch = np.full(max(vocabulary.links.shape), -1, np.int64)
        self._length_ratio = USUAL_LENGTH_RATIO
        self._fit(Beads.of([]), np.zeros(0))

    def align(self, ja_texts: np.ndarray, en_texts: np.ndarray, confidence: np.ndarray) -> Beads:
        """Of these pairs of texts. The model learns from each as far as its `confidence` goes."""
        ja_starts, en_starts = self.ja.corpus.text_starts, self.en.corpus.text_starts
        bounds = np.column_stack(
            [ja_starts[ja_texts], ja_starts[ja_texts + 1], en_starts[en_texts], en_starts[en_texts + 1]]
        )
        translated = self.translated()
        found = [self._band(translated, *each) for each in bounds.tolist()]
        firsts = bounds[:, ::2].tolist()
        beads = self._beads(firsts, found)
        for _ in range(ROUNDS - 1):
            likely = beads.take((beads.probability > LEARNT_FROM) & (confidence[beads.pair] > LEARNT_FROM))
            self._fit(likely, confidence[likely.pair] * likely.probability)
            beads = self._beads(firsts, found)
        return beads

    def translated(self) -> sparse.csr_array:
        """Japanese sentences by the English words that they are likely to bring."""
        return self.vocabulary.ja.sentences @ strongest(self.translations.forward, 3)

    def evidence_alone(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """The log ratio of single sentences, with no regard to their neighbours or blocks."""
        band, model = bands.whole_band(1, 1), self._model._replace(edges=np.zeros(2), kinds=np.zeros(2))
        pairs = zip(ja.tolist(), en.tolist(), strict=True)
        return np.array([self._scores(firsts, band, model)[0, 0, 0] for firsts in pairs])

    @property
    def in_step(self) -> np.ndarray:
        """The probability that a bead is followed by another, with no gap."""
        return np.exp(self._model.steps[MATCH, MATCH])

    def length_ratio(self, beads: Beads) -> np.ndarray:
        """Of the Japanese to the English; 1 is usual."""
        ja, en = self._lengths(beads)
        return (ja + 1) / (en + 1)

    def length_deviation(self, beads: Beads) -> np.ndarray:
        """In standard deviations, so that a short label may be twice as long as usual and a paragraph may not."""
        return np.log(self.length_ratio(beads)) / np.sqrt(lattice.usual_variance(*self._lengths(beads)))

    @property
    def japanese_is_translation(self) -> bool:
        """Translators split sentences more often than they join them."""
        return bool(np.exp(self._model.shapes) @ (SHAPES[:, 0] - SHAPES[:, 1]) >= 0)

    def completeness(self, beads: Beads) -> np.ndarray:
        return self.completeness_by_side(beads).mean(0)

    def completeness_by_side(self, beads: Beads) -> np.ndarray:
        """A row for the Japanese words, and one for the English."""
        return self.translations.completeness(*self._runs(beads))

    def names_missed(self, beads: Beads) -> np.ndarray:
        return self.translations.names_missed(*self._runs(beads))

    def _lengths(self, beads: Beads) -> tuple[np.ndarray, np.ndarray]:
        ja, en = (side.length_sums for side in self._sides)
        return ja[beads.ja + beads.ja_count] - ja[beads.ja], en[beads.en + beads.en_count] - en[beads.en]

    def _runs(self, beads: Beads) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Beads by their sentences, in each language."""
        ja, en = (
            table(owners(offsets(count)), ranges(first, first + count), 1, (len(first), len(side)))
            for side, first, count in ((self.ja, beads.ja, beads.ja_count), (self.en, beads.en, beads.en_count))
        )
        return ja, en

    def _band(self, translated: sparse.csr_array, ja: int, ja_end: int, en: int, en_end: int) -> bands.Band:
        if (ja_end - ja) * (en_end - en) <= bands.WHOLE:
            return bands.whole_band(ja_end - ja, en_end - en)
        return bands.landmark_band(
            row_range(translated, ja, ja_end), row_range(self.vocabulary.en.sentences, en, en_end)
        )

    def _scores(self, firsts: tuple[int, int], band: bands.Band, model: BeadModel) -> np.ndarray:
        ja, en = self._sides
        forward = lattice.word_evidence(ja, en, firsts[0], firsts[1], band[0], band[1], self._scratch)
        backward = lattice.word_evidence(en, ja, firsts[1], firsts[0], band[2], band[3], self._scratch)
        return lattice.bead_evidence(ja, en, model, firsts, band, (forward, backward))

    def _beads(self, firsts: list[list[int]], found: list[bands.Band]) -> Beads:
        model, tables = self._model, [np.zeros((0, 4))]
        for (ja, en), band in zip(firsts, found, strict=True):
            scores = self._scores((ja, en), band, model)
            likely = lattice.likely_beads(scores, band[0], band[1], model.steps, model.shapes, LEAST_BEAD)
            likely[:, :2] += ja, en
            tables.append(likely)
        rows = np.concatenate(tables)
        ja, en, shape = rows[:, :3].T.astype(np.int64)
        pair = owners(offsets(list(map(len, tables[1:]))))
        return Beads(pair, ja, en, SHAPES[shape, 0], SHAPES[shape, 1], rows[:, 3])

    def _fit(self, beads: Beads, weight: np.ndarray) -> None:
        """Sentences that were left untranslated show how the texts run, but not how words are translated."""
        (narrow, wide), (en_narrow, en_wide) = self._characters
        ja_runs, en_runs = self._runs(beads)
        japanese, latin, english = ja_runs @ wide, ja_runs @ narrow, en_runs @ (en_narrow + en_wide)
        translated = np.flatnonzero(japanese > latin / 2)
        prior = PRIOR_BEADS * 20
        beyond = (english - latin)[translated].sum()
        self._length_ratio = max((beyond + prior * USUAL_LENGTH_RATIO) / (japanese[translated].sum() + prior), 1)
        self.translations.fit(ja_runs[translated], en_runs[translated])

        lengths = narrow + self._length_ratio * wide, en_narrow + self._length_ratio * en_wide
        logs = np.log(np.concatenate(lengths) + 2)
        mean = (logs.sum() + PRIOR_BEADS * USUAL_LOG_LENGTH) / (len(logs) + PRIOR_BEADS)
        variance = (((logs - mean) ** 2).sum() + PRIOR_BEADS * USUAL_LENGTH_VARIANCE) / (len(logs) + PRIOR_BEADS)
        shapes = np.array([weight[(beads.ja_count == a) & (beads.en_count == b)].sum() for a, b in SHAPES])
        body = self.ja.kind[beads.ja] != TITLE
        ja, en = beads.ja[body], beads.en[body]
        self._model = BeadModel(
            steps=_log_shares(_count_steps(beads, weight) + PRIOR_BEADS * USUAL_STEPS),
            shapes=_log_shares(shapes + PRIOR_BEADS * USUAL_SHAPES),
            edges=_agreement(self.ja.opens_block[ja], self.en.opens_block[en]),
            kinds=_agreement(self.ja.kind[ja], self.en.kind[en]),
            length_mean=mean,
            length_variance=variance,
            word_weight=WORD_WEIGHT,
        )
        words = self.vocabulary.ja, self.vocabulary.en
        self._sides = [
            Sentences(
                *rows_of(each.sentences)[:2],
                rate,
                missed,
                *rows_of(odds),
                np.append(0, np.cumsum(length)),
                side.kind,
                side.opens_block,
            )
            for side, each, rate, (missed, odds), length in zip(
                (self.ja, self.en), words, self._rates, self.translations.evidence(), lengths, strict=True
            )
        ]


def _rates(passages: Passages, words: Words) -> np.ndarray:
    """For each word of each sentence, its share of the words in the text's other sentences."""
    word = words.sentences.indices
    text = passages.text[owners(words.sentences.indptr)]
    overall = np.bincount(word)[word] / (len(word) + COLLECTION_PRIOR_WORDS)
    counts = cells(table(text, word, 1, (len(passages.corpus), len(words.names))), text, word)
    expected = counts - 1 + RECURRENCE + TEXT_PRIOR_WORDS * overall
    return (expected / (np.bincount(text)[text] + TEXT_PRIOR_WORDS)).astype(np.float32)


def _characters(passages: Passages) -> tuple[np.ndarray, np.ndarray]:
    """How many other characters each sentence has, and how many Japanese ones. A reading in brackets has none."""
    corpus = passages.corpus
    sizes = np.array(list(map(len, corpus.surface)), int) * (corpus.pos != Pos.READING)
    wide = np.array(list(map(is_japanese, corpus.surface)), bool)
    sentence = owners(corpus.sentence_starts)
    narrow = (sizes * ~wide)[corpus.tokens] + (corpus.spaced & ~wide[corpus.tokens])
    return np.bincount(sentence, narrow, len(passages)), np.bincount(
        sentence, (sizes * wide)[corpus.tokens], len(passages)
    )


def _count_steps(beads: Beads, weight: np.ndarray) -> np.ndarray:
    """Between two beads, the Japanese gaps come before the English ones."""
    within = beads.pair[1:] == beads.pair[:-1]
    ja = (beads.ja[1:] - (beads.ja + beads.ja_count)[:-1])[within]
    en = (beads.en[1:] - (beads.en + beads.en_count)[:-1])[within]
    weight = weight[1:][within]
    counts = np.zeros((3, 3))
    counts[MATCH] = [weight @ ((ja == 0) & (en == 0)), weight @ (ja > 0), weight @ ((ja == 0) & (en > 0))]
    counts[JA_GAP] = [weight @ ((ja > 0) & (en == 0)), weight @ (ja - 1).clip(0, 5), weight @ ((ja > 0) & (en > 0))]
    counts[EN_GAP, [MATCH, EN_GAP]] = weight @ (en > 0), weight @ (en - 1).clip(0, 5)
    return counts


def _log_shares(counts: np.ndarray) -> np.ndarray:
    return np.log(counts / counts.sum(-1, keepdims=True), out=np.full(counts.shape, IMPOSSIBLE), where=counts > 0)


def _agreement(ja: np.ndarray, en: np.ndarray) -> np.ndarray:
    """The log ratios, of beads to unrelated sentences, for differing and for agreeing in a value."""
    shared = sum((ja == value).mean() * (en == value).sum() for value in np.unique(ja))
    by_chance = (len(ja) - shared + PRIOR_BEADS * 0.4) / (len(ja) + PRIOR_BEADS)
    in_beads = ((ja != en).sum() + PRIOR_BEADS * USUAL_DISAGREEMENT) / (len(ja) + PRIOR_BEADS)
    return np.log([max(in_beads / by_chance, 0.02), (1 - in_beads) / (1 - by_chance)])
