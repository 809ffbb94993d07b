"""What extract learns reaches the texts, and leaves the earlier stages' input as it was."""

import pytest

from taiyaku import Database, Selection
from taiyaku.db.connection import connect, transaction
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.results.directory.glosses import Glosser

TERM, ENGLISH = "震度分布", "seismic intensity distribution"


def translations(path, lang, word):
    rows = Database(path).rows("translations", Selection(lang=lang))
    return [(row["translation"].lower(), row["origin"]) for row in rows if row["word"].lower() == word]


def test_a_mined_term_is_translated_in_both_directions(sample_db):
    assert set(translations(sample_db, "ja", TERM)) == {(ENGLISH, "mined")}
    assert set(translations(sample_db, "en", ENGLISH)) == {(TERM, "mined")}


def test_a_word_has_one_translation_in_a_document(sample_db):
    with connect(sample_db) as db:
        twice = "SELECT word FROM translations GROUP BY document_id, word HAVING count(*) > 1"
        assert db.execute(twice).fetchall() == []
        revised, words = db.execute("SELECT sum(is_revised), count(*) FROM words WHERE NOT is_mined").fetchone()
    assert 0 < revised < words / 2


def test_classify_and_the_glosses_use_it(own_db):
    """No dictionary would give this translation."""
    with connect(own_db) as db, transaction(db):
        word = "(SELECT id FROM words WHERE key = ?)"
        db.execute(f"UPDATE senses SET translation = 'espresso', mined = 1 WHERE word_id = {word}", [TERM])
        tree, glosser = Side(db, "ja").tree, Glosser(Side(db, "ja"))
        document, body = db.execute("SELECT id, text FROM listings WHERE instr(text, ?)", [TERM]).fetchone()
        assert "espresso" in glosser.gloss(len(tree) + tree.document_ids.tolist().index(document), body)[1].lower()
    assert any(f"{TERM} = espresso" in place.why.lower() for place in Database(own_db).classify(TERM, all=True))


def test_running_the_later_stages_again_changes_nothing(taiyaku, sample_db, own_db, results):
    taiyaku("align", "--db", own_db)
    taiyaku("extract", "--db", own_db)
    assert results(own_db) == results(sample_db)


def test_translating_again_by_itself_leaves_extract_to_be_redone(taiyaku, sample_db, own_db):
    taiyaku("translate", "--db", own_db)
    taiyaku("run", "--db", own_db)
    assert translations(own_db, "ja", TERM) == translations(sample_db, "ja", TERM) != []


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_decision_overrules_what_was_mined(taiyaku, own_db, verdict):
    getattr(Database(own_db), verdict)("term", TERM, ENGLISH if verdict == "reject" else "shaking map")
    taiyaku("run", "--db", own_db)
    assert ENGLISH not in dict(translations(own_db, "ja", TERM))
    assert TERM not in dict(translations(own_db, "en", ENGLISH))
