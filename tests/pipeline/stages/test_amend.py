"""A run after a few decisions keeps what they do not touch, and agrees with a run from nothing on what they do."""

import shutil

import pytest

from taiyaku import Database, Selection, Settings
from taiyaku.db.connection import connect
from taiyaku.pipeline.stages import amend, plan
from taiyaku.pipeline.stages.run import run, run_stage

TERM, ENGLISH = "震度分布", "seismic intensity distribution"
ALL = ["translate", "align", "extract"]


@pytest.fixture(autouse=True)
def sample_counts_as_large(monkeypatch):
    monkeypatch.setattr(plan, "LEAST_WORDS_TO_AMEND", 0)


def rerun(path):
    return run(path, [], Settings())


def afresh(path):
    copy = shutil.copy(path, path.with_name("afresh.db"))
    for stage in ALL:
        run_stage(copy, stage)
    return copy


def chosen(path, *words):
    """The translation of these words, or of all, in each document."""
    rows = (row for lang in ("ja", "en") for row in Database(path).rows("translations", Selection(lang=lang)))
    found = [((row["url"], row["word"].lower()), row["translation"].lower()) for row in rows]
    assert len(found) == len(dict(found))
    return {place: translation for place, translation in found if not words or place[1] in words}


def was_mined_again(path):
    with connect(path) as db:
        return db.execute("SELECT count(*) = 0 FROM pair_categories WHERE weight = 7").fetchone()[0]


@pytest.fixture
def marked_db(own_db):
    """With a mark that only mining removes."""
    with connect(own_db) as db:
        db.execute("UPDATE pair_categories SET weight = 7 WHERE pair_id = 1")
    return own_db


@pytest.mark.parametrize(
    ("verdict", "ja", "en", "touched"),
    [
        ("accept", TERM, "shaking map", [TERM, ENGLISH]),
        ("accept", "地震", "a tremor (of the earth)", ["地震"]),
        ("accept", "火山", "rock", ["火山", "rock"]),
        ("reject", TERM, ENGLISH, [TERM, ENGLISH]),
        ("reject", "火山", "volcano", ["火山"]),
    ],
)
def test_a_decided_word_is_translated_as_by_a_whole_run(marked_db, results, verdict, ja, en, touched):
    before = chosen(marked_db)
    getattr(Database(marked_db), verdict)("term", ja, en)
    assert rerun(marked_db) == ["extract"]
    assert not was_mined_again(marked_db)
    assert set(Database(marked_db).status().values()) == {"current"}
    assert results(marked_db)
    assert chosen(marked_db, *touched) == chosen(afresh(marked_db), *touched)
    after = chosen(marked_db)
    changed = {word for url, word in {*before, *after} if before.get((url, word)) != after.get((url, word))}
    assert ja in changed
    assert len(changed) <= 4


def test_decisions_in_two_runs_give_what_they_give_in_one(own_db):
    together = shutil.copy(own_db, own_db.with_name("together.db"))
    for ja, en in [(TERM, "shaking map"), ("地震", "tremor")]:
        for path in (own_db, together):
            Database(path).accept("term", ja, en)
        assert rerun(own_db) == ["extract"]
    rerun(together)
    assert chosen(own_db) == chosen(together)


def test_a_withdrawn_decision_leaves_nothing_behind(own_db, sample_db, results):
    database = Database(own_db)
    database.reject("term", TERM, ENGLISH)
    rerun(own_db)
    with connect(own_db) as db:
        db.execute("DELETE FROM decisions")
    rerun(own_db)
    assert results(own_db) == results(sample_db)


def test_decisions_add_up_until_everything_is_redone(marked_db):
    database = Database(marked_db)
    stages = []
    for number in range(0, 12, 4):
        for other in range(number, number + 4):
            database.reject("term", TERM, f"map {other}")
        stages.append(rerun(marked_db))
    assert stages == [["extract"], ["extract"], ALL]
    assert was_mined_again(marked_db)


def test_an_accepted_synonym_joins_its_concept(own_db):
    for english in ("colour photograph", "color photograph"):
        Database(own_db).accept("term", "カラー写真", english)
    assert rerun(own_db) == ["extract"]
    with connect(own_db) as db:
        found = db.execute("SELECT concept FROM concept_pairs WHERE ja_key = 'カラー写真'").fetchall()
    assert found == [found[0]] * 2


def test_a_rejected_document_pair_loses_its_sentences_and_many_have_the_terms_mined_again(marked_db, monkeypatch):
    def sentences(path):
        with connect(path) as db:
            return db.execute("SELECT ja, en, confidence, ja_url, en_url FROM sentence_pairs ORDER BY id").fetchall()

    before = sentences(marked_db)
    pairs = [(row["ja"], row["en"]) for row in Database(marked_db).rows("documents")]
    Database(marked_db).reject("document", *pairs[0])
    assert rerun(marked_db) == ["align", "extract"]
    assert not was_mined_again(marked_db)
    assert before != sentences(marked_db) == sentences(afresh(marked_db))

    for pair in pairs[1 : int(amend.MOST_PAIRED_ANEW * 2 * len(pairs)) + 5]:
        Database(marked_db).reject("document", *pair)
    rerun(marked_db)
    assert was_mined_again(marked_db)


def test_another_seed_has_the_terms_mined_again(marked_db):
    Database(marked_db).accept("term", "地震", "tremor")
    assert run(marked_db, [], Settings(seed=5)) == ALL
    assert was_mined_again(marked_db)
