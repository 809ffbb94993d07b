"""Learning which measures to trust from the collection's free labels: a listing belongs to its own category.

Some listings are taken out of their categories, sent through the dictionary and back, and classified again. That
shows, for instance, whether titles are synonyms, which decide a link, or the names of web sites, which do not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.classifier import LabelledTexts
from taiyaku.directories.alignment.space import Effort, Space, Wording
from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.numeric.ragged import group_max, offsets, owners, ranges
from taiyaku.numeric.search import nearest, nearest_dense
from taiyaku.numeric.vectors import centred, dense_dots, distinct, grouping, paired_dots, ranks, strongest, unit
from taiyaku.shares import note_share

MOST_TEXTS, MOST_QUESTIONS = 30_000, 1500
HELD_OUT = 0.2
RIVALS = 8
MOST_TRAINING_TEXTS = 150_000
SPREAD = 0.3  # of the log of each weight


class Listed(NamedTuple):
    """One language's texts, with the dictionary in both directions."""

    texts: Wording
    titles: sparse.csr_array  # texts by the words of their titles
    nodes: np.ndarray  # of each text, or -1
    first_listing: int  # the texts before it are the categories' own
    glosses: sparse.csr_array  # words by the other language's words


class Questions(NamedTuple):
    """A question is a held-out listing. Each row is one of its candidate categories, in order of question."""

    numbers: np.ndarray
    measures: np.ndarray  # the nearest title, words and meanings
    right: np.ndarray


def rehearse(
    sides: Sequence[Listed], spaces: Sequence[Space], usual: np.ndarray, effort: Effort, seed: int
) -> np.ndarray:
    """The weights of the nearest title, of words and of meanings, in log odds."""
    rng = np.random.default_rng(seed)
    ja, en = (_ask(sides[own], sides[1 - own].glosses, spaces[own], spaces[1 - own], effort, rng) for own in (0, 1))
    numbers = np.append(ja.numbers, en.numbers + ja.numbers.max(initial=-1) + 1)
    # A listing comes back with its author's words, which flatters words against meanings. So the two keep their ratio.
    tied = np.array([[1, 0, 0], [0, 1, 1]]) * usual
    measures, right = np.vstack([ja.measures, en.measures]) @ tied.T, np.append(ja.right, en.right)
    return fit_weights(numbers, measures, right, np.ones(len(tied)), SPREAD) @ tied


def round_trip(side: Listed, back: sparse.csr_array, other: Space) -> LabelledTexts:
    """Texts from all over one language's side, as if they had been written in the other."""
    rows = slice(None, None, 1 + len(side.nodes) // MOST_TRAINING_TEXTS)
    translated = side.texts.translated[rows]
    language = "English" if other.japanese else "Japanese"
    note_share(f"{language} texts trained on", translated.shape[0], len(side.nodes))
    return LabelledTexts(other, translated, other.words(Wording(translated, translated @ back)), side.nodes[rows])


def _ask(
    side: Listed, back: sparse.csr_array, own: Space, other: Space, effort: Effort, rng: np.random.Generator
) -> Questions:
    # Neighbouring categories, since they are the ones that get confused.
    rows = np.flatnonzero(side.nodes >= 0)
    rows = rows[np.argsort(side.nodes[rows], kind="stable")]
    rows = rows[rng.integers(max(len(rows) - MOST_TEXTS, 0) + 1) :][:MOST_TEXTS]
    classes = np.unique(side.nodes[rows], return_inverse=True)[1]
    luck = np.where(rows >= side.first_listing, rng.random(len(rows)), -1)
    held = (luck >= 0) & (ranks(classes, luck) < HELD_OUT * (np.bincount(classes)[classes] - 1))
    held &= (np.diff(side.texts.translated.indptr)[rows] > 0) & (ranks(held.astype(int), luck) < MOST_QUESTIONS)
    asked, answers, rows, classes = rows[held], classes[held], rows[~held], classes[~held]
    if not len(asked):
        return Questions(np.zeros(0, np.int64), np.zeros((0, 3)), np.zeros(0, bool))

    members, kept = grouping(classes, classes[-1] + 1), Wording(*(part[rows] for part in side.texts))
    words = unit(strongest(members @ own.words(kept), effort.category_features))
    meanings, titles = centred(members @ own.meanings(kept.counts)), own.meanings(side.titles[rows])
    translated = side.texts.translated[asked]
    asked_words, asked_meanings = other.words(Wording(translated, translated @ back)), other.meanings(translated)
    asked_titles = other.meanings(side.titles[asked] @ side.glosses)

    by_title = nearest_dense(asked_titles, titles, RIVALS)[0]
    found = [
        nearest(asked_words, words, RIVALS, effort.budget)[0],
        nearest_dense(asked_meanings, meanings, RIVALS)[0],
        np.where(by_title >= 0, classes[by_title], -1),
    ]
    rivals = np.hstack(found)
    # The answer is not added where no search finds it: that would teach that a low similarity is a good sign.
    rivals[~(rivals == answers[:, None]).any(axis=1)] = -1
    texts, candidates = np.divmod(
        distinct(np.nonzero(rivals >= 0)[0] * len(meanings) + rivals[rivals >= 0]), len(meanings)
    )
    firsts, ends = members.indptr[candidates], members.indptr[candidates + 1]
    ends = np.minimum(ends, firsts + 1 + effort.titles[1])
    pairs = owners(offsets(ends - firsts))
    measures = [
        group_max(pairs, dense_dots(asked_titles, titles, texts[pairs], ranges(firsts, ends)), len(texts)),
        paired_dots(asked_words, words, texts, candidates),
        dense_dots(asked_meanings, meanings, texts, candidates),
    ]
    return Questions(np.unique(texts, return_inverse=True)[1], np.column_stack(measures), candidates == answers[texts])
