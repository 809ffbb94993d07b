"""From the evidence to each term's best few translations, with their confidence."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from taiyaku.clustering.vectors import ranks
from taiyaku.lexicon.terms import ranking
from taiyaku.lexicon.terms.arrays import group_max
from taiyaku.lexicon.terms.evidence import KINDS, Collection, Pairs, View
from taiyaku.lexicon.terms.glosses import LISTED
from taiyaku.lexicon.terms.japanese import COLLOCATION, VERB
from taiyaku.lexicon.terms.ranking import Booster, Estimate, Network
from taiyaku.parallel import spread
from taiyaku.progress import track

Encode = Callable[[Sequence[str]], np.ndarray]
FOLDS = 3
MAX_HIDDEN = 7500
TERMS_PER_TASK = 5000
FINALISTS = 5
MAX_ENCODED = 8000  # terms besides the hidden ones


class Mined(NamedTuple):
    pairs: Pairs
    confidence: np.ndarray
    matches: sparse.csr_array  # Japanese sentences by English sentences
    estimate: Estimate | None


class _Job(NamedTuple):
    view: View
    models: list[Network]
    without: tuple[str, ...]
    finalists: int


@threadpool_limits.wrap(limits=1, user_api="blas")  # the same sums on every machine
def mine(collection: Collection, seed: int, without: tuple[str, ...] = (), encode: Encode | None = None) -> Mined:
    ja = collection.ja
    hidden = _choose_hidden(collection, seed)
    finalists = FINALISTS * (2 if encode else 1)
    models: list[Network] = []
    lessons, lesson_scores = None, np.zeros(0)
    if len(hidden) >= ranking.LEAST_WORDS:
        folds = [np.sort(hidden[fold::FOLDS]) for fold in range(FOLDS)]
        lessons = Pairs.join(
            list(track(spread(_hidden_pairs, (collection, without), folds, threads=True), "hiding", FOLDS))
        )
        verdict = verdicts(collection, lessons)
        if len(np.unique(lessons.ja[verdict == LISTED])) >= ranking.LEAST_WORDS:
            used = ranking.answerable(lessons, verdict)
            models, lesson_scores = ranking.cross_fit(lessons, verdict == LISTED, used, Network, seed)

    terms = np.flatnonzero(ja.mined)
    view = View(collection, hidden[:0], terms)
    job = _Job(view, models, without, finalists)
    batches = np.array_split(terms, len(terms) // TERMS_PER_TASK + 1)
    found = list(track(spread(_finalists, job, batches, threads=True), "ranking terms", len(batches)))
    pairs, scores = Pairs.join([pairs for pairs, _ in found]), np.concatenate([scores for _, scores in found])
    del found
    if not models or lessons is None:
        if encode:
            scores = scores + 6 * (np.nan_to_num(_similarity(collection, pairs, encode, hidden[:0]), nan=0.7) - 0.7)
        share = ranking.standing(pairs, scores, len(collection.en))["first_share"]
        return Mined(pairs, expit(scores) * share**0.25, view.matches, None)

    kept = ranks(lessons.ja, lesson_scores) < finalists
    lessons, lesson_scores, verdict = lessons.take(kept), lesson_scores[kept], verdict[kept]
    # Hidden words compete with all the others, but not with their own unhidden rows.
    others = ~np.isin(pairs.ja, hidden)
    field = Pairs(np.append(lessons.ja, pairs.ja[others]), np.append(lessons.en, pairs.en[others]), np.zeros(0), ())
    among = ranking.standing(field, np.append(lesson_scores, scores[others]), len(collection.en))
    lessons = _second_features(
        collection, lessons, {k: v[: len(verdict)] for k, v in among.items()}, without, encode, hidden
    )
    pairs = _second_features(
        collection, pairs, ranking.standing(pairs, scores, len(collection.en)), without, encode, hidden
    )

    used = ranking.answerable(lessons, verdict) | ~_dictionary_at_fault(collection, lessons)
    boosters, held_out = ranking.cross_fit(lessons, verdict == LISTED, used, Booster, seed)
    (slope, intercept), estimate = ranking.calibrate(lessons.ja[used], held_out[used], verdict[used])
    scores = ranking.mean_score(boosters, pairs)
    return Mined(pairs, expit(slope * scores + intercept), view.matches, estimate)


def english_text(collection: Collection, term: int, phrase: int) -> str:
    return collection.en.text(phrase, as_verb=collection.ja.kind[term] in (VERB, COLLOCATION))


def _choose_hidden(collection: Collection, seed: int) -> np.ndarray:
    """Known words that are most like new terms: compounds first, and neither single characters nor the commonest."""
    ja = collection.ja
    fit = ja.mined & collection.glosses.known & (ja.traits["ja_length"] > 1) & (ja.traits["ja_alone"] > 0)
    terms = np.flatnonzero(fit & (ja.frequency <= max(30, len(ja.token_term) // 1500)))
    weight = (
        np.where(ja.traits["ja_tokens"] > 1, 3, 1) * np.minimum(ja.frequency, 4) * np.where(ja.kind == VERB, 0.3, 1)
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
    scores = ranking.mean_score(job.models, pairs) if job.models else pairs.column("untrained").astype(float)
    place = ranks(pairs.ja, scores)
    frequent = job.view.collection.ja.frequency[pairs.ja] > 2
    kept = (place == 0) | (place < job.finalists) & (scores > np.where(frequent, -6, -3))
    return pairs.take(kept), scores[kept]


def verdicts(collection: Collection, pairs: Pairs) -> np.ndarray:
    texts: dict[tuple[int, bool], str] = {}
    verdicts = []
    for term, rows in groupby(zip(pairs.ja.tolist(), pairs.en.tolist(), strict=True), lambda row: row[0]):
        verb = collection.ja.kind[term] in (VERB, COLLOCATION)
        phrases = [
            texts.get((en, verb)) or texts.setdefault((en, verb), collection.en.text(en, verb)) for _, en in rows
        ]
        verdicts += collection.glosses.verdicts(term, phrases)
    return np.array(verdicts, np.int8)


def _second_features(
    collection: Collection,
    pairs: Pairs,
    standing: dict[str, np.ndarray],
    without: tuple[str, ...],
    encode: Encode | None,
    hidden: np.ndarray,
) -> Pairs:
    columns = {name: values * (not name.startswith(_switched_off(without))) for name, values in standing.items()}
    if encode:
        cosine = _similarity(collection, pairs, encode, hidden)
        best = group_max(pairs.ja, np.nan_to_num(cosine).clip(0), len(collection.ja))[pairs.ja]
        columns |= {"encoder_cosine": cosine, "encoder_gap": cosine - best}
    return pairs.adding(columns)


def _similarity(collection: Collection, pairs: Pairs, encode: Encode, hidden: np.ndarray) -> np.ndarray:
    """The encoder's cosine for the commonest unknown terms and most hidden words; NaN for the rest."""
    ja = collection.ja
    unknown = np.flatnonzero(ja.mined & ~collection.glosses.known & (ja.traits["ja_alone"] > 0))
    chosen = unknown[np.argsort(-ja.frequency[unknown], kind="stable")[:MAX_ENCODED]]
    # Some hidden words go without, so that the model also learns to rank the terms that do.
    rows = np.flatnonzero(np.isin(pairs.ja, np.append(chosen, hidden[: len(hidden) * 2 // 3])))
    cosine = np.full(len(pairs.ja), np.nan, np.float32)
    if len(rows):
        terms, term = np.unique(pairs.ja[rows], return_inverse=True)
        phrases, phrase = np.unique(pairs.en[rows], return_inverse=True)
        left = encode([ja.written[number] for number in terms.tolist()])
        right = encode([collection.en.text(number) for number in phrases.tolist()])
        for block in np.array_split(np.arange(len(rows)), len(rows) // 10_000 + 1):
            cosine[rows[block]] = np.einsum("ij,ij->i", left[term[block]], right[phrase[block]])
    return cosine
