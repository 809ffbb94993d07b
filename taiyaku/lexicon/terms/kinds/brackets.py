"""Glosses in brackets: 正規表現 (regular expression), and Todai-ji (東大寺)."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.numeric.ragged import only_rows, ranges, table
from taiyaku.numeric.vectors import cells, strongest
from taiyaku.spelling import english_key, is_japanese, japanese_key

LONGEST_GLOSS = 10  # tokens
PROPOSED_ASIDES = 4


class Brackets(EvidenceKind):
    rising = ("brackets_",)
    relative = ("brackets_aside",)

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        en = collection.en
        self._glosses = bracket_glosses(collection.ja, en)
        explained = asides(en)
        self._expansions = (self._glosses.sign() @ expansions(en, explained)).sorted_indices()
        # What the English text says in brackets about a word's romanisation.
        words = only_rows(collection.phrase_roots, np.diff(en.word_starts) == 1)
        self._asides = collection.sounds.whole_words.sign() @ words.T @ explained
        self._asides.sum_duplicates()

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return self._glosses[terms] + self._expansions[terms] + strongest(self._asides[terms], PROPOSED_ASIDES)

    def measure(self, pairs: Shortlists) -> Features:
        return {
            "brackets_count": cells(self._glosses, pairs.ja, pairs.en),
            "brackets_expansion": cells(self._expansions, pairs.ja, pairs.en),
            "brackets_aside": cells(self._asides, pairs.ja, pairs.en),
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return np.sign(pairs.column("brackets_count") + pairs.column("brackets_expansion"))


def bracket_glosses(ja: JapaneseTerms, en: EnglishTerms) -> sparse.csr_array:
    """Japanese terms by English terms: how often one follows the other in brackets."""
    terms, glosses = _glossed(ja.found, japanese=False)
    phrases = en.find([english_key(gloss) for gloss in glosses])
    back_phrases, glosses = _glossed(en.found, japanese=True)
    back_terms = np.array([ja.numbers.get(japanese_key(gloss), -1) for gloss in glosses], np.int64)
    rows, columns = np.concatenate([terms, back_terms]), np.concatenate([phrases, back_phrases])
    found = (rows >= 0) & (columns >= 0)
    return table(rows[found], columns[found], 1, (len(ja), len(en)))


def asides(en: EnglishTerms) -> sparse.csr_array:
    """English terms by English terms, where one explains the other: awabi (abalone), or abalone (awabi)."""
    texts, found = en.texts, en.found
    opening = texts.where("(")
    inside = texts.before(opening)[found.start] & texts.after(texts.where(")", ",", ";"))[found.end - 1]
    before = texts.after(opening)[found.end - 1]
    shape = (len(en), len(opening))
    pairs = (
        table(found.term[before], found.end[before], 1, shape)
        @ table(found.term[inside], found.start[inside] - 1, 1, shape).T
    )
    return (pairs + pairs.T).tocsr()


def expansions(en: EnglishTerms, explained: sparse.csr_array) -> sparse.csr_array:
    """Acronyms by what the English text says they stand for: DCM, from "dilated cardiomyopathy (DCM)"."""
    found = only_rows(explained, en.traits["en_acronym"]).tocoo()
    pairs = zip(found.row.tolist(), found.col.tolist(), strict=True)
    kept = np.array([_abbreviates(en.text(short).lower(), en.text(long).lower()) for short, long in pairs], bool)
    return table(found.row[kept], found.col[kept], 1, found.shape)


def _abbreviates(acronym: str, phrase: str) -> bool:
    """As Schwartz and Hearst have it: the two start alike, and the phrase has the other letters in order."""
    letters = iter(phrase)
    return acronym != phrase and acronym[0] == phrase[0] and all(letter in letters for letter in acronym)


def _glossed(found: Occurrences, japanese: bool) -> tuple[np.ndarray, list[str]]:
    """Each term that ends at a bracket, and the text in the other script that the bracket opens with."""
    texts, corpus = found.texts, found.texts.corpus
    foreign = np.array([is_japanese(surface) == japanese for surface in corpus.surface], bool)[corpus.tokens]
    stops = np.append(np.flatnonzero(texts.where(")", ",", "、", ";") | texts.opens), len(foreign))
    opening = np.flatnonzero(texts.where("(") & texts.after(foreign))
    closing = stops[np.searchsorted(stops, opening, side="right")]
    short = closing - opening <= LONGEST_GLOSS + 1
    opening, closing = opening[short], closing[short]
    order = np.argsort(found.end, kind="stable")
    first, last = np.searchsorted(found.end[order], [opening, opening + 1])
    glosses = [corpus.span(start + 1, end) for start, end in zip(opening.tolist(), closing.tolist(), strict=True)]
    repeated = np.repeat(np.arange(len(glosses)), last - first).tolist()
    return found.term[order[ranges(first, last)]], [glosses[i] for i in repeated]
