"""The verdicts beyond accepting and rejecting one pair, and what a new decision replaces."""

import csv
import shutil

import pytest

import taiyaku
from taiyaku import Database, Decision, Selection, TaiyakuError
from taiyaku.db.connection import connect

ALL, ACCEPTED = Selection(all=True), Selection(accepted=True)


def decided(database):
    return [(row["ja"], row["en"], row["decision"]) for row in database.rows("decisions")]


def fill(database, folder, what, selection, column, answers):
    """Export a sheet, write in the rows whose `column` is a key of `answers`, and import it."""
    database.export(what, sheet := folder / f"{what}.tsv", selection)
    with sheet.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    with sheet.open("w", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(row | answers.get(row[column], {}) for row in rows)
    database.import_decisions(sheet)


def test_a_link_replaces_an_earlier_one_but_not_a_part_nor_one_of_its_own_step(made):
    made.accept("category", "科学/火山", "Science/Earthquakes")
    made.accept("category", "科学/火山", "Sports", "narrower")
    made.accept("category", "科学/火山", "Science/Volcanoes")
    assert [row[1] for row in decided(made)] == ["Science/Volcanoes", "Sports"]
    made.decide([Decision("category", "落語", en, "accepted") for en in ("Games", "Sports")])
    both = decided(made)
    made.decide(made.decide([Decision("category", "落語", "Games", "rejected")]))
    assert decided(made) == both and len(both) == 4


def test_a_dismissal_and_an_acceptance_replace_each_other(made):
    made.accept("term", "定跡書", "opening book")
    undo = made.decide([Decision("term", "定跡書", "", "not a term")])
    assert (decided(made), made.lookup("定跡書").entries) == ([("定跡書", "", "not a term")], [])
    made.decide(undo)
    made.dismiss("document", "https://quake.example/ja")
    assert [row["ja"] for row in made.rows("documents", ALL)] == ["https://ash.example/ja"]
    assert list(made.rows("sentences")) == list(made.rows("dormant")) == []
    made.accept("document", "https://quake.example/ja", "https://ash.example/en")
    assert [row[2] for row in decided(made)] == ["accepted"] * 2


def test_an_english_category_with_no_counterpart_may_still_cover_others(made):
    made.dismiss("category", "Games/Board_Games", lang="en")
    assert [row["relation"] for row in made.rows("categories", Selection(category="Games"))] == ["broader"]


@pytest.mark.parametrize(
    ("decisions", "cause"),
    [
        ([("term", "定跡書", "opening ぶっく", "accepted")], "input method"),
        ([("term", "定跡書", "定跡書", "accepted")], "not English"),
        ([("document", "https://ash.example/ja", "https://quake.example/ja", "accepted")], "in English"),
        ([("category", "落語", "", "not a term")], "not a verdict on a category"),
        ([("category", "落語", "Games", "no counterpart")], "on one side"),
        ([("term", "鰻", "", "not a term"), ("term", "鰻", "eel", "accepted")], "but 鰻 = eel is accepted"),
    ],
)
def test_refusals(made, decisions, cause):
    with pytest.raises(TaiyakuError, match=cause):
        made.decide(map(Decision._make, [(*each, None) for each in decisions]))
    assert decided(made) == []


def test_every_verdict_in_sheets_and_in_a_backup(made, template, tmp_path):
    terms = {
        "ground": {"decision": "Not a term"},
        "lettering": {"decision": "該当なし"},
        "opening book": {"decision": "synonym", "correction": "book of openings"},
    }
    fill(made, tmp_path, "terms", ALL, "en", terms)
    unmatched = {
        "落語": {"decision": "no counterpart"},
        "Sports": {"decision": "no match"},
        "科学/火山": {"decision": "ok"},
    }
    fill(made, tmp_path, "unmatched", None, "path", unmatched | {"Games": {"correction": "ゲーム"}})
    fill(made, tmp_path, "sentences", ALL, "en", {"Ashfall.": {"correction": "Ashfall forecast."}})
    assert set(decided(made)) == {
        ("長周期地震動", "", "not a term"),
        ("寄席文字", "", "no counterpart"),
        ("定跡書", "opening book", "accepted"),
        ("定跡書", "book of openings", "accepted"),
        ("落語", "", "no counterpart"),
        ("", "Sports", "no counterpart"),
        ("科学/火山", "Science/Earthquakes", "accepted"),
        ("ゲーム", "Games", "accepted"),
        ("降灰予報。", "Ashfall.", "rejected"),
        ("降灰予報。", "Ashfall forecast.", "accepted"),
    }
    assert [(row["en"], row["en_url"]) for row in made.rows("sentences", ACCEPTED)] == [
        ("Ashfall forecast.", "https://ash.example/en")
    ]
    made.export("decisions", tmp_path / "backup.xlsx")
    other = Database(shutil.copy(template, tmp_path / "other.db"))
    other.import_decisions(tmp_path / "backup.xlsx")
    assert decided(other) == decided(made)


def test_a_sentence_is_found_though_a_sheet_changed_its_spaces(made, tmp_path, awkward):
    fill(made, tmp_path, "sentences", None, "kind", {"sentence": {"decision": "reject"}})
    assert decided(made) == [(awkward["formula"], awkward["markup"], "rejected")]


def test_a_correction_belongs_to_every_field_of_its_term_also_after_a_rerun(made):
    made.accept("term", "地震", "seism")
    with connect(made.path) as db:
        db.execute("DELETE FROM terms")
    for field in ("科学/地震", "科学/火山"):
        assert [row["en"] for row in made.rows("terms", Selection(category=field))] == ["seism"]


def test_dismissals_steer_the_next_run(own_db):
    database = Database(own_db)
    (term,), link, pair = (
        database.rows("terms", Selection(top=1)),
        next(database.rows("categories")),
        next(database.rows("documents")),
    )
    listing = next(database.rows("placements", Selection(lang="en")))
    database.dismiss("term", term["ja"], "not a term")
    database.dismiss("category", link["ja"])
    database.dismiss("document", pair["ja"])
    database.dismiss("placement", listing["url"], lang="en")
    taiyaku.run(db=own_db)
    assert listing["url"] not in {row["url"] for row in database.rows("placements", Selection(all=True, lang="en"))}
    with connect(own_db) as db:
        db.execute("DELETE FROM decisions")
    for what, row in (("terms", term), ("categories", link), ("documents", pair)):
        assert row["ja"] not in {each["ja"] for each in database.rows(what, ALL)}


def test_rejected_sentence_pairs_are_no_evidence_for_terms(own_db):
    database = Database(own_db)
    term = next(row for row in database.rows("terms", Selection(new=True)) if row["frequency"] > 1)
    sentences = [row for row in database.rows("sentences", ALL) if term["ja"] in row["ja"]]
    database.decide(Decision("sentence", row["ja"], row["en"], "rejected") for row in sentences)
    assert database.status()["extract"] == "stale"
    taiyaku.run(db=own_db)
    (after,) = [row for row in database.rows("terms", ALL) if (row["ja"], row["en"]) == (term["ja"], term["en"])]
    assert after["confidence"] < term["confidence"]
