"""The material that the kinds of evidence share: both languages' terms, the dictionary, and the paired texts."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.sound.knowledge import load_knowledge
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.glosses import Glosses
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.kanji_meanings import KanjiMeanings
from taiyaku.lexicon.terms.parts import PhraseIndex, PieceFinder
from taiyaku.lexicon.terms.sentences import SentenceMatcher
from taiyaku.lexicon.terms.sounds import TermSounds
from taiyaku.numeric.ragged import only_rows, owners, row_sums, table
from taiyaku.numeric.vectors import cells, strongest

SAMPLED_USES = 60  # of a term, whose sentences are read
SAMPLED_FOR_CATEGORIES = 200
USUAL_TRANSLATIONS = 4
FREQUENT = 3  # occurrences, from which a term's surroundings say something
TRANSLATION = 0.5  # the weight from which a match inside paired texts is taken for a translation


class Collection:
    """A term is a row of `ja`, a phrase a row of `en`. A phrase has words, and derivatives of a word share a root."""

    def __init__(
        self,
        ja: JapaneseTerms,
        en: EnglishTerms,
        dictionary: Dictionary,
        matcher: SentenceMatcher,
        category_links: RowPairs,
    ) -> None:
        # The dictionary is not kept: this object goes to other ranks, which may not have its files.
        self.ja, self.en, self.matcher = ja, en, matcher
        knowledge = load_knowledge(dictionary)
        self.glosses = Glosses(ja, en, dictionary)
        self.pieces, self.phrase_index = PieceFinder(self.glosses.pieces), PhraseIndex(en)
        self.sounds = TermSounds(ja, en, self.glosses, knowledge)
        self.kanji = KanjiMeanings(ja, en, knowledge)

        self.word_roots = table(np.arange(len(en.words)), en.word_root, 1, (len(en.words), len(en.roots)))
        roots = table(owners(en.word_starts), en.word_root[en.term_words], 1, (len(en), len(en.roots)))
        self.phrase_roots = normalize(roots, norm="l1")
        self.root_use = np.bincount(matcher.en_words[1], minlength=len(en.roots)) + 1.0
        self.size_ratio = len(matcher.en_words[1]) / len(matcher.ja_words[1])

        self.text_pairs = table(*matcher.text_pairs, (len(ja.texts.rows), len(en.texts.rows)))
        self.category_links = table(*category_links, (ja.texts.categories, en.texts.categories))
        self.ja_categories = ja.found.spread_over(ja.texts.category, ja.texts.categories, SAMPLED_FOR_CATEGORIES)
        self.en_categories = normalize(
            en.found.spread_over(en.texts.category, en.texts.categories, SAMPLED_FOR_CATEGORIES)
        )


class View:
    """The collection as it looks when the dictionary lacks some words, and the compounds that hold them.

    The model learns from such hidden words. The final ranking is made in a view that hides nothing.
    """

    def __init__(
        self, collection: Collection, hidden: np.ndarray, terms: np.ndarray, guesses: Iterable[sparse.csr_array] = ()
    ) -> None:
        """`terms` are those whose pairs will be asked for. `guesses`, terms by roots, add to the dictionary."""
        self.collection, self.hidden, self.terms = collection, hidden, terms
        ja, matcher = collection.ja, collection.matcher
        self.shown = ~_holding(ja, hidden)
        glossed = only_rows(collection.glosses.words[: len(ja)] @ collection.word_roots, self.shown)
        self.lexicon = glossed.minimum(1).power(2)  # terms by roots
        for guess in guesses:
            self.lexicon = self.lexicon.maximum(guess).tocsr()
        self.translated = matcher.translated(self.lexicon)  # Japanese sentences by roots
        wanted = np.zeros(matcher.shape[0], bool)
        wanted[ja.found.sentence[ja.found.sample(terms[ja.frequency[terms] > 1], SAMPLED_USES)[1]]] = True
        # Both are Japanese sentences by English sentences.
        self.matches, self.similar = matcher.link(self.translated, wanted)

    @cached_property
    def translations(self) -> sparse.csr_array:
        """The matches that are translations of each other, not merely alike."""
        ja, en, matches = self.collection.ja.texts, self.collection.en.texts, self.matches.tocoo()
        paired = cells(self.collection.text_pairs, ja.sentence_text[matches.row], en.sentence_text[matches.col])
        kept = (paired > 0) & (matches.data >= TRANSLATION)
        return table(matches.row[kept], matches.col[kept], matches.data[kept], matches.shape)

    @cached_property
    def translated_uses(self) -> np.ndarray:
        """How many of each term's occurrences are in a sentence that has a translation."""
        found = self.collection.ja.found
        return np.bincount(found.term, row_sums(self.translations).clip(max=1)[found.sentence])

    @cached_property
    def usual_roots(self) -> sparse.csr_array:
        """P(root | term), by the dictionary."""
        return normalize(strongest(self.lexicon, USUAL_TRANSLATIONS), norm="l1")

    @cached_property
    def shown_entries(self) -> np.ndarray:
        """Marks the entries that kanji meanings may be learnt from."""
        return self.collection.kanji.entries_without(
            {self.collection.ja.in_kanji[term] for term in self.hidden.tolist()}
        )

    @cached_property
    def frequent(self) -> np.ndarray:
        """Marks the frequent ones of `terms`."""
        marked = np.zeros(len(self.collection.ja), bool)
        marked[self.terms] = self.collection.ja.frequency[self.terms] >= FREQUENT
        return marked


def _holding(ja: JapaneseTerms, terms: np.ndarray) -> np.ndarray:
    """Marks these terms, and the compounds that hold one of them."""
    found, beyond = ja.found, len(ja.token_term) + 1
    inner = np.isin(found.term, terms)
    first_end = np.full(beyond, beyond, np.int64)  # of these terms' occurrences from each token on
    np.minimum.at(first_end, found.start[inner], found.end[inner])
    marked = np.minimum.accumulate(first_end[::-1])[::-1][ja.start] <= ja.end
    marked[terms] = True
    return marked
