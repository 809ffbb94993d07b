"""Each Japanese term's shortlist of English terms, with every kind of evidence for each pair."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.sentences import Links, Matcher
from taiyaku.lexicon.terms import contexts
from taiyaku.lexicon.terms.brackets import asides, bracket_glosses
from taiyaku.lexicon.terms.cooccurrence import Cooccurrence
from taiyaku.lexicon.terms.encoded import Encoded
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.glosses import Glosses
from taiyaku.lexicon.terms.japanese import NAME, JapaneseTerms
from taiyaku.lexicon.terms.knowledge import load_knowledge
from taiyaku.lexicon.terms.parts import FEATURES as PART_FEATURES
from taiyaku.lexicon.terms.parts import Composer
from taiyaku.numeric.ragged import group_max, offsets, only_rows, owners, ranges, row_sums, rows_of, table
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import cells, paired_dots, scale_rows, strongest

# What `--without` can switch off, by the start of the features' names.
KINDS = {
    "cooccurrence": ("matched_", "similar_", "texts_", "categories_"),
    "alignment": ("aligned_", "learnt_"),
    "context": ("context_",),
    "composition": ("gloss_", "parts_"),
    "kanji": ("kanji_",),
    "sound": ("reading_", "loan_", "stated_", "parts_"),
    "brackets": ("brackets_",),
    "competition": ("rival_",),
}
BY_PARTS, BY_PARTS_IF_RARE, BY_KANJI, BY_TEXTS, BY_CONTEXT, BY_ASIDES = 8, 3, 8, 6, 3, 4
RELATIVE = (
    "parts_score",
    "matched_dice",
    "aligned_count",
    "similar_gain",
    "similar_left_over",
    "kanji_mean",
    "kanji_exact",
    "texts_cosine",
    "brackets_aside",
    "texts_similar_share",
    "context_cosine",
)


class Pairs(NamedTuple):
    """Rows are grouped by Japanese term."""

    ja: np.ndarray
    en: np.ndarray
    features: np.ndarray
    names: tuple[str, ...]

    def column(self, name: str) -> np.ndarray:
        return self.features[:, self.names.index(name)]

    def take(self, rows: np.ndarray) -> "Pairs":
        return Pairs(self.ja[rows], self.en[rows], self.features[rows], self.names)

    def adding(self, columns: dict[str, np.ndarray]) -> "Pairs":
        features = np.column_stack([self.features, *(values.astype(np.float32) for values in columns.values())])
        return Pairs(self.ja, self.en, features, (*self.names, *columns))

    @staticmethod
    def join(batches: list["Pairs"]) -> "Pairs":
        ja, en, features = (np.concatenate([batch[column] for batch in batches]) for column in range(3))
        return Pairs(ja, en, features, batches[0].names)


class Collection:
    """What does not depend on which dictionary words are hidden."""

    def __init__(
        self, ja: JapaneseTerms, en: EnglishTerms, dictionary: Dictionary, matcher: Matcher, category_links: Links
    ) -> None:
        self.ja, self.en = ja, en
        knowledge = load_knowledge(dictionary)
        self.glosses = Glosses(ja, en, dictionary)
        self.composer = Composer(ja, en, self.glosses, knowledge)
        self.matcher = matcher
        self.meanings = contexts.KanjiMeanings(ja, en, knowledge)
        self.brackets = bracket_glosses(ja, en)
        self.word_roots = table(np.arange(len(en.words)), en.word_root, 1, (len(en.words), len(en.roots)))
        usual = np.zeros(len(en.roots), np.int32)
        by_use = np.argsort(np.bincount(en.type_word[en.texts.corpus.tokens]), kind="stable")
        usual[en.word_root[by_use]] = by_use
        self.root_words = table(np.arange(len(usual)), usual, 1, (len(usual), len(en.words)))
        self.phrase_roots = normalize(
            table(owners(en.word_starts), en.word_root[en.term_words], 1, (len(en), len(en.roots))), norm="l1"
        )
        self.sounded = self._sounded()
        # What the English text says in brackets about a word's romanisation.
        self.asides = self.sounded.sign() @ only_rows(self.phrase_roots, np.diff(en.word_starts) == 1).T @ asides(en)
        self.asides.sum_duplicates()
        self.encoded: Encoded | None = None

        self.root_use = np.bincount(matcher.en_words[1], minlength=len(en.roots)) + 1.0
        self.ja_windows = contexts.windows(ja.found, matcher.ja_places, matcher.ja_words, len(ja), 3)
        en_windows = contexts.windows(en.found, matcher.en_places, matcher.en_words, len(en.roots), 3)
        self.en_contexts = contexts.profiles(en_windows, self.root_use / self.root_use.sum())
        self.alike = contexts.used_alike(self.ja_windows, self.glosses.known)

        ja_count, en_count = len(ja.texts.rows), len(en.texts.rows)
        self.ja_texts = ja.found.spread_over(np.arange(ja_count), ja_count, 60)
        self.en_texts = en.found.spread_over(np.arange(en_count), en_count, 400)
        self.en_topics = normalize(self.en_texts.sqrt())
        self.common = (en.frequency >= contexts.LEAST_FREQUENCY) & (np.diff(en.word_starts) <= 2)
        self.text_pairs = table(*matcher.text_pairs, (ja_count, en_count))
        self.ja_categories = ja.found.spread_over(ja.texts.category, ja.texts.categories, 200)
        self.en_categories = normalize(en.found.spread_over(en.texts.category, en.texts.categories, 200))
        self.category_links = table(*category_links, (ja.texts.categories, en.texts.categories))
        self.size_ratio = len(matcher.en_words[1]) / len(matcher.ja_words[1])

    def _sounded(self) -> sparse.csr_array:
        """Terms by the roots that whole single words sound like."""
        ja = self.ja
        words = np.flatnonzero((ja.traits["ja_tokens"] == 1) & (ja.traits["ja_length"] > 1) & ja.mined)
        term, word, first, end, strength = map(np.concatenate, zip(*self.composer.sounds(words), strict=True))
        whole = (end - first == ja.traits["ja_length"][words[term]]) & (strength > 0.1)
        found = table(
            words[term[whole]], self.en.word_root[word[whole]], strength[whole], (len(ja), len(self.en.roots))
        )
        return strongest(found, 2).minimum(0.8)


class View:
    """The collection as it looks when the dictionary lacks the `hidden` terms and the compounds that hold them.

    Composition never uses a term's own entry, so there the other hidden words may still serve as parts.
    """

    def __init__(self, collection: Collection, hidden: np.ndarray, terms: np.ndarray) -> None:
        """`terms` are those whose pairs will be asked for."""
        self.collection = collection
        ja, en, matcher = collection.ja, collection.en, collection.matcher
        found = ja.found
        shown = np.ones(len(ja), bool)
        reach = np.zeros(len(ja.token_term) + 1, np.int64) + len(ja.token_term) + 1
        inner = np.isin(found.term, hidden)
        np.minimum.at(reach, found.start[inner], found.end[inner])
        shown[np.minimum.accumulate(reach[::-1])[::-1][ja.start] <= ja.end] = False
        shown[hidden] = False
        glossed = only_rows(collection.glosses.words[: len(ja)] @ collection.word_roots, shown).minimum(1)
        self.lexicon = glossed.power(2).maximum(collection.sounded).tocsr()

        translated = matcher.translated(self.lexicon)
        wanted = np.zeros(matcher.shape[0], bool)
        wanted[found.sentence[found.sample(terms[ja.frequency[terms] > 1], 60)[1]]] = True
        self.matches, similar = matcher.link(translated, wanted)
        alignment, learnt = matcher.align(self.matches, self.lexicon)
        self.cooccurrence = Cooccurrence(matcher, alignment, similar, rows_of(translated))
        self.learnt = strongest(learnt, 3) @ collection.root_words
        self.learnt.resize(collection.glosses.words.shape)
        self.similar_texts = matcher.similar_texts(translated)

        self.shares = normalize(strongest(self.lexicon, 4), norm="l1")
        self.claimed = self.shares.T @ (ja.frequency * shown * (ja.traits["ja_tokens"] == 1))
        self.claimed *= collection.size_ratio / collection.root_use
        self.kanji, self.kanji_exact = collection.meanings.tables({ja.in_kanji[term] for term in hidden.tolist()})
        single = np.flatnonzero((np.diff(en.word_starts) == 1) & (en.frequency > 1))
        targets = scale_rows(collection.phrase_roots[single], np.minimum(en.frequency[single], 100) ** 0.25)
        self.kanji_phrases = single, strongest(self.kanji, 60) @ targets.T

        frequent = np.zeros(len(ja), bool)
        frequent[terms] = ja.frequency[terms] >= contexts.LEAST_FREQUENCY
        topics = only_rows(collection.ja_texts, frequent).sqrt() @ self.similar_texts
        self.topics = normalize(strongest(topics, 150))
        windows = only_rows(collection.ja_windows, frequent) @ self.shares
        self.contexts = contexts.profiles(windows, collection.root_use / collection.root_use.sum())
        # Cosines favour rare phrases, which are seldom the answer.
        weight = collection.common * np.minimum(en.frequency, 50) ** 0.2
        by_texts, by_context = (
            as_matrix(
                *nearest(
                    strongest(queries, 30), only_rows(scale_rows(targets, weight), collection.common), count, 1500
                ),
                len(en),
            )
            for queries, targets, count in (
                (self.topics, collection.en_topics, BY_TEXTS),
                (self.contexts, collection.en_contexts, BY_CONTEXT),
            )
        )
        self.nearby = by_texts + by_context

    def pairs(self, terms: np.ndarray, listed: bool = False) -> Pairs:
        """With `listed`, the dictionary's own translations are candidates too."""
        collection = self.collection
        ja, en, composer = collection.ja, collection.en, collection.composer
        parts = composer.parts(terms, collection.glosses.words, self.learnt)
        composed = composer.shortlist(parts, BY_PARTS)
        composed[ja.frequency[terms] == 1, BY_PARTS_IF_RARE:] = -1
        kanji = only_rows(collection.meanings.term_kanji[terms], ja.frequency[terms] > 1)
        single, by_kanji = self.kanji_phrases
        meant = strongest(
            only_rows(kanji, (ja.traits["ja_length"][terms] <= 4) | ja.native[terms]) @ by_kanji, BY_KANJI
        )
        given = (
            as_matrix(composed, np.ones(composed.shape, np.float32), len(en))
            + collection.brackets[terms]
            + self.nearby[terms]
        )
        given += table(owners(meant.indptr), single[meant.indices], 1, given.shape)
        given += strongest(collection.asides[terms], BY_ASIDES)
        if collection.encoded:
            given += collection.encoded.nearest[terms]
        if listed:
            given += collection.glosses.attested[terms]
        (starts, phrase), features = self.cooccurrence.measure(terms, rows_of(given)[:2])
        row = owners(starts)
        term = terms[row]
        features |= composer.features(parts, starts, phrase)
        features |= self._kanji(term, phrase) | self._surroundings(terms, row, phrase)
        features["brackets_count"] = cells(collection.brackets, term, phrase)
        features["brackets_aside"] = cells(collection.asides, term, phrase)
        if collection.encoded:
            features |= collection.encoded.features(term, phrase)
        features["rival_claimed"] = collection.phrase_roots[phrase] @ self.claimed
        features["frequency_ratio"] = np.log(en.frequency[phrase] / ja.frequency[term] / collection.size_ratio)
        # Sound means less for a word that is native: its romanisation is rarely what a glossary wants.
        features["reading_native"] = features["reading_ja"] * ja.native[term]
        for name in PART_FEATURES:
            features[name] = features[name] * ~ja.native[term]
        features["reading_common"] = (
            features["reading_ja"] * (ja.kind[term] != NAME) * (ja.traits["ja_tokens"][term] == 1)
        )
        for name in RELATIVE:
            values = features[name]
            features[f"{name}_relative"] = values / (group_max(row, values, len(terms))[row] + 1e-9)
        features |= {name: values[term] for name, values in ja.traits.items()}
        features |= {name: values[phrase] for name, values in en.traits.items()}
        return Pairs(term, phrase, np.column_stack([v.astype(np.float32) for v in features.values()]), tuple(features))

    def _kanji(self, term: np.ndarray, phrase: np.ndarray) -> dict[str, np.ndarray]:
        """How well each kanji fits the phrase's best word, and each word its best kanji."""
        kanji, roots = self.collection.meanings.term_kanji, self.collection.phrase_roots
        heights, widths = np.diff(kanji.indptr)[term], np.diff(roots.indptr)[phrase]
        pair = owners(offsets(heights))
        character = kanji.indices[ranges(kanji.indptr[term], kanji.indptr[term + 1])]
        line = owners(offsets(widths[pair]))
        words = ranges(roots.indptr[phrase][pair], roots.indptr[phrase + 1][pair])
        fit = cells(self.kanji, character[line], roots.indices[words])
        by_kanji = group_max(line, fit, len(pair))
        by_word = group_max((offsets(widths)[:-1] - roots.indptr[phrase])[pair[line]] + words, fit, widths.sum())
        word_pair = owners(offsets(widths))
        en = self.collection.en
        exact = cells(self.kanji_exact, character, en.term_words[en.word_starts[phrase + 1] - 1][pair])
        ends = np.cumsum(heights) - 1
        return {
            "kanji_exact": np.bincount(pair, exact, len(term)) / heights.clip(1),
            "kanji_exact_last": np.append(exact, 0)[ends] * (heights > 0),
            "kanji_mean": np.bincount(pair, by_kanji, len(term)) / heights.clip(1),
            "kanji_all": np.exp(np.bincount(pair, np.log(by_kanji + 1e-3), len(term)) / heights.clip(1))
            * (heights > 0),
            "kanji_words": np.exp(np.bincount(word_pair, np.log(by_word + 1e-3), len(term)) / widths),
        }

    def _surroundings(self, terms: np.ndarray, row: np.ndarray, phrase: np.ndarray) -> dict[str, np.ndarray]:
        collection = self.collection
        texts = collection.ja_texts[terms]
        categories = normalize(collection.ja_categories[terms] @ collection.category_links)
        paired, similar = texts @ collection.text_pairs, normalize(texts @ self.similar_texts, norm="l1")
        frequency = collection.en.frequency[phrase]
        in_paired, in_similar = (paired_dots(near, collection.en_texts, row, phrase) for near in (paired, similar))
        return {
            "context_cosine": paired_dots(self.contexts, collection.en_contexts, terms[row], phrase),
            "texts_cosine": paired_dots(self.topics, collection.en_topics, terms[row], phrase),
            "context_borrowed": paired_dots(
                collection.alike[terms] @ self.shares, collection.phrase_roots, row, phrase
            ),
            "categories_cosine": paired_dots(categories, collection.en_categories, row, phrase),
            "texts_paired": in_paired,
            "texts_paired_share": in_paired * frequency / (row_sums(paired)[row] + 0.01),
            "texts_similar": in_similar * len(collection.en.texts.rows),
            "texts_similar_share": in_similar * frequency,
        }
