"""Training data for free: known words of the collection are hidden, and the dictionary marks their candidates."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from taiyaku.lexicon.terms.collection import Collection, View
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.evidence import Pairs, Panel
from taiyaku.lexicon.terms.glosses import DERIVED, LISTED, WRONG
from taiyaku.lexicon.terms.japanese import NAME, VERB
from taiyaku.lexicon.terms.opposite import Opposite
from taiyaku.numeric.ragged import group_max
from taiyaku.parallel import spread
from taiyaku.progress import track
from taiyaku.shares import note_share

FOLDS = 3  # so many groups of words are hidden in turn
MAX_HIDDEN = 7500
# A word is too common to hide if it has more uses than this, and more than one in so many tokens.
COMMON_USES, COMMON_ONE_IN = 30, 1500
# How much likelier to be hidden is a word that looks like a new term, and a verb; and the uses that count for it.
TERM_LIKE, VERB_LIKE, MOST_USES = 4, 0.3, 4

# Where a word's sentences have translations, these decide among its listed translations and their derivatives.
LEAST_TRANSLATED = 1.5  # sentences, by weight
ENOUGH_TRANSLATED = 3  # sentences, to say that a translation which none of them has is not theirs
LEAST_USE = 0.25  # the share of those sentences in which the usual translation is
RIVAL_USE = 0.6  # the share of the usual translation's uses that makes another one an answer too
HABIT = 0.7  # the share of them that makes a wording the documents' own
MOSTLY = 0.5  # as a share of a phrase's uses


class Lessons(NamedTuple):
    pairs: Pairs
    is_answer: np.ndarray  # what the models learn to put first
    is_right: np.ndarray  # what confidence is the probability of: an answer, or a form of one
    is_judged: np.ndarray  # False for a word of which the dictionary cannot tell what is right

    def take(self, rows: np.ndarray) -> "Lessons":
        return Lessons(self.pairs.take(rows), *(marks[rows] for marks in self[1:]))

    def answerable(self) -> np.ndarray:
        """Marks the rows of the words that have an answer among their candidates."""
        return np.isin(self.pairs.ja, self.pairs.ja[self.is_answer])


def choose_hidden(collection: Collection, seed: int) -> np.ndarray:
    """Known words that are most like new terms: compounds first, and neither single characters nor the commonest."""
    ja, traits = collection.ja, collection.ja.traits
    fit = ja.mined & collection.glosses.known & (traits["ja_length"] > 1) & (traits["ja_alone"] > 0)
    terms = np.flatnonzero(fit & (ja.frequency <= max(COMMON_USES, len(ja.token_term) // COMMON_ONE_IN)))
    weight = (
        np.where((traits["ja_tokens"] > 1) | (traits["ja_katakana"] > 0) | ja.native, TERM_LIKE, 1)
        * np.minimum(ja.frequency, MOST_USES)
        * np.where(ja.kind == VERB, VERB_LIKE, 1)
    )
    note_share("known words learnt from", MAX_HIDDEN, len(terms))
    return terms[np.argsort(np.random.default_rng(seed).exponential(size=len(terms)) / weight[terms])[:MAX_HIDDEN]]


def make_lessons(panel: Panel, hidden: np.ndarray) -> Lessons:
    folds = [np.sort(hidden[fold::FOLDS]) for fold in range(FOLDS)]
    pairs, *marks = zip(*track(spread(_fold, panel, folds, threads=True), "hiding", FOLDS), strict=True)
    return Lessons(Pairs.join(list(pairs)), *map(np.concatenate, marks))


def verdicts(collection: Collection, pairs: Pairs) -> np.ndarray:
    """What `Glosses.verdicts` says of each pair. A common word's use as a name does not count."""
    texts: dict[tuple[int, bool], str] = {}
    found = []
    for term, rows in groupby(zip(pairs.ja.tolist(), pairs.en.tolist(), strict=True), lambda row: row[0]):
        verb = collection.ja.is_verb(term)
        phrases = [
            texts.get((en, verb)) or texts.setdefault((en, verb), collection.en.text(en, verb)) for _, en in rows
        ]
        found += collection.glosses.verdicts(term, phrases, collection.ja.kind[term] == NAME)
    return np.array(found, np.int8)


def _fold(panel: Panel, hidden: np.ndarray) -> Lessons:
    panel, view = panel.prepared(hidden, hidden)
    return _marked(view, panel.pairs(hidden))


def _marked(view: View, pairs: Pairs) -> Lessons:
    """The answer is a listed translation. Where the documents show which one they use, it is that one, as they
    write it: save for 保存, and not preservation."""
    verdict = verdicts(view.collection, pairs)
    starts = np.append(np.searchsorted(pairs.ja, view.terms), len(pairs.ja))
    opposite = Opposite(view, view.translations)
    tally = opposite.tally(view.terms, (starts, pairs.en))
    uses = tally.together * (verdict >= DERIVED)
    most = group_max(pairs.ja, uses, len(view.collection.ja))[pairs.ja]
    translated = tally.links >= LEAST_TRANSLATED
    settled = translated & (most >= LEAST_USE * tally.links)
    unused = translated & (tally.together == 0) & (settled | (tally.links >= ENOUGH_TRANSLATED))
    is_answer = np.where(settled, uses >= RIVAL_USE * most, (verdict == LISTED) & ~unused)
    is_right = (verdict != WRONG) & ~unused
    fragment, whole = _fragments(view.collection.en, pairs, starts, is_answer)
    is_answer[fragment] = False
    is_answer[whole] = is_right[whole] = True

    # Two kinds of word without an answer say nothing of the model. The names dictionary lists some bearers of a
    # spelling, seldom all. And where the documents keep to a wording of their own, it is the dictionary that lacks it.
    habitual = (tally.together >= HABIT * tally.links) & (tally.together >= LEAST_USE * opposite.arriving[pairs.en])
    own_wording = np.isin(pairs.ja, pairs.ja[habitual & (tally.links >= ENOUGH_TRANSLATED)])
    excused = view.collection.glosses.only_a_name[pairs.ja] | own_wording
    return Lessons(pairs, is_answer, is_right, np.isin(pairs.ja, pairs.ja[is_answer]) | ~excused)


def _fragments(
    en: EnglishTerms, pairs: Pairs, starts: np.ndarray, is_answer: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the answers that the text mostly writes inside one longer name, and the rows of those names."""
    inner, outer = en.nested(starts, pairs.en)
    is_cut = np.maximum(pairs.column("en_cut_left"), pairs.column("en_cut_right")) >= MOSTLY
    is_name = np.minimum(pairs.column("en_capital_first"), pairs.column("en_capital_last")) > MOSTLY
    usual = en.frequency[pairs.en[outer]] >= MOSTLY * en.frequency[pairs.en[inner]]
    found = is_answer[inner] & is_cut[inner] & usual & (is_name & ~is_cut)[outer]
    return inner[found], outer[found]
