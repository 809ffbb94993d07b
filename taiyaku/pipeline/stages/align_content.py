"""Reading what the categories hold into the evidence that the aligner weighs."""

import sqlite3
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import LANGUAGES
from taiyaku.db import alignment
from taiyaku.db.translation import japanese_senses
from taiyaku.directories.alignment.classifier import Classifier, Contingency, LabelledTexts, add_subtrees
from taiyaku.directories.alignment.content import SHARPNESS, Content
from taiyaku.directories.alignment.documents import Cells
from taiyaku.directories.alignment.encoded import Encoded
from taiyaku.directories.alignment.evidence import LISTINGS, MEANINGS, USUAL_WEIGHTS, WORDS, Evidence
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.rehearsal import Listed, rehearse, round_trip
from taiyaku.directories.alignment.shape import Outline
from taiyaku.directories.alignment.space import Effort, Space, Wording, fit_spaces
from taiyaku.directories.alignment.titles import Titles, choose_titles
from taiyaku.directories.tree import Tree
from taiyaku.files.cache import cache_folder
from taiyaku.lexicon.sound.knowledge import load_loans
from taiyaku.lexicon.text.encoder import encode
from taiyaku.lexicon.text.word_vectors import gloss_vectors, word_vectors
from taiyaku.lexicon.titles.matcher import TitleMatcher
from taiyaku.lexicon.titles.morphemes import learn_morphemes
from taiyaku.lexicon.titles.pieces import Glosses, cut_titles, weigh_senses
from taiyaku.lexicon.titles.words import english_titles
from taiyaku.numeric.ragged import table
from taiyaku.numeric.vectors import grouping, ranks, row_range
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.shares import note_share

MOST_ENCODED = 30_000  # English names; of more, only the candidates that are found without the encoder
ENCODED_TITLES, ENCODED_RIVALS = 8, 4


class ReadContent(NamedTuple):
    evidence: Evidence
    spaces: tuple[Space, Space]


