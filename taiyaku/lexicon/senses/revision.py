"""Bringing the mined pairs back to the texts. Only the words whose senses they change are translated again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import CONFIDENT
from taiyaku.lexicon.senses import choice
from taiyaku.lexicon.senses.candidates import TRUST, Candidate, link_candidates
from taiyaku.lexicon.senses.words import Word, WordList, find_terms
from taiyaku.lexicon.text.corpus import Corpus
from taiyaku.numeric.ragged import table

LEAST_FOR_A_PHRASE = 0.3  # the confidence from which a term of several tokens is a word of the texts
# A listed word's senses gain so much of a mined pair's confidence, and less if the dictionary lacks the pair.
MINED_WEIGHT, UNLISTED_WEIGHT = 0.4, 0.3
GUESS_WEIGHT = 0.1  # what is left of the guesses and names of an unlisted word
LEAST_SCORE = 0.1  # of a new translation, against the word's best
LEAST_CHANGE = 0.05  # in a word's probabilities, for its texts to be redone
LISTED, FIXED = ("dictionary", "mined"), ("glossary", "copy")


class MinedSense(NamedTuple):
    """A mined or decided pair, as one of its languages sees it."""

    word: str
    key: str
    reading: str
    translation: str
    translation_key: str
    confidence: float
    uses: float  # how often the pair is expected to occur
    is_term: bool
    concept: int  # -1 for none
    verdict: str = ""  # accepted or rejected, if a reviewer decided it


@dataclass(slots=True)
class WordSense:
    id: int | None  # None if translate did not know it
    translation: str
    key: str
    origin: str
    number: int
    probability: float
    mined: float = 0.0  # the pair's confidence
    concept: int = -1
    trust: float = 1.0  # the probability that it is right where it is chosen


class WordCounts(NamedTuple):
    """One language's texts, with the mined terms among their words."""

    numbers: dict[str, int]  # by key
    counts: sparse.csr_matrix
    added: WordList  # the last of the words


class RevisedChoices(NamedTuple):
    starts: np.ndarray  # of each text's
    senses: np.ndarray  # counted through the revised words; -1 where all of a word's are rejected
    confidence: np.ndarray
    nearby_use: np.ndarray  # of each sense


def read_again(
    corpus: Corpus, keys: Sequence[str], counts: sparse.csr_matrix, mined: Iterable[MinedSense]
) -> WordCounts:
    """`keys` and `counts` are those of the words that translate found."""
    numbers = {key: number for number, key in enumerate(keys)}
    phrases = {
        sense.key: Word(sense.word, sense.key, sense.reading)
        for sense in mined
        if sense.key not in numbers and sense.confidence >= (LEAST_FOR_A_PHRASE if sense.is_term else CONFIDENT)
    }
    added, (starts, _, words) = find_terms(corpus, phrases)
    texts = np.searchsorted(corpus.text_token_starts, starts, side="right") - 1
    more = sparse.csr_matrix(table(texts, words, 1, (len(corpus), len(added))))
    numbers |= {key: len(keys) + number for key, number in added.numbers.items()}
    return WordCounts(numbers, sparse.hstack([counts, more], "csr"), added)


def revise_senses(first: Mapping[str, list[WordSense]], mined: Iterable[MinedSense]) -> dict[str, list[WordSense]]:
    """By key, the senses of those words that the mined pairs change. Each word of `first` has a pair."""
    by_word = defaultdict(list)
    for sense in mined:
        by_word[sense.key].append(sense)
    return {key: senses for key, senses in first.items() if _revise(senses, by_word[key])}


def choose_again(
    own: WordCounts, other: WordCounts, revised: Mapping[str, list[WordSense]], around: choice.Surroundings
) -> RevisedChoices:
    senses = [sense for each in revised.values() for sense in each]
    by_word = [
        [Candidate(s.translation, s.key, s.origin, s.number, s.probability) for s in each] for each in revised.values()
    ]
    candidates = link_candidates(by_word, other.numbers)
    counts = own.counts[:, [own.numbers[key] for key in revised]]
    nearby, _ = choice.nearby_use(counts, candidates, around)
    chosen, confidence = choice.choose_senses(counts, candidates, candidates.weight, nearby, around)
    return RevisedChoices(
        counts.indptr, chosen, confidence * np.array([sense.trust for sense in senses], "f4")[chosen], nearby
    )


def _revise(senses: list[WordSense], pairs: list[MinedSense]) -> bool:
    """Change a word's senses in place, and tell whether that is worth keeping."""
    is_overruled = _overrule(senses, decided) if (decided := [pair for pair in pairs if pair.verdict]) else False
    return _add_mined(senses, [pair for pair in pairs if not pair.verdict]) or is_overruled


def _overrule(senses: list[WordSense], decided: list[MinedSense]) -> bool:
    """Apply the decisions that translate did not yet have, as it would have. False if there are none."""
    ruled = {sense.key for sense in senses if sense.origin == "glossary"}
    accepted = [pair for pair in decided if pair.verdict == "accepted" and pair.translation_key not in ruled]
    rejected = {pair.translation_key for pair in decided if pair.verdict == "rejected"}
    lost = [sense for sense in senses if sense.key in rejected or (accepted and sense.origin != "glossary")]
    for sense in lost:
        sense.probability = 0
    for number, pair in enumerate(accepted, max((sense.number for sense in senses), default=0) + 1):
        senses.append(WordSense(None, pair.translation, pair.translation_key, "glossary", number, 1))
    if total := (accepted or lost) and sum(sense.probability for sense in senses):
        for sense in senses:
            sense.probability /= total
    return bool(accepted or lost)


def _add_mined(senses: list[WordSense], mined: list[MinedSense]) -> bool:
    origins = {sense.origin for sense in senses}
    if not mined or not origins.isdisjoint(FIXED):
        return False
    is_listed = not origins.isdisjoint(LISTED)
    by_key = {sense.key: sense for sense in senses}
    scores = {sense.key: sense.probability * (1 if is_listed else GUESS_WEIGHT) for sense in senses}
    mined.sort(key=lambda pair: -pair.uses)
    for pair in mined:
        key, score = pair.translation_key, pair.confidence * pair.uses / mined[0].uses
        if key not in by_key:
            if score < LEAST_SCORE * mined[0].confidence:
                continue
            by_key[key], scores[key] = WordSense(None, pair.translation, key, "mined", _number(senses, pair), 0), 0
            senses.append(by_key[key])
        sense = by_key[key]
        scores[key] += score * (MINED_WEIGHT * (1 if sense.id else UNLISTED_WEIGHT) if is_listed else 1)
        sense.mined, sense.concept = pair.confidence, pair.concept

    total, change = sum(scores.values()), 0.0
    for sense in senses:
        probability = scores[sense.key] / total
        change += max(probability - sense.probability, 0)
        # A word's only candidate has all the probability, but is no surer than the evidence for it.
        evidence = max(sense.mined, sense.probability * TRUST.get(sense.origin, 1))
        sense.probability, sense.trust = probability, evidence / probability if evidence < probability else 1
    senses.sort(key=lambda sense: sense.number)
    return change >= LEAST_CHANGE or not is_listed


def _number(senses: list[WordSense], pair: MinedSense) -> int:
    """A new translation is a synonym of those in its concept, or else a sense of its own."""
    mates = (sense.number for sense in senses if sense.concept == pair.concept >= 0)
    return next(mates, max((sense.number for sense in senses), default=0) + 1)
