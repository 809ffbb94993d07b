"""What is reported of the mined pairs: their final confidence, signals, categories and examples."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.evidence import Collection, Pairs
from taiyaku.lexicon.terms.glosses import LISTED, RELATED
from taiyaku.lexicon.terms.japanese import NAME, NOUN, JapaneseTerms
from taiyaku.lexicon.terms.mining import LISTED_ODDS, Mined, verdicts
from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.numeric.ragged import Rows, group_max, offer, owners, rows_of
from taiyaku.numeric.vectors import cells, ranks, strongest

CANDIDATES, LEAST_RIVAL = 4, 0.03
CATEGORIES, EXAMPLES = 3, 2
DOUBTFUL_TERM = 0.6  # the chance that a likely fragment or stock phrase is a term after all
FOR_REVIEW = 0.85  # keeps a pair out of a default export
BOILERPLATE_SHARE = 0.9


class Findings(NamedTuple):
    """Rows are in order of term and rank."""

    pairs: Pairs
    confidence: np.ndarray
    is_new: np.ndarray


def conclude(collection: Collection, mined: Mined) -> Findings:
    """The model has not seen the dictionary's own verdict, nor any bad term; both come in here."""
    ja, pairs, confidence = collection.ja, mined.pairs, mined.confidence
    verdict = np.zeros(len(confidence), np.int8)
    known = collection.glosses.known[pairs.ja]
    verdict[known] = verdicts(collection, pairs.take(known))
    listed = verdict == LISTED
    confidence = np.where(listed, LISTED_ODDS * confidence / (1 + (LISTED_ODDS - 1) * confidence), confidence)
    # Where the dictionary has the word, a translation that it lacks is most often one of the model's errors.
    explained = group_max(pairs.ja, confidence * listed, len(ja))[pairs.ja]
    confidence = np.where(known & ~listed, confidence**2 * (1 - 0.5 * explained), confidence)
    confidence *= np.where(known & ~listed & (ja.kind[pairs.ja] != NAME), FOR_REVIEW, 1)
    confidence *= np.where(verdict == RELATED, DOUBTFUL_TERM, 1) * np.where(known, 1, termhood(ja)[pairs.ja])
    confidence *= np.where(~known & _miscomposed(ja, pairs), DOUBTFUL_TERM, 1)
    rank = ranks(pairs.ja, confidence)
    unfounded = pairs.ja[(rank == 0) & ~known & _unfounded(pairs)]
    confidence *= np.where(np.isin(pairs.ja, unfounded), FOR_REVIEW, 1)
    kept = np.flatnonzero((rank == 0) | (rank < CANDIDATES) & (confidence >= LEAST_RIVAL))
    kept = kept[np.lexsort((rank[kept], pairs.ja[kept]))]
    return Findings(pairs.take(kept), confidence[kept], ~listed[kept])


def _miscomposed(ja: JapaneseTerms, pairs: Pairs) -> np.ndarray:
    """Common compounds whose English drops a part or turns the parts round (Windows shell for シェルウィンドウ), with
    no alignment to back it. The dictionary's compounds are too idiomatic to teach the model this."""
    column = pairs.column
    turned = (column("parts_swaps") > 0) & (column("en_small_words") == 0) & (column("reading_en") < 0.5)
    partial = column("parts_ja") < 0.99
    compound = (ja.kind[pairs.ja] == NOUN) & (column("ja_tokens") > 1)
    return compound & (turned | partial) & (column("aligned_count") < 1)


def _unfounded(pairs: Pairs) -> np.ndarray:
    """Compounds and loanwords that neither glosses nor a clear sound account for in full, and that paired texts do
    not back. Sentences that are merely alike align too well: SKKエンジン with table engine."""
    column = pairs.column
    covered = np.minimum(*(column(f"gloss_{side}") + column(f"loan_{side}") for side in ("ja", "en")))
    weak = (covered < 0.99) | (column("parts_weakest") < 0.15) | (column("parts_swaps") > column("en_small_words"))
    romanised = np.maximum(column("reading_en"), column("stated_en")) > 0.3
    backed = column("texts_paired") * column("en_frequency") >= 0.7
    return ((column("ja_tokens") > 1) | (column("ja_katakana") > 0)) & weak & ~romanised & ~backed


def termhood(ja: JapaneseTerms) -> np.ndarray:
    """1, or less for what never stands alone, is cut from a phrase, or comes only in one repeated sentence."""
    traits, found = ja.traits, ja.found
    fragment = (traits["ja_alone"] == 0) & (traits["ja_title"] == 0) | (traits["ja_length"] == 1)
    repeated = found.commonest(ja.texts.sentence_form[found.sentence])[1]
    stock = (ja.frequency >= 5) & (repeated >= BOILERPLATE_SHARE) & (traits["ja_title"] == 0)
    return np.where(fragment | stock | ja.loose, DOUBTFUL_TERM, 1)


