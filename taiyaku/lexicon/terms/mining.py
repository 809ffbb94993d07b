"""From the evidence to each term's best few translations, with their confidence."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from taiyaku.lexicon.terms import ranking
from taiyaku.lexicon.terms.encoded import Encode, Encoded
from taiyaku.lexicon.terms.evidence import KINDS, Collection, Pairs, View
from taiyaku.lexicon.terms.glosses import LISTED, RELATED
from taiyaku.lexicon.terms.japanese import COLLOCATION, NAME, VERB
from taiyaku.lexicon.terms.ranking import Booster, Estimate, Network
from taiyaku.numeric.vectors import cells, ranks
from taiyaku.parallel import spread
from taiyaku.progress import track

FOLDS = 3
MAX_HIDDEN = 7500
TERMS_PER_TASK = 5000
PAIRS_PER_TASK = 10_000
FINALISTS = 5
LISTED_ODDS = 20  # how much likelier a pair is for being in the dictionary
# Where no candidate is listed, the dictionary's wording is often what is missing, so such words count less.
UNANSWERED_SHARE = 0.3


class Mined(NamedTuple):
    pairs: Pairs
    confidence: np.ndarray
    matches: sparse.csr_array  # Japanese sentences by English sentences
    estimate: Estimate | None


class _Job(NamedTuple):
    view: View
    models: list[Network]
    without: tuple[str, ...]


@threadpool_limits.wrap(limits=1, user_api="blas")  # the same sums on every machine
def mine(collection: Collection, seed: int, without: tuple[str, ...] = (), encode: Encode | None = None) -> Mined:
    ja = collection.ja
    hidden = _choose_hidden(collection, seed)
    if encode:
        wanted = ja.mined & ~collection.glosses.known & (ja.traits["ja_alone"] > 0)
        wanted[hidden] = True
        collection.encoded = Encoded(ja, collection.en, wanted, encode)
    models: list[Network] = []
    lessons, lesson_scores = None, np.zeros(0)
    if len(hidden) >= ranking.LEAST_WORDS:
        folds = [np.sort(hidden[fold::FOLDS]) for fold in range(FOLDS)]
        lessons = Pairs.join(
            list(track(spread(_hidden_pairs, (collection, without), folds, threads=True), "hiding", FOLDS))
        )
        verdict = _whole_names(collection, lessons, verdicts(collection, lessons, strict=True))
        if len(np.unique(lessons.ja[verdict == LISTED])) >= ranking.LEAST_WORDS:
            used = ranking.answerable(lessons, verdict)
            models, lesson_scores = ranking.cross_fit(
                ranking.network_inputs(lessons), verdict == LISTED, used, Network, seed
            )

    terms = np.flatnonzero(ja.mined)
    view = View(collection, hidden[:0], terms)
    job = _Job(view, models, without)
    batches = np.array_split(terms, len(terms) // TERMS_PER_TASK + 1)
    found = list(track(spread(_finalists, job, batches, threads=True), "ranking terms", len(batches)))
    pairs, scores = Pairs.join([pairs for pairs, _ in found]), np.concatenate([scores for _, scores in found])
    del found
    if not models or lessons is None:
        share = ranking.standing(pairs, scores, len(collection.en))["first_share"]
        return Mined(pairs, expit(scores) * share**0.25, view.matches, None)

    kept = ranks(lessons.ja, lesson_scores) < FINALISTS
    lessons, lesson_scores, verdict = lessons.take(kept), lesson_scores[kept], verdict[kept]
    # Hidden words compete with all the others, but not with their own unhidden rows.
    others = ~np.isin(pairs.ja, hidden)
    field = Pairs(np.append(lessons.ja, pairs.ja[others]), np.append(lessons.en, pairs.en[others]), np.zeros(0), ())
    among = ranking.standing(field, np.append(lesson_scores, scores[others]), len(collection.en))
    lessons = _competing(lessons, among, without)
    pairs = _competing(pairs, ranking.standing(pairs, scores, len(collection.en)), without)

    answerable = ranking.answerable(lessons, verdict)
    judged = answerable | ~_dictionary_at_fault(collection, lessons)
    used = answerable | judged & (np.random.default_rng(seed).random(len(ja)) < UNANSWERED_SHARE)[lessons.ja]
    boosters, held_out = ranking.cross_fit(lessons, verdict == LISTED, used, Booster, seed)
    curve, estimate = ranking.calibrate(lessons.take(judged), held_out[judged], verdict[judged], used[judged])
    blocks = map(pairs.take, np.array_split(np.arange(len(pairs.ja)), len(pairs.ja) // PAIRS_PER_TASK + 1))
    scores = np.concatenate(list(spread(ranking.mean_score, boosters, blocks, threads=True)))
    return Mined(pairs, ranking.confidence(pairs, scores, curve), view.matches, estimate)


def english_text(collection: Collection, term: int, phrase: int) -> str:
    return collection.en.text(phrase, as_verb=collection.ja.kind[term] in (VERB, COLLOCATION))


def _choose_hidden(collection: Collection, seed: int) -> np.ndarray:
    """Known words that are most like new terms: compounds first, and neither single characters nor the commonest."""
    ja = collection.ja
    fit = ja.mined & collection.glosses.known & (ja.traits["ja_length"] > 1) & (ja.traits["ja_alone"] > 0)
    terms = np.flatnonzero(fit & (ja.frequency <= max(30, len(ja.token_term) // 1500)))
    weight = (
        np.where((ja.traits["ja_tokens"] > 1) | (ja.traits["ja_katakana"] > 0) | ja.native, 4, 1)
        * np.minimum(ja.frequency, 4)
        * np.where(ja.kind == VERB, 0.3, 1)
    )
    return terms[np.argsort(np.random.default_rng(seed).exponential(size=len(terms)) / weight[terms])[:MAX_HIDDEN]]


def _dictionary_at_fault(collection: Collection, pairs: Pairs) -> np.ndarray:
    """Rows of words that only the names dictionary has. It lists some bearers of a spelling, seldom all."""
    listed = collection.glosses.listed
    names = [term for term in np.unique(pairs.ja).tolist() if all(g.origin == "name" for g in listed[term])]
    return np.isin(pairs.ja, names)


def _evidence(view: View, terms: np.ndarray, without: tuple[str, ...], listed: bool) -> Pairs:
    pairs = view.pairs(terms, listed)
    pairs.features[:, [name.startswith(_switched_off(without)) for name in pairs.names]] = 0
    return pairs.adding({"untrained": ranking.untrained_score(pairs)})


def _switched_off(without: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(start for kind in without for start in KINDS.get(kind, ()))


def _hidden_pairs(shared: tuple[Collection, tuple[str, ...]], hidden: np.ndarray) -> Pairs:
    collection, without = shared
    return _evidence(View(collection, hidden, hidden), hidden, without, listed=False)


def _finalists(job: _Job, terms: np.ndarray) -> tuple[Pairs, np.ndarray]:
    pairs = _evidence(job.view, terms, job.without, listed=True)
    scores = (
        ranking.mean_score(job.models, ranking.network_inputs(pairs))
        if job.models
        else pairs.column("untrained").astype(float)
    )
    promise = scores + np.log(LISTED_ODDS) * (cells(job.view.collection.glosses.attested, pairs.ja, pairs.en) > 0)
    place = ranks(pairs.ja, promise)
    frequent = job.view.collection.ja.frequency[pairs.ja] > 2
    kept = (place == 0) | (place < FINALISTS) & (promise > np.where(frequent, -4.5, -2.5))
    return pairs.take(kept), scores[kept]


def _whole_names(collection: Collection, pairs: Pairs, verdict: np.ndarray) -> np.ndarray:
    """Prefer a name as the text writes it (Imperial Prince X, X-ji Temple) to the shorter form that is listed."""
    frequency, text = collection.en.frequency[pairs.en], collection.en.text
    cut = np.maximum(pairs.column("en_cut_left"), pairs.column("en_cut_right"))
    explained = (pairs.column("parts_en") > 0.99) & (pairs.column("en_capital_first") > 0.5)
    starts = np.flatnonzero(np.diff(pairs.ja, prepend=-1, append=-1))
    for row in np.flatnonzero((verdict == LISTED) & (cut >= 0.5)).tolist():
        group = np.searchsorted(starts, row, side="right")
        for other in range(starts[group - 1], starts[group]):
            usual = explained[other] and cut[other] < 0.5 and 2 * frequency[other] >= frequency[row]
            if usual and text(pairs.en[row]) in text(pairs.en[other]):
                verdict[row], verdict[other] = RELATED, LISTED
    return verdict


def verdicts(collection: Collection, pairs: Pairs, strict: bool = False) -> np.ndarray:
    texts: dict[tuple[int, bool], str] = {}
    verdicts = []
    for term, rows in groupby(zip(pairs.ja.tolist(), pairs.en.tolist(), strict=True), lambda row: row[0]):
        verb = collection.ja.kind[term] in (VERB, COLLOCATION)
        phrases = [
            texts.get((en, verb)) or texts.setdefault((en, verb), collection.en.text(en, verb)) for _, en in rows
        ]
        verdicts += collection.glosses.verdicts(term, phrases, names=not strict or collection.ja.kind[term] == NAME)
    return np.array(verdicts, np.int8)


def _competing(pairs: Pairs, standing: dict[str, np.ndarray], without: tuple[str, ...]) -> Pairs:
    """`standing` may go on past the pairs."""
    off = _switched_off(without)
    return pairs.adding(
        {name: values[: len(pairs.ja)] * (not name.startswith(off)) for name, values in standing.items()}
    )
