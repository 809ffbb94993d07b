"""The model from end to end: gather evidence, learn from hidden words, rank each term's candidates, calibrate."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from taiyaku.lexicon.terms.calibration import Curve, Estimate, estimate
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.evidence import Encode, Features, Pairs, Panel
from taiyaku.lexicon.terms.lessons import Lessons, choose_hidden, make_lessons
from taiyaku.lexicon.terms.ranking import Booster, Network, best_other, cross_fitting
from taiyaku.numeric.vectors import ranks
from taiyaku.parallel import spread
from taiyaku.progress import track

LEAST_WORDS = 100  # hidden words with an answer among their candidates, to learn from
TERMS_PER_TASK = 5000
PAIRS_PER_TASK = 10_000
FINALISTS = 5
# The least score of a finalist other than the best, in log odds: for a term of up to RARE uses, and for the others.
RARE, LEAST_IF_RARE, LEAST_IF_FREQUENT = 2, -2.5, -4.5
NO_CANDIDATE, NO_RIVAL = 0.05, 1e-4  # the odds that no finalist is right, and those of a rival where there is none
# Where no candidate is listed, the dictionary's wording is often what is missing, so such words count less.
UNANSWERED_SHARE = 0.45
RIVALS_POWER = 0.25  # how much the rule of thumb loses for having rivals
_RISING = ("first_",)


class Mined(NamedTuple):
    pairs: Pairs  # each term's finalists
    confidence: np.ndarray
    strengths: Features  # by kind of evidence
    matches: sparse.csr_array  # Japanese sentences by English sentences
    estimate: Estimate | None


@threadpool_limits.wrap(limits=1, user_api="blas")  # the same sums on every machine
def mine(collection: Collection, seed: int, without: tuple[str, ...] = (), encode: Encode | None = None) -> Mined:
    hidden = choose_hidden(collection, seed)
    panel = Panel.convene(collection, without, hidden, encode)
    lessons = make_lessons(panel, hidden) if len(hidden) >= LEAST_WORDS else None
    terms, networks = np.flatnonzero(collection.ja.mined), list[Network]()
    if lessons and len(np.unique(lessons.pairs.ja[lessons.is_answer])) >= LEAST_WORDS:
        with cross_fitting(Network, *lessons[:2], lessons.answerable(), panel.rising, seed) as fitted:
            panel, view = panel.prepared(hidden[:0], terms)
            networks, held_out = fitted()
    else:
        panel, view = panel.prepared(hidden[:0], terms)
    batches = np.array_split(terms, len(terms) // TERMS_PER_TASK + 1)
    found = list(track(spread(_finalists, (panel, networks), batches, threads=True), "ranking terms", len(batches)))
    pairs, first_scores = Pairs.join([pairs for pairs, _ in found]), np.concatenate([scores for _, scores in found])
    del found
    pairs = pairs.adding(_standing(panel, pairs.ja, pairs.en, first_scores))

    strengths = panel.strengths(pairs)
    if not lessons or not networks:
        scores = first_scores + RIVALS_POWER * np.log(pairs.column("first_share")) + panel.prior(pairs)
        return Mined(pairs, expit(scores), strengths, view.matches, None)

    lessons = _hidden_finalists(panel, lessons, held_out, pairs)
    scores, curve, estimated = _rescore(panel, lessons, pairs, seed)
    confidence = curve.confidence(pairs.ja, scores + panel.prior(pairs), _as_inputs(strengths, pairs))
    return Mined(pairs, confidence, strengths, view.matches, estimated)


def _finalists(shared: tuple[Panel, list[Network]], terms: np.ndarray) -> tuple[Pairs, np.ndarray]:
    panel, networks = shared
    pairs = panel.pairs(terms)
    scores = Network.mean_score(networks, pairs) if networks else pairs.column("rule_of_thumb").astype(float)
    promise = scores + panel.prior(pairs)
    place = ranks(pairs.ja, promise)
    least = np.where(panel.collection.ja.frequency[pairs.ja] <= RARE, LEAST_IF_RARE, LEAST_IF_FREQUENT)
    kept = (place == 0) | (place < FINALISTS) & (promise > least)
    return pairs.take(kept), scores[kept]


def _standing(panel: Panel, ja: np.ndarray, en: np.ndarray, scores: np.ndarray) -> Features:
    """How each finalist's first score compares with the others'."""
    odds, term = np.exp(scores), np.unique(ja, return_inverse=True)[1]
    share = odds / (np.bincount(term, odds)[term] + NO_CANDIDATE)
    margin = scores - np.log(best_other(term, odds, len(term)) + NO_RIVAL)
    own = {"first_score": scores, "first_share": share, "first_margin": margin}
    return own | panel.compare(ja, en, expit(scores) * share)


def _hidden_finalists(panel: Panel, lessons: Lessons, scores: np.ndarray, finalists: Pairs) -> Lessons:
    """Hidden words compete with all the other terms, but not with their own unhidden rows."""
    kept = ranks(lessons.pairs.ja, scores) < FINALISTS
    lessons, others = lessons.take(kept), ~np.isin(finalists.ja, lessons.pairs.ja)
    field = _standing(
        panel,
        np.append(lessons.pairs.ja, finalists.ja[others]),
        np.append(lessons.pairs.en, finalists.en[others]),
        np.append(scores[kept], finalists.column("first_score")[others]),
    )
    return lessons._replace(pairs=lessons.pairs.adding({name: values[: kept.sum()] for name, values in field.items()}))


def _rescore(panel: Panel, lessons: Lessons, pairs: Pairs, seed: int) -> tuple[np.ndarray, Curve, Estimate]:
    """The second model's scores of `pairs`, and the curve and estimate that its held-out scores give."""
    collection, words, answerable = panel.collection, lessons.pairs.ja, lessons.answerable()
    judged = lessons.is_judged
    drawn = (np.random.default_rng(seed).random(len(collection.ja)) < UNANSWERED_SHARE)[words]
    with cross_fitting(Booster, *lessons[:2], answerable | judged & drawn, panel.rising + _RISING, seed) as fitted:
        boosters, held_out = fitted()
    blocks = map(pairs.take, np.array_split(np.arange(len(pairs.ja)), len(pairs.ja) // PAIRS_PER_TASK + 1))
    scores = np.concatenate(list(spread(Booster.mean_score, boosters, blocks, threads=True)))
    best = judged & (ranks(words, held_out) == 0)
    inputs = _as_inputs(panel.strengths(lessons.pairs), lessons.pairs)
    outcomes = [each[best] for each in (held_out, inputs, lessons.is_right, np.where(answerable, 1, UNANSWERED_SHARE))]
    return scores, Curve.fit(*outcomes), estimate(*outcomes)


def _as_inputs(strengths: Features, pairs: Pairs) -> np.ndarray:
    return np.array(list(strengths.values())).reshape(-1, len(pairs.ja)).T
