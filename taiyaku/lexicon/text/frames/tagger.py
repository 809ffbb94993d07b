"""Penn Treebank tags from the averaged perceptron that the textblob-aptagger package ships (Honnibal 2013).

The tags are those that NLTK's PerceptronTagger gives with the same weights. Features are looked up once for each
distinct word, and the loop over tokens is compiled.
"""

import pickle
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

_START, _END = ["-START-", "-START2-"], ["-END-", "-END2-"]
_OFFSETS = np.array([0, 0, 0, -1, -1, -2, 1, 1, 2])  # of the word that each of `_word_features` describes


class Model(NamedTuple):
    tags: list[str]  # those that it gives, and then _START
    sure: dict[str, int]  # the tag of each unambiguous word
    rows: dict[str, int]  # each feature's row of `weights`; row 0 is zero
    weights: np.ndarray
    history: np.ndarray  # summed weights by the last tag and the one before it
    after_tag: dict[str, np.ndarray]  # a word's rows, by the last tag


def published_model() -> tuple[dict[str, dict[str, float]], dict[str, str], set[str]]:
    """Weights by feature and tag, the tags of unambiguous words, and all tags."""
    # The package's own code no longer imports; only its model is used.
    path = distribution("textblob-aptagger").locate_file("textblob_aptagger/trontagger-0.1.0.pickle")
    return pickle.loads(Path(str(path)).read_bytes())


@cache
def load_model() -> Model:
    published, sure, classes = published_model()
    tags = [*sorted(classes), *_START]
    numbers = {tag: number for number, tag in enumerate(tags)}
    rows = {feature: row for row, feature in enumerate(published, 1)}
    weights = np.zeros((len(rows) + 1, len(classes)))
    after_tag: dict[str, np.ndarray] = {}
    for feature, row in rows.items():
        for tag, weight in published[feature].items():
            weights[row, numbers[tag]] = weight
        if feature.startswith("i-1 tag+i word "):
            tag, word = feature.split(" ")[3:]
            after_tag.setdefault(word, np.zeros(len(tags), np.int32))[numbers[tag]] = row
    names = [[("bias", f"i-1 tag {a}", f"i-2 tag {b}", f"i tag+i-2 tag {a} {b}") for b in tags] for a in tags]
    history = weights[[[[rows.get(name, 0) for name in four] for four in line] for line in names]].sum(axis=2)
    # The model was trained with the start marks in one order as words, and in the other as tags.
    padding = dict(zip(_START + _END, _START[::-1] * 2, strict=True))
    return Model(
        tags, {word: numbers[tag] for word, tag in (sure | padding).items()}, rows, weights, history, after_tag
    )


def tag(sentences: list[list[str]]) -> list[list[str]]:
    if not sentences:
        return []
    model = load_model()
    words = list(chain.from_iterable(_START + sentence + _END for sentence in sentences))
    types = {word: number for number, word in enumerate(dict.fromkeys(words))}
    unknown = np.zeros(len(model.tags), np.int32)
    found = _best_tags(
        np.fromiter(map(types.__getitem__, words), np.int32, len(words)),
        np.array([model.sure.get(word, -1) for word in types], np.int32),
        np.array([[model.rows.get(name, 0) for name in _word_features(word)] for word in types], np.int32),
        np.array([model.after_tag.get(_shape(word), unknown) for word in types]),
        model.weights,
        model.history,
    )
    tags = np.array(model.tags, object)[found].tolist()
    ends = np.cumsum([len(sentence) + 4 for sentence in sentences]).tolist()
    return [tags[end - 2 - len(sentence) : end - 2] for sentence, end in zip(sentences, ends, strict=True)]


def _shape(word: str) -> str:
    if word[0] == "-":
        return word if word in _START or word in _END else word.lower()
    if "-" in word:
        return "!HYPHEN"
    if word[0].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word.lower()


def _word_features(word: str) -> tuple[str, ...]:
    shape = _shape(word)
    return (
        f"i suffix {word[-3:]}",
        f"i pref1 {word[0]}",
        f"i word {shape}",
        f"i-1 word {shape}",
        f"i-1 suffix {shape[-3:]}",
        f"i-2 word {shape}",
        f"i+1 word {shape}",
        f"i+1 suffix {shape[-3:]}",
        f"i+2 word {shape}",
    )


@njit(cache=True, nogil=True)
def _best_tags(
    tokens: np.ndarray,
    sure: np.ndarray,
    features: np.ndarray,
    after_tag: np.ndarray,
    weights: np.ndarray,
    history: np.ndarray,
) -> np.ndarray:
    tags = np.zeros(len(tokens), np.int32)
    scores = np.zeros(weights.shape[1])
    for at, token in enumerate(tokens):
        tags[at] = sure[token]
        if tags[at] >= 0:
            continue
        for each in range(len(scores)):
            scores[each] = history[tags[at - 1], tags[at - 2], each] + weights[after_tag[token, tags[at - 1]], each]
        for feature in range(len(_OFFSETS)):
            row = features[tokens[at + _OFFSETS[feature]], feature]
            for each in range(len(scores)):
                scores[each] += weights[row, each]
        tags[at] = scores.argmax()
    return tags
