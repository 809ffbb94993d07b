"""The senses that the mined pairs change, and the choices among them, as rows of translate's tables."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import OTHER
from taiyaku.db import translation as tables
from taiyaku.db.arrays import load_record
from taiyaku.directories.tree import Tree
from taiyaku.lexicon.senses import revision
from taiyaku.lexicon.senses.choice import surroundings
from taiyaku.lexicon.senses.revision import MinedSense, WordSense
from taiyaku.lexicon.senses.translation import Neighbourhood
from taiyaku.lexicon.text.corpus import Corpus
from taiyaku.parallel import meanwhile
from taiyaku.pipeline.collection import Side
from taiyaku.spelling import key

DOCUMENTS_PER_BLOCK = 20_000


class _Stored(NamedTuple):
    """What translate stored of one language, with the pairs as that language sees them."""

    mined: list[MinedSense]
    first_senses: list[tuple]
    corpus: Corpus
    keys: list[str]
    counts: sparse.csr_matrix
    nearest: sparse.csr_matrix
    text_category: np.ndarray


_Choices = tuple[np.ndarray, np.ndarray, np.ndarray]  # as `document_choices` takes them


def revise(
    db: sqlite3.Connection,
    sides: Sequence[Side],
    mined: dict[str, list[MinedSense]],
    only: dict[str, set[str]] | None = None,
    other_work: Callable[[], object] | None = None,
) -> tables.Revision:
    """`mined` has the pairs by language. With `only`, the words of those keys are revised, and the others are left.

    With `other_work`, that is done here while another process revises.
    """
    stored = {side.lang: _load(side, mined[side.lang]) for side in sides if side.lang in mined}
    free_ids = tables.first_free_ids(db, keeping_revised=only is not None)
    if other_work:
        with meanwhile(_revise, stored, [free_ids], here=True) as results:
            other_work()
            ((rows, choices),) = results
    else:
        rows, choices = _revise(stored, free_ids)
    chosen = [document_choices(side.tree, *choices[side.lang]) for side in sides if side.lang in choices]
    return rows._replace(choices=chosen, only=only)


def _load(side: Side, mined: list[MinedSense]) -> _Stored:
    first = list(tables.first_senses(side.db, side.lang, {sense.key for sense in mined}))
    nearest = load_record(side.db, f"{side.lang}.neighbourhood", Neighbourhood).nearest
    corpus, translation = side.corpus, side.translation
    del side.corpus, side.translation
    return _Stored(mined, first, corpus, translation.keys, translation.counts, nearest, side.tree.text_category)


def _revise(stored: dict[str, _Stored], free_ids: list[int]) -> tuple[tables.Revision, dict[str, _Choices]]:
    readings = {lang: revision.read_again(s.corpus, s.keys, s.counts, s.mined) for lang, s in stored.items()}
    rows, choices = tables.Revision([], [], [], [], []), {}
    next_word, next_sense = free_ids
    for lang, side in stored.items():
        own, other = readings[lang], readings[OTHER[lang]]
        word_ids, first = _by_word(lang, side.first_senses)
        for word, frequency in zip(own.added.words, own.added.frequency, strict=True):
            word_ids[word.key], first[word.key] = next_word + len(rows.new_words), []
            rows.new_words.append((word_ids[word.key], lang, word.text, word.key, word.reading, frequency))
        revised = revision.revise_senses(first, side.mined)
        chosen = revision.choose_again(
            own, other, revised, surroundings(side.nearest, side.text_category, other.counts)
        )

        sense_ids, nearby_use = [], iter(chosen.nearby_use.round(3).tolist())
        for word_key, senses in revised.items():
            rows.words.append(word_ids[word_key])
            for sense, nearby in zip(senses, nearby_use, strict=False):
                sense_ids.append(sense.id or next_sense + len(rows.new_senses))
                row = round(sense.probability, 3), sense.mined, sense_ids[-1]
                if sense.id:
                    rows.senses.append(row)
                else:
                    rows.new_senses.append(
                        (*row, word_ids[word_key], sense.translation, sense.origin, sense.number, nearby)
                    )
        choices[lang] = chosen.starts, np.array([*sense_ids, -1], np.int32)[chosen.senses], chosen.confidence
    return rows, choices


def document_choices(
    tree: Tree, starts: np.ndarray, sense_ids: np.ndarray, confidence: np.ndarray
) -> Iterator[tuple[int, str]]:
    """The rows of `document_senses`, from each text's choices. A negative id is no choice."""
    for first in range(0, len(tree.document_ids), DOCUMENTS_PER_BLOCK):
        bounds = starts[len(tree) + first :][: DOCUMENTS_PER_BLOCK + 1]
        ids, sure = (values[bounds[0] : bounds[-1]] for values in (sense_ids, confidence))
        packed = ids.astype(np.int64) * 1000 + np.minimum(sure * 1000, 999).astype(np.int64)
        kept = np.append(0, np.cumsum(ids >= 0))[bounds - bounds[0]].tolist()
        values = packed[ids >= 0].tolist()
        for row, document in enumerate(tree.document_ids[first : first + DOCUMENTS_PER_BLOCK].tolist()):
            if kept[row + 1] > kept[row]:
                yield document, str(values[kept[row] : kept[row + 1]])


def _by_word(lang: str, first_senses: list[tuple]) -> tuple[dict[str, int], dict[str, list[WordSense]]]:
    """The ids and senses that translate gave the words of the mined pairs, by key."""
    word_ids = {}
    senses: dict[str, list[WordSense]] = defaultdict(list)
    for word_id, word_key, sense_id, text, *rest in first_senses:
        word_ids[word_key] = word_id
        senses[word_key] += [WordSense(sense_id, text, key(OTHER[lang], text), *rest)] if sense_id else []
    return word_ids, senses
