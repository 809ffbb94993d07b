import os
import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from taiyaku import CrawlOptions, Database, Decision, Selection, TaiyakuError, run

ALL = Selection(all=True)


def english(database, what, ja, selection=ALL):
    return [row["en"] for row in database.rows(what, selection) if row["ja"] == ja]


def stored(database):
    return [tuple(row.values())[:5] for row in database.rows("decisions")]


def test_a_rejection_holds_for_every_spelling_and_in_both_directions(made):
    made.reject("term", "降灰予報", "Ashfall Forecasts")
    made.reject("term", "サーバ", "waiters")
    made.reject("term", "地震", "earthquake")
    assert english(made, "terms", "降灰予報") == ["ash"]
    assert [each.text for each in made.lookup("サーバー").entries[0].dictionary] == ["server"]
    assert made.lookup("ashfall forecast").entries == []
    assert "地震" not in [each.text for entry in made.lookup("earthquake").entries for each in entry.dictionary]
    assert list(made.rows("translations")) == list(made.rows("translations", Selection(lang="en"))) == []


def test_an_accepted_pair_displaces_the_models_and_takes_its_category_and_example(made):
    made.accept("term", "長周期地震動", "long-period wave")
    (row,) = (row for row in made.rows("terms", Selection(all=True, category="地震")) if row["ja"] == "長周期地震動")
    assert (row["en"], row["confidence"], row["status"]) == ("long-period wave", 1, "accepted")
    assert "long-period waves" in row["en_example"]
    assert made.lookup("period wave").entries[0].mined[0].text == "長周期地震動"


def test_an_accepted_pair_outlives_the_models_term(made):
    made.accept("term", "寄席文字", "lettering")
    with closing(sqlite3.connect(made.path, isolation_level=None)) as db:
        db.executescript("PRAGMA foreign_keys = ON; DELETE FROM terms")
    assert english(made, "terms", "寄席文字", Selection(category="落語")) == ["lettering"]
    assert made.lookup("席文").entries[0].mined[0].status == "accepted"


def test_links_and_documents(made):
    made.accept("category", "火山", "Volcanoes")
    made.accept("category", "ゲーム", "Sports/Cricket", "narrower")
    made.reject("document", "https://quake.example/ja", "https://quake.example/en")
    made.accept("document", "https://ash.example/ja", "https://board.example/en")
    assert english(made, "categories", "科学/火山") == ["Science/Volcanoes"]
    assert english(made, "categories", "ゲーム") == ["Sports/Cricket", "Games/Board_Games"]
    assert made.lookup("Volcanoes").categories[0].counterparts[0].path == "科学/火山"
    assert [row["en"] for row in made.rows("documents", ALL)] == ["https://board.example/en"]
    assert list(made.rows("sentences")) == []


def test_what_decide_returns_undoes_it(made):
    made.accept("term", "奥嵯峨", "Oku-Saga")
    before = stored(made)
    undo = made.decide(
        [Decision("term", "奥嵯峨", en, verdict) for en in ("oku saga", "X") for verdict in ("accepted", "rejected")]
    )
    assert stored(made) != before
    made.decide(undo)
    assert stored(made) == before


def test_a_filled_in_workbook_comes_back(taiyaku, made, tmp_path):
    path = tmp_path / "terms.xlsx"
    made.export("terms", path, Selection(best=True))
    book = openpyxl.load_workbook(path)
    rows = {row[0].value: row for row in book["terms"].iter_rows()}
    rows["奥嵯峨"][2].value, rows["寄席文字"][2].value, rows["長周期地震動"][3].value = "Reject", "○", "slow shaking"
    book.save(path)
    with pytest.raises(TaiyakuError, match="holds decisions that the database lacks"):
        made.export("terms", path)
    assert (
        "accepted 2, term pairs rejected 2; new or changed 4"
        in taiyaku("review", "--import", path, "--db", made.path).stdout
    )
    assert made.import_decisions(path) == 0
    assert [row["en"] for row in made.rows("terms")] == ["earthquake", "lettering", "slow shaking", "ashfall forecast"]
    assert made.export("terms", path) == 4


def test_a_change_of_mind_in_a_sheet_is_not_written_over_unless_it_is_older(made, tmp_path):
    made.accept("term", "奥嵯峨", "Okusaga")
    sheet = tmp_path / "sheet.csv"
    for word in ("maybe", "reject"):
        sheet.write_text(f"ja,en,decision\n奥嵯峨,Okusaga,{word}\n", encoding="utf-8")
        with pytest.raises(TaiyakuError, match="holds decisions"):
            made.export("terms", sheet)
    os.utime(sheet, (0, 0))
    assert made.export("terms", sheet) == 3