def read_content(
    sides: Sequence[Side], outlines: Sequence[Outline], same_sites: Cells, settings: Settings, effort: Effort
) -> ReadContent:
    senses, trees = weigh_senses(japanese_senses(sides[0].db)), [side.tree for side in sides]
    titles = _read_titles(sides, outlines, senses, settings, effort)
    listed = [_listed(side, outline) for side, outline in zip(sides, outlines, strict=True)]
    vectors = [
        gloss_vectors([senses.get(key, ()) for key in sides[0].translation.keys], effort.dimensions),
        word_vectors(sides[1].translation.words, effort.dimensions),
    ]
    for side in sides:
        del side.translation
    spaces = fit_spaces(listed[0].texts, listed[1].texts, vectors, effort.text_features)
    del vectors

    weights, learning = USUAL_WEIGHTS.copy(), "learning" not in settings.without
    log_odds = SHARPNESS * weights[[LISTINGS, WORDS, MEANINGS]]
    if learning:
        log_odds = rehearse(listed, spaces, log_odds, effort, settings.seed)
        # Placing a listing in its own tree is like linking two trees, but not the same, so it has half the say.
        weights[LISTINGS] = np.sqrt(weights[LISTINGS] * log_odds[0] * weights[MEANINGS] / log_odds[2])
    texts = [
        LabelledTexts(space, side.texts.counts, space.words(side.texts), side.nodes)
        for space, side in zip(spaces, listed, strict=True)
    ]
    classifiers = [
        Classifier.fit(side, outline.shape, effort.category_features, log_odds[1:])
        for side, outline in zip(texts, outlines, strict=True)
    ]
    for own in (0, 1) if learning else ():
        classifiers[own].train(
            round_trip(listed[own], listed[1 - own].glosses, spaces[1 - own]), outlines[own].shape, effort
        )
    del listed
    forward = _votes(texts[0], trees[0], outlines[0], classifiers[1], effort.budget)
    backward = _votes(texts[1], trees[1], outlines[1], classifiers[0], effort.budget // 3)
    homes = [side.nodes[len(tree) + rows] for side, tree, rows in zip(texts, trees, same_sites, strict=True)]
    urls = table(homes[0], homes[1], 1, forward.shape)
    sizes = add_subtrees(outlines[0].shape, np.bincount(texts[0].nodes, texts[0].counts.sum(axis=1))[:, None])[:, 0]
    del texts
    votes = Contingency((forward + backward.T).tocsr())
    evidence = Evidence(titles, classifiers, votes, urls, sizes + 1, weights, effort, settings.without)
    if settings.encoder and "encoder" not in settings.without:
        _add_encoder(sides[0].db, evidence, trees, settings.encoder)
    return ReadContent(evidence, spaces)


def wording(side: Side) -> Wording:
    return Wording(sparse.csr_array(side.translation.counts), sparse.csr_array(side.translation.chosen))


def _read_titles(
    sides: Sequence[Side], outlines: Sequence[Outline], senses: dict[str, Glosses], settings: Settings, effort: Effort
) -> Titles:
    ja, en = sides
    chosen = []
    for side, outline, most in zip(sides, outlines, effort.titles, strict=True):
        has_title = np.subtract(*side.corpus.title_bounds) < 0
        chosen.append(choose_titles(side.tree, outline, has_title, most))
        compared = len(chosen[-1].texts) - len(outline.shape) + 1
        note_share(f"{LANGUAGES[side.lang]} titles compared", compared, has_title[len(side.tree) :].sum())
    english, spellings = english_titles(en.corpus, chosen[1].texts)
    dictionary = load_dictionary(settings)
    loans, morphemes = load_loans(dictionary), learn_morphemes(dictionary, spellings)
    pieces = cut_titles(ja.corpus, chosen[0].texts, senses, morphemes, list(spellings.values()), loans)
    del ja.corpus, en.corpus

    def vectors(words: Sequence[str]) -> np.ndarray:
        return word_vectors(words, effort.dimensions) * ("vectors" not in settings.without)

    matcher = TitleMatcher(pieces, english, spellings, [side.nodes for side in chosen], vectors)
    return Titles(matcher, chosen, outlines, ja.tree.names, settings.without)


def _listed(side: Side, outline: Outline) -> Listed:
    words, nodes = side.translation, outline.node_of_row[side.tree.text_category]
    return Listed(
        wording(side), sparse.csr_array(words.title_counts), nodes, len(side.tree), sparse.csr_array(words.glosses)
    )


def _votes(texts: LabelledTexts, tree: Tree, outline: Outline, classifier: Classifier, budget: int) -> sparse.csr_array:
    """Nodes by the other tree's nodes that their listings are classified into."""
    first = len(tree)
    listings = LabelledTexts(
        texts.space, row_range(texts.counts, first), row_range(texts.words, first), texts.nodes[first:]
    )
    return grouping(listings.nodes, len(outline.shape)) @ classifier.classify(listings, budget)


def _add_encoder(db: sqlite3.Connection, evidence: Evidence, trees: Sequence[Tree], model: str) -> None:
    """The encoder is slow, so of the English listings it reads only those of the best candidates."""
    ja, en = evidence.shapes
    rivals = Content(evidence, Grid(ja, en), evidence.weights).rank(ENCODED_RIVALS, np.zeros(0, np.int64)).en
    titles = []
    for shape, tree, (texts, nodes) in zip((ja, en), trees, evidence.titles.chosen, strict=True):
        place = ranks(nodes, np.zeros(len(nodes)))
        wanted = place <= ENCODED_TITLES
        if shape is en:
            named = np.isin(nodes, evidence.shortlist[1]) | (len(en) <= MOST_ENCODED)
            note_share("English names encoded", named[place == 0].sum(), (place == 0).sum())
            wanted &= np.where(place == 0, named, np.isin(nodes, rivals))
        written = (
            tree.names[text]
            if text < len(tree)
            else alignment.document_title(db, int(tree.document_ids[text - len(tree)]))
            for text in texts[wanted].tolist()
        )
        titles.append(
            [row for row in zip(nodes[wanted].tolist(), written, strict=True) if any(map(str.isalpha, row[1]))]
        )
    if all(titles):
        evidence.add_encoder(Encoded(titles, (ja, en), partial(encode, model, cache=cache_folder())))
