"""The export of terms as a ranked glossary, and the consistency report."""

import csv
import io

import pytest

from taiyaku import Database, Selection, TaiyakuError
from taiyaku.lexicon.terms.consistency import ConsistencyCheck, Glossary, Term


def terms(path, **choices):
    return list(Database(path).rows("terms", Selection(**choices)))


def test_the_fields_own_terms_come_first(sample_db):
    rows = terms(sample_db, best=True)
    keyness = {row["ja"]: row["keyness"] for row in rows}
    assert list(keyness.values()) == sorted(keyness.values(), reverse=True)
    assert keyness["降灰予報"] > keyness["情報"]


def test_top_and_least_frequency(taiyaku, sample_db):
    printed = taiyaku("export", "terms", "--top", 5, "--min-frequency", 4, "--db", sample_db).stdout
    wanted = dict.fromkeys(row["ja"] for row in terms(sample_db) if row["frequency"] >= 4)
    assert [row["ja"] for row in csv.DictReader(io.StringIO(printed), delimiter="\t")] == list(wanted)[:5]
    assert len(wanted) > 5
    assert terms(sample_db, top=10**30, min_frequency=10**30) == []


@pytest.mark.parametrize(("what", "choice"), [("categories", {"top": 3}), ("terms", {"min_frequency": -1})])
def test_a_choice_that_does_not_fit(sample_db, what, choice):
    with pytest.raises(TaiyakuError, match="--top"):
        list(Database(sample_db).rows(what, Selection(**choice)))


def test_a_fragment_is_exported_only_with_all_or_once_accepted(own_db):
    shown = {row["ja"] for row in terms(own_db, best=True)}
    fragment = next(row for row in terms(own_db, all=True) if row["ja"] not in shown)
    Database(own_db).accept("term", fragment["ja"], fragment["en"])
    assert fragment["ja"] in {row["ja"] for row in terms(own_db, min_frequency=1000)}


SENTENCES = [
    ("端末を再起動します。", "Restart the device."),
    ("端末の電源を切ります。", "Turn the devices off."),
    ("端末を充電します。", "Charge the handset."),
    ("端末管理を開きます。", "Open fleet management."),
    ("これを閉じました。", "It was closed."),
    ("機器を拭きます。", "Wipe the device."),
    ("端末を置きます。", "Put it down."),
]
MINED = {"端末": Term("端末", ["device", "handset"]), "機器": Term("機器", ["device"])}
MANAGEMENT = {"端末管理": Term("端末管理", ["fleet management"])}


@pytest.mark.parametrize(
    ("approved", "forbidden", "expected"),
    [
        ({}, {}, [("English varies", "端末", "handset", "device", [2], 2)]),
        (
            {"端末": Term("端末", ["device"]), "閉じる": Term("閉じる", ["close"]), **MANAGEMENT},
            {},
            [("off glossary", "端末", "handset", "device", [2], 2), ("off glossary", "端末", "", "device", [6], 2)],
        ),
        (
            {"端末": Term("端末", ["device", "it"]), **MANAGEMENT},
            {"端末": Term("端末", ["handset"]), "閉じる": Term("閉じる", [])},
            [("forbidden", "端末", "handset", "device", [2], 3), ("forbidden", "閉じる", "", "", [4], 0)],
        ),
    ],
)
def test_problems_and_their_places(approved, forbidden, expected):
    problems = list(ConsistencyCheck(SENTENCES, MINED, Glossary(approved, forbidden)).problems())
    assert problems[:-1] == expected
    assert problems[-1] == ("Japanese varies", "機器", "device", "端末", [5], 2)


def test_no_sentences_have_no_problems():
    assert list(ConsistencyCheck([], MINED, Glossary({}, {})).problems()) == []


def test_the_report_checks_glossaries_and_decisions(taiyaku, own_db, tmp_path):
    (tmp_path / "house.csv").write_text("ja,en,status\n地震,earthquake,forbidden\n地震,quake,\n", encoding="utf-8")
    taiyaku("run", "--glossary", tmp_path / "house.csv", "--db", own_db)
    db = Database(own_db)
    db.accept("term", "火山", "fire mountain")
    rows = list(db.rows("consistency"))
    found = {(row["problem"], row["ja"], row["expected"]) for row in rows}
    assert {("forbidden", "地震", "quake"), ("off glossary", "火山", "fire mountain")} <= found
    assert "地震" in rows[0]["ja_sentence"]
    assert "earthquake" in rows[0]["en_sentence"].lower()
    db.accept("term", "地震", "earthquake")
    assert "forbidden" not in {row["problem"] for row in db.rows("consistency")}
