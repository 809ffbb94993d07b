"""The senses that the mined pairs change, and the choices among them, as rows of translate's tables."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from taiyaku.conventions import OTHER
from taiyaku.db import translation as tables
from taiyaku.db.arrays import load_record
from taiyaku.directories.tree import Tree
from taiyaku.lexicon.senses import revision
from taiyaku.lexicon.senses.choice import surroundings
from taiyaku.lexicon.senses.revision import MinedSense, WordSense
from taiyaku.lexicon.senses.translation import Neighbourhood
from taiyaku.pipeline.collection import Side
from taiyaku.spelling import key

DOCUMENTS_PER_BLOCK = 20_000


def revise(db: sqlite3.Connection, sides: Sequence[Side], mined: dict[str, list[MinedSense]]) -> tables.Revision:
    """`mined` has the pairs as each language sees them."""
    readings = {}
    for side in sides:
        readings[side.lang] = revision.read_again(
            side.corpus, side.translation.keys, side.translation.counts, mined[side.lang]
        )
        del side.corpus, side.translation
    rows = tables.Revision([], [], [], [], [])
    next_word, next_sense = tables.first_free_ids(db)
    for side in sides:
        own, other = readings[side.lang], readings[OTHER[side.lang]]
        word_ids, first = _first_senses(db, side.lang, mined[side.lang])
        for word, frequency in zip(own.added.words, own.added.frequency, strict=True):
            word_ids[word.key], first[word.key] = next_word + len(rows.new_words), []
            rows.new_words.append((word_ids[word.key], side.lang, word.text, word.key, word.reading, frequency))
        revised = revision.revise_senses(first, mined[side.lang])
        nearest = load_record(db, f"{side.lang}.neighbourhood", Neighbourhood).nearest
        chosen = revision.choose_again(
            own, other, revised, surroundings(nearest, side.tree.text_category, other.counts)
        )

        sense_ids, nearby_use = [], iter(chosen.nearby_use.round(3).tolist())
        for word_key, senses in revised.items():
            rows.words.append((word_ids[word_key],))
            for sense, nearby in zip(senses, nearby_use, strict=False):
                sense_ids.append(sense.id or next_sense + len(rows.new_senses))
                row = round(sense.probability, 3), sense.mined, sense_ids[-1]
                if sense.id:
                    rows.senses.append(row)
                else:
                    rows.new_senses.append((*row, word_ids[word_key], sense.translation, sense.number, nearby))
        chosen_ids = np.array(sense_ids, np.int32)[chosen.senses]
        rows.choices.append(document_choices(side.tree, chosen.starts, chosen_ids, chosen.confidence))
    return rows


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


def _first_senses(
    db: sqlite3.Connection, lang: str, mined: list[MinedSense]
) -> tuple[dict[str, int], dict[str, list[WordSense]]]:
    """The ids and senses that translate gave the words of the mined pairs, by key."""
    word_ids = {}
    senses: dict[str, list[WordSense]] = defaultdict(list)
    for word_id, word_key, sense_id, text, *rest in tables.first_senses(db, lang, {sense.key for sense in mined}):
        word_ids[word_key] = word_id
        senses[word_key] += [WordSense(sense_id, text, key(OTHER[lang], text), *rest)] if sense_id else []
    return word_ids, senses
