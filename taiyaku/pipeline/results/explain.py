"""Why a word was translated as it was."""

import sqlite3
from dataclasses import dataclass, field
from typing import NamedTuple

from taiyaku.db import texts
from taiyaku.db import translation as tables
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.stages.plan import require_earlier
from taiyaku.spelling import is_japanese, key, normalise

MATES = 8


class SenseEvidence(NamedTuple):
    translation: str
    origin: str
    sense: int
    probability: float
    dictionary: float
    nearby: float
    mined: float


class Neighbour(NamedTuple):
    name: str  # a document's title and URL, or a category's path
    share: float
    uses: list[str]  # those of the word's translations that it holds


@dataclass
class Explanation:
    word: str
    senses: list[SenseEvidence]
    mates: list[tuple[str, str | None]]
    choice: tuple[str, float] | None = None  # in the document that was asked about, with its confidence
    neighbours: list[Neighbour] = field(default_factory=list)


def explain(db: sqlite3.Connection, text: str, url: str | None) -> Explanation:
    require_earlier(db, "align", asker="explain")
    text = normalise(text).strip()
    lang = "ja" if is_japanese(text) else "en"
    found = tables.find_word(db, lang, key(lang, text), text.lower())
    if not found:
        raise TaiyakuError(f"{text} is not among the collection's words; `taiyaku lookup` finds near matches")
    word_id, word, _ = found
    senses = [SenseEvidence(*row) for row in tables.senses_of(db, word_id)]
    explanation = Explanation(word, senses, tables.cluster_mates(db, word_id, MATES))
    if url:
        choice = tables.choice_in(db, url, lang, word)
        if not choice:
            raise TaiyakuError(f"no document at {url} has a translation of {word}")
        explanation.choice = choice[1:]
        explanation.neighbours = _neighbours(db, lang, choice[0], [sense.translation for sense in senses])
    return explanation


def _neighbours(db: sqlite3.Connection, lang: str, document_id: int, translations: list[str]) -> list[Neighbour]:
    """The other language's texts that counted for a document: its own nearest, and its category's."""
    from taiyaku.conventions import OTHER
    from taiyaku.db.arrays import load_record
    from taiyaku.lexicon.senses.choice import CATEGORY_SHARE
    from taiyaku.lexicon.senses.translation import Neighbourhood
    from taiyaku.pipeline.collection import Side

    tree, other = Side(db, lang).tree, Side(db, OTHER[lang])
    document = tree.document_ids.tolist().index(document_id)
    nearest = load_record(db, f"{lang}.neighbourhood", Neighbourhood).nearest
    row = (1 - CATEGORY_SHARE) * nearest[len(tree) + document] + CATEGORY_SHARE * nearest[
        tree.document_category[document]
    ]
    neighbours = []
    for share, text in sorted(zip(row.data.tolist(), row.indices.tolist(), strict=True), reverse=True):
        held = {other.translation.keys[word] for word in other.translation.counts[text].indices}
        if uses := [translation for translation in translations if key(other.lang, translation) in held]:
            if text < len(other.tree):
                name = other.tree.paths[text]
            else:
                name = "  ".join(texts.title_and_url(db, int(other.tree.document_ids[text - len(other.tree)])))
            neighbours.append(Neighbour(name, share, uses))
    return neighbours