def typicality(collection: Collection) -> np.ndarray:
    """For each term's most telling category: P(category | term) log(its lift), times log(1 + frequency)."""
    ja, spread = collection.ja, collection.ja_categories
    size = np.bincount(ja.texts.category[ja.texts.sentence_text[ja.found.sentence]], minlength=spread.shape[1])
    gain = spread.data * np.log(spread.data * size.sum() / size[spread.indices]).clip(0)
    return group_max(owners(spread.indptr), gain, len(ja)) * np.log1p(ja.frequency) * termhood(ja)


def signals(pairs: Pairs) -> dict[str, np.ndarray]:
    """The strength of each kind of evidence, from 0 to 1."""
    column = pairs.column
    by_sound = [column(f"{channel}_ja") * column(f"{channel}_en") for channel in ("reading", "loan", "stated")]
    found = {
        "cooccurrence": np.maximum(column("matched_dice"), np.tanh(column("similar_gain"))),
        "alignment": column("aligned_forward"),
        "context": column("context_cosine"),
        "categories": column("categories_cosine"),
        "composition": column("gloss_ja") * column("gloss_en"),
        "kanji": np.tanh(5 * column("kanji_mean")),
        "sound": np.max(by_sound, axis=0),
        "brackets": np.sign(column("brackets_count")),
    }
    for kind, name in (("competition", "rival_best"), ("encoder", "encoder_cosine")):
        if name in pairs.names:
            found[kind] = column(name)
    return {kind: values.clip(0, 1) for kind, values in found.items()}


def categories(collection: Collection, pairs: Pairs) -> sparse.csr_array:
    """Pairs by Japanese categories: where the term occurs and the linked categories use this translation."""
    own = collection.ja_categories[pairs.ja]
    opposite = collection.en_categories @ collection.category_links.T
    own.data *= 0.01 + cells(opposite.tocsr(), pairs.en[owners(own.indptr)], own.indices)
    return strongest(normalize(own, norm="l1"), CATEGORIES)


def examples(collection: Collection, pairs: Pairs, matches: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Japanese and English sentences, each (pairs, EXAMPLES) with -1 for none.

    They are matched sentences that hold both terms, or failing that one sentence with each.
    """
    ja, en = collection.ja.found, collection.en.found
    # A title shows no use of the term.
    weighted = sparse.diags_array(np.where(ja.texts.is_title, 0.3, 1)) @ matches
    weighted.sort_indices()
    terms = ja.term_starts, ja.sentence[ja.by_term]
    best = _best_matches(pairs.ja.astype(np.int32), pairs.en, terms, (en.sentence_starts, en.term), rows_of(weighted))
    left, right = (np.append(side, -1)[best] for side in (owners(weighted.indptr), weighted.indices))
    none = best[:, 0] < 0
    left[none, 0], right[none, 0] = _in_use(ja)[pairs.ja[none]], _in_use(en)[pairs.en[none]]
    return left, right


def _in_use(found: Occurrences) -> np.ndarray:
    """For each term, a sentence of moderate length that holds it."""
    length = np.diff(found.texts.corpus.sentence_starts)[found.sentence]
    fit = 1 / (1 + abs(length - 20)) * np.where(found.texts.is_title[found.sentence], 0.01, 1)
    return found.sentence[found.usual(np.arange(len(fit)), fit)]


@njit(cache=True, nogil=True)
def _best_matches(ja: np.ndarray, en: np.ndarray, terms: tuple, phrases: tuple, matches: Rows) -> np.ndarray:
    (term_starts, sentences), (phrase_starts, phrase), (starts, partners, weights) = terms, phrases, matches
    best, scores = np.full((len(ja), EXAMPLES), -1, np.int32), np.zeros(EXAMPLES, np.float32)
    for pair in range(len(ja)):
        scores[:] = 0
        previous = -1
        for at in range(term_starts[ja[pair]], min(term_starts[ja[pair] + 1], term_starts[ja[pair]] + 200)):
            if sentences[at] != previous:
                previous = sentences[at]
                for match in range(starts[previous], starts[previous + 1]):
                    for found in range(phrase_starts[partners[match]], phrase_starts[partners[match] + 1]):
                        if phrase[found] == en[pair]:
                            offer(best[pair], scores, match, weights[match])
                            break
    return best
