"""Which Japanese expressions deserve a glossary entry, and in what order. Neither changes a pair's confidence."""

import numpy as np

from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.evidence import Pairs
from taiyaku.lexicon.terms.general_language import ZIPF_OF_CERTAINTY, english_zipf, japanese_zipf
from taiyaku.lexicon.terms.japanese import NAME, NOUN, JapaneseTerms
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.numeric.vectors import distinct, ranks

LEAST_ALONE = 0.15  # the share of its uses in which a term is no part of a longer compound
STOCK_USES, STOCK_SHARE = 5, 0.9  # so much of so many uses in one repeated sentence makes a stock phrase
# What joins any noun as grammar does, and makes no new term of it: "each", "inside", "the whole of", "for use in".
FREE_OPENINGS = ("各", "全", "本", "同", "当", "他", "諸", "両", "複数", "現在", "毎")
FREE_ENDINGS = (
    *("内", "外", "上", "下", "中", "間", "前", "後", "時", "側", "用", "向け", "的", "済み", "付き", "つき"),
    *("全体", "全部", "自体", "自身", "同士", "以下", "以内", "関連", "部分", "可能"),
)
LEAST_IDENTIFIERS = 3  # different ones after a noun, for it to be their label

RAREST = 2.0  # in Zipf's unit: what is rarer in general language than this is no more telling
FURTHER_WORD = 1.0  # how much rarer than its rarest word a compound is taken to be, for each further word
UNREMARKABLE = 0.5  # any collection has everyday words that are so much commoner in it
NOT_A_NOUN = 0.5  # what a verb or an adjective counts
UNATTESTED = 0.6  # and what is neither in the dictionary nor ever a heading or label, and may be a passing combination
EVERYDAY_ZIPF, EVERYDAY = 4.0, 0.5  # and a pair so common in both languages that any translator knows it
SERIES_POWER = 0.25


def is_term(collection: Collection, best: Pairs) -> np.ndarray:
    """For the term of each pair: False for a fragment, a stock phrase and a free combination of words."""
    ja, known = collection.ja, collection.glosses.known
    return (~is_fragment(ja) & (known | ~is_stock_phrase(ja) & ~is_free_combination(ja)))[best.ja]


def is_fragment(ja: JapaneseTerms) -> np.ndarray:
    traits = ja.traits
    return (traits["ja_alone"] < LEAST_ALONE) & (traits["ja_heading"] == 0) | (traits["ja_length"] == 1)


def is_stock_phrase(ja: JapaneseTerms) -> np.ndarray:
    repeated = ja.found.commonest(ja.texts.sentence_form[ja.found.sentence])[1]
    return (ja.frequency >= STOCK_USES) & (repeated >= STOCK_SHARE) & (ja.traits["ja_heading"] == 0)


def is_free_combination(ja: JapaneseTerms) -> np.ndarray:
    """A phrase with a particle, a noun with an affix that any noun takes, or a label. A name is none of these."""
    texts = ja.texts
    opening = texts.where(*FREE_OPENINGS) | (texts.corpus.pos[texts.corpus.tokens] == Pos.SUFFIX)
    affixed = opening[ja.start] | texts.where(*FREE_ENDINGS)[ja.end - 1]
    is_free = affixed | (ja.traits["ja_phrasal"] > 0) | _labels_an_identifier(ja)
    return (ja.kind != NAME) & (ja.traits["ja_tokens"] > 1) & is_free


def _labels_an_identifier(ja: JapaneseTerms) -> np.ndarray:
    """As in 列 B and コマンド grep: the noun only says what the Latin word is. Not an acronym, as in 動的 IP."""
    texts, corpus = ja.texts, ja.texts.corpus
    is_acronym = np.array([len(surface) > 1 and surface.isupper() for surface in corpus.surface], bool)
    is_identifier = ((corpus.pos == Pos.LATIN) & ~is_acronym)[corpus.tokens]
    label = texts.before(corpus.tokens, -1)
    places = np.flatnonzero(is_identifier & (label >= 0))
    labelled = np.unique([label[places], corpus.tokens[places]], axis=1)
    identifiers = np.bincount(labelled[0], minlength=len(corpus.surface))
    return (is_identifier & (identifiers[label] >= LEAST_IDENTIFIERS))[ja.end - 1]


def keyness(collection: Collection, best: Pairs) -> np.ndarray:
    """For each term with its best phrase: log(1 + its sentences) × log10(its rate here / its rate in general language).

    The ratio is the lesser of the two languages', so an everyday word on either side sinks the pair. A sentence that
    is repeated counts once, and so does a heading, whatever its numbers.
    """
    ja, en, found = collection.ja, collection.en, collection.ja.found
    forms = len(ja.texts.sentence_form) + 1
    form = np.where(found.fills_sentence, 0, ja.texts.sentence_form[found.sentence] + 1)
    uses = distinct(found.term.astype(np.int64) * forms + form)
    sentences = (np.bincount(uses // forms, minlength=len(ja)) * ja.traits["ja_alone"].clip(LEAST_ALONE))[best.ja]
    here = ZIPF_OF_CERTAINTY + np.log10(sentences / len(ja.token_term))

    english = english_zipf(en)[best.en] - FURTHER_WORD * (en.traits["en_words"][best.en].astype(np.float32) - 1)
    japanese = japanese_zipf(ja)[best.ja]
    general = np.maximum(japanese, english).clip(RAREST)
    attested = collection.glosses.known | (ja.traits["ja_heading"] > 0)
    weight = np.where(np.isin(ja.kind, (NOUN, NAME)), 1, NOT_A_NOUN) * np.where(attested, 1, UNATTESTED)
    score = np.log1p(sentences) * (here - general - UNREMARKABLE).clip(0) * weight[best.ja]
    score *= np.where(np.minimum(japanese, english) >= EVERYDAY_ZIPF, EVERYDAY, 1)
    return score * (1 + _place_in_series(collection, best.ja, score)) ** -SERIES_POWER


def _place_in_series(collection: Collection, terms: np.ndarray, score: np.ndarray) -> np.ndarray:
    """How many better compounds put a known word before the same head. The tenth "… dialog" tells a reader little."""
    ja, known = collection.ja, collection.glosses.known
    first, head = ja.token_term[ja.start[terms]], ja.token_term[ja.end[terms] - 1]
    in_series = (ja.traits["ja_tokens"][terms] > 1) & ~known[terms] & (ja.kind[terms] != NAME) & known[first]
    return ranks(np.where(in_series, head, -1), score) * in_series