def test_a_sheet_as_japanese_excel_saves_it(made, tmp_path):
    text = """確認済み;;;;\r\n\r\nJA;EN;Relation;Decision;Correction\r
科学/火山;Science/Earthquakes;exact;;Science > Volcanoes\r\n;;;;\r
科学/地震学会;Science;Broader;ＯＫ;\r\n'-的;'-like;;採用;\r\n科学;Science;exact;;\r\n"""
    (tmp_path / "sheet.csv").write_bytes(text.encode("cp932"))
    made.import_decisions(tmp_path / "sheet.csv")
    assert stored(made) == [
        ("category", "科学/地震学会", "Science", "accepted", "broader"),
        ("category", "科学/火山", "Science/Earthquakes", "rejected", None),
        ("category", "科学/火山", "Science/Volcanoes", "accepted", "exact"),
        ("term", "-的", "-like", "accepted", None),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("地震,quake,x,", "line 3: the decision is 'x'"),
        ("奥嵯峨,Okusaga,reject,", "line 3: this pair is rejected here and accepted on line 2"),
        ("科学/火山,Science/Lava,accept,", "line 3: there is no category 'Science/Lava'"),
        ("科学/火山,Science,accept,wider", "line 3: the relation is 'wider'"),
        ("https://ash.example/ja,https://no.example/,accept,", "line 3: there is no document"),
        ("火山 > 溶岩,Science > Volcanoes,accept,", "line 3: there is no category '火山 > 溶岩'"),
        ("火山,Volcanoes,accept,", "line 3: 火山 and Volcanoes may be a term pair or a category link"),
        ("quake,地震,accept,", "swapped"),
        ("地震,,accept,", "needs both"),
    ],
)
def test_a_bad_row_stops_the_whole_import(made, tmp_path, row, cause):
    (tmp_path / "sheet.csv").write_text(f"ja,en,decision,relation\n奥嵯峨,Okusaga,accept,\n{row}\n", encoding="utf-8")
    with pytest.raises(TaiyakuError, match=cause):
        made.import_decisions(tmp_path / "sheet.csv")
    assert stored(made) == []


def test_a_row_without_a_kind_is_told_by_its_content(made, tmp_path):
    rows = "科学>火山,Volcanoes,ok\n火山,volcano,ok\n入/出力,I/O,ok\nhttps://ash.example/ja,https://ash.example/en,ok\n"
    (tmp_path / "sheet.csv").write_text(f"ja,en,decision\n{rows}", encoding="utf-8")
    made.import_decisions(tmp_path / "sheet.csv")
    assert [row[0] for row in stored(made)] == ["category", "document", "term", "term"]


def test_decisions_move_to_another_database(made, template, tmp_path):
    made.reject("term", "奥嵯峨", "Okusaga")
    made.accept("category", "落語", "Games", "broader")
    made.export("decisions", tmp_path / "decisions.csv")
    other = Database(shutil.copy(template, tmp_path / "other.db"))
    other.import_decisions(tmp_path / "decisions.csv")
    assert stored(other) == stored(made) != []


def test_decisions_outlive_a_recrawl_and_a_rerun(own_db, sample, tmp_path):
    database = Database(own_db)
    pair = next(database.rows("terms", Selection(new=True)))
    link = next(row for row in database.rows("categories", ALL) if row["ja"].endswith("/火山"))
    database.reject("term", pair["ja"], pair["en"])
    database.reject("category", link["ja"], link["en"])
    database.accept("category", link["ja"], "Sports/Cricket", "broader")
    assert database.status()["align"] == "stale"

    changed = shutil.copytree(sample, tmp_path / "changed")
    listings = (changed / "rdf-Japanese-c.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    (changed / "rdf-Japanese-c.tsv").write_text("".join(listings[:0:-1]), encoding="utf-8")
    run(changed, db=own_db, crawl_options=CrawlOptions(forget=(sample,)))

    assert set(database.status().values()) == {"current"}
    assert pair["en"] not in english(database, "terms", pair["ja"])
    assert english(database, "categories", link["ja"]) == ["Sports/Cricket"]
    with closing(sqlite3.connect(own_db)) as db:  # the model itself now has the link
        assert db.execute("SELECT rank FROM links WHERE status = 'accepted'").fetchall() == [(1,)]


def test_a_sheet_that_was_away_during_a_renaming_is_matched_by_its_ids(made, tmp_path):
    sheet = tmp_path / "links.csv"
    sheet.write_text("ja,en,ja_id,en_id,評価\n理科/火山,Nature/Volcanoes,12,22,accept\n", encoding="utf-8")
    assert made.import_decisions(sheet, columns=[("decision", "評価")]) == 1
    assert [(row["ja"], row["en"]) for row in made.rows("decisions")] == [("科学/火山", "Science/Volcanoes")]
