"""Pairing documents, with the probability that two are about the same thing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.clues import Clues, weigh
from taiyaku.directories.alignment.space import BothSides, Effort, side_by_side
from taiyaku.numeric.ragged import group_max
from taiyaku.numeric.search import as_pairs, nearest
from taiyaku.numeric.vectors import distinct, paired_dots, ranks

CANDIDATES = 12
KEPT = 3
SOUND_SHARE = 0.2
# What a category link adds to a pair in the search: enough to look inside linked categories first, and too little to
# hide a good pair outside them.
LINK_BONUS = 0.03
SAME_SITE_ODDS = 1e6
FITTING_ROUNDS = 20
HUB_RIVALS = 4
# Two texts of n words reach this similarity, over √n, with a rare word or two in common. That is no evidence.
CHANCE_OF_ONE_WORD = 1.1
FLOOR_SLOPE = 3  # how fast that limit lifts above it
# The similarity of counterparts, until the collection shows its own.
USUAL_MATCH, USUAL_SPREAD, PRIOR_PAIRS = 0.5, 0.15, 10
USUAL_SHARE = 0.2  # of documents that have one
# Near-duplicates share the noise of their translations, so among them a little more similarity says much.
SHARPNESS = 20
# Under this share of Japanese a pair loses confidence, but keeps enough for its few translated sentences to be found.
ENOUGH_TRANSLATED, HARDLY_TRANSLATED = 0.15, 0.5
Cells = tuple[np.ndarray, np.ndarray]  # Japanese and English rows


class DocumentPairs(NamedTuple):
    ja: np.ndarray
    en: np.ndarray
    confidence: np.ndarray
    similarity: np.ndarray
    rank: np.ndarray


class Known(NamedTuple):
    same: Cells  # one URL on both sides, or accepted by a reviewer
    rejected: Cells
    alone: Sequence[int] = ()  # the Japanese rows that a reviewer says have no counterpart


def pair_documents(
    texts: BothSides,
    sounds: BothSides,
    places: BothSides,
    sizes: Sequence[np.ndarray],
    known: Known,
    clues: Clues,
    effort: Effort,
) -> DocumentPairs:
    """`places` has the English category of each English document, and the linked ones of each Japanese document.

    `sizes` counts each document's words that the other side has too, since only those are compared.
    """
    width = texts.en.shape[0]
    ja, en = _search(texts, sounds, places, effort)
    same = known.same[0].astype(np.int64) * width + known.same[1]
    keys = distinct(ja * width + en, same, clues.candidates())
    keys = keys[~np.isin(keys, known.rejected[0].astype(np.int64) * width + known.rejected[1])]
    keys = keys[~np.isin(keys // max(width, 1), known.alone)]
    ja, en = np.divmod(keys, max(width, 1))
    similarity = (1 - SOUND_SHARE) * paired_dots(*texts, ja, en) + SOUND_SHARE * paired_dots(*sounds, ja, en)
    linked = np.minimum(paired_dots(*places, ja, en), 1)
    floor = CHANCE_OF_ONE_WORD / np.maximum(sizes[0][ja] * sizes[1][en], 1) ** 0.25
    levels = clues.levels(ja, en, (ranks(ja, similarity) == 0) & (ranks(en, similarity) == 0))
    confidence = match_probability(ja, en, similarity.astype(np.float64), floor, linked, np.isin(keys, same), levels)
    rank = ranks(ja, confidence) + 1
    kept = rank <= KEPT
    return DocumentPairs(ja[kept], en[kept], confidence[kept], np.minimum(similarity[kept], 1), rank[kept])


def without_copies(pairs: DocumentPairs, translated: np.ndarray, known: Known) -> DocumentPairs:
    """An English page on the Japanese side is no translation, and one that is hardly translated is a doubtful one.

    `translated` is the share of each Japanese document that is in Japanese.
    """
    share = np.where(np.isin(pairs.ja, known.same[0]), 1, translated[pairs.ja])
    confidence = pairs.confidence * (share / ENOUGH_TRANSLATED).clip(HARDLY_TRANSLATED, 1)
    return DocumentPairs(*(column[share > 0] for column in pairs._replace(confidence=confidence)))


def _search(texts: BothSides, sounds: BothSides, places: BothSides, effort: Effort) -> Cells:
    def join(text: sparse.csr_array, sound: sparse.csr_array, place: sparse.csr_array) -> list[sparse.csr_array]:
        return [text, sound * np.float32(SOUND_SHARE**0.5), place * np.float32(LINK_BONUS**0.5)]

    sides = [side_by_side(parts, join, effort.search_features) for parts in zip(texts, sounds, places, strict=True)]
    return as_pairs(nearest(sides[0], sides[1], CANDIDATES, effort.budget * 2)[0])


def match_probability(
    ja: np.ndarray,
    en: np.ndarray,
    similarity: np.ndarray,
    floor: np.ndarray,
    linked: np.ndarray,
    same: np.ndarray,
    levels: dict[str, np.ndarray] | None = None,
) -> np.ndarray:
    """Tell counterparts from documents that are merely alike, without labels.

    The similarities of a document's mere neighbours thin out exponentially above a level of its own, at a rate that
    the lower ranks show. Those of counterparts are normal, and EM fits their mean, spread and share. A pair's odds are
    the ratio of the two densities. Documents then compete for each other, so that a hub wins one partner at most.
    `levels` are those of the clues, whose weights are fitted along with the rest.
    """
    if not len(ja):
        return np.zeros(0)
    rank = ranks(ja, similarity)
    chance = _log_chance(ja, en, similarity, floor, rank)
    share, mean, spread, lift = USUAL_SHARE, USUAL_MATCH, USUAL_SPREAD, np.ones(2)
    behind = sum(group_max(rows, similarity, rows.max() + 1)[rows] - similarity for rows in (ja, en)) / 2
    clued: np.ndarray | float = 0.0
    for _ in range(FITTING_ROUNDS):
        # Flat above the mean: a pair is never less likely for being more alike.
        density = -0.5 * (np.minimum(similarity - mean, 0) / spread) ** 2 - np.log(spread * np.sqrt(2 * np.pi))
        odds = (
            np.exp(np.minimum(density - chance, 30) - SHARPNESS * behind + clued)
            * share
            / (1 - share)
            * np.interp(linked, [0, 1], lift)
        )
        probability = compete(ja, en, np.where(same, np.maximum(odds, 1) * SAME_SITE_ODDS, odds))
        found = probability * ~same
        clued = weigh(levels or {}, probability)
        weight = found.sum() + PRIOR_PAIRS
        share = (found.sum() + 1) / ((rank == 0).sum() + 5)
        mean = (found @ similarity + PRIOR_PAIRS * USUAL_MATCH) / weight
        spread = np.sqrt((found @ (similarity - mean) ** 2 + PRIOR_PAIRS * USUAL_SPREAD**2) / weight)
        inside = [(weights @ linked + 5) / (weights.sum() + 10) for weights in (found, 1 - probability)]
        lift = np.array([(1 - inside[0]) / (1 - inside[1]), inside[0] / inside[1]])
    return np.where(same, np.maximum(probability, 0.99), probability)


def _log_chance(
    ja: np.ndarray, en: np.ndarray, similarity: np.ndarray, floor: np.ndarray, rank: np.ndarray
) -> np.ndarray:
    """The log density of mere neighbours at each pair's similarity. It does not fall below `floor`."""
    counts = np.bincount(ja)
    level = np.full(len(counts), np.inf)
    np.minimum.at(level, ja, similarity)
    level[counts < CANDIDATES // 2] = 0  # the search found all there is
    excess = similarity - level[ja]
    # The spacings of ranks 2 and below, each times its rank, are exponential with this mean.
    scale = (excess[rank > 0].sum() + excess[rank == 1].sum() + 0.5) / (np.maximum(counts - 2, 0).sum() + 10)
    # A hub is an English document whose runners-up are close too.
    rivals = np.isin(ranks(en, similarity), range(1, HUB_RIVALS + 1))
    crowding = np.bincount(en, rivals * np.maximum(similarity - np.median(level[ja]), 0))[en] / HUB_RIVALS
    beyond = np.minimum(excess - (crowding - crowding.mean()) / 2, FLOOR_SLOPE * np.maximum(similarity - floor, 0))
    return np.log(counts[ja] / scale) - beyond / scale


def compete(rows: np.ndarray, columns: np.ndarray, odds: np.ndarray, rounds: int = 4) -> np.ndarray:
    """Marginals of a random matching in which a pair weighs `odds` and an unmatched item 1, by belief propagation."""
    offered = odds
    for _ in range(rounds):
        asked = odds / (1 + np.maximum(np.bincount(rows, offered)[rows] - offered, 0))
        offered = odds / (1 + np.maximum(np.bincount(columns, asked)[columns] - asked, 0))
    return offered / (1 + np.bincount(rows, offered)[rows])
