import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku import Database, TaiyakuError
from taiyaku.db.search import KeySearch


def words(result):
    return [(entry.word, entry.match) for entry in result.entries]


@pytest.mark.parametrize(
    ("query", "word", "match"),
    [
        ("サーバ", "サーバー", "exact"),
        ("ｻｰﾊﾞｰ", "サーバー", "exact"),
        ("取扱い", "取り扱い", "exact"),
        ("かんこう", "観光", "reading"),
        ("コウハイヨホウ", "降灰予報", "reading"),
        ("揺れました", "揺れる", "form"),
        ("書いている", "書く", "form"),
        ("読んだ", "読む", "form"),
        ("読まなかった", "読む", "form"),
        ("高くない", "高い", "form"),
        ("観光しました", "観光", "form"),
        ("ＥＡＲＴＨＱＵＡＫＥＳ", "earthquake", "exact"),
        ("mice", "mouse", "exact"),
        ("shaking", "shake", "form"),
        ("stopped", "stop", "form"),
        ("Ashfall-Forecasts", "ashfall forecast", "exact"),
        ("study", "studying", "prefix"),
        ("降灰", "降灰予報", "prefix"),
        ("周期", "長周期地震動", "substring"),
        ("forec", "ashfall forecast", "substring"),
        ("C++", "C++", "exact"),
    ],
)
def test_finds_a_word_however_it_is_typed(made, query, word, match):
    in_collection = [
        (entry.word, entry.match) for entry in made.lookup(query).entries if entry.frequency or entry.mined
    ]
    assert in_collection[0] == (word, match)


def test_whole_matches_come_before_prefixes_and_substrings(made):
    assert words(made.lookup("観光")) == [("観光", "exact"), ("観光案内", "prefix"), ("国際観光都市", "substring")]
    assert words(made.lookup("観光", exact=True)) == words(made.lookup("観光", limit=1)) == [("観光", "exact")]


@pytest.mark.parametrize("query", ['"', "100%", "%", "a OR", "*", "'; --", "", "\0", "\udcff", "/", ">"])
def test_a_query_is_only_text(made, query):
    result = made.lookup(query)
    assert (result.entries, result.categories) == ([], [])


def test_dictionary_mined_and_guessed_translations_are_apart(made):
    known, new, guessed = (made.lookup(word).entries[0] for word in ("地震", "降灰予報", "国際観光都市"))
    assert [(t.text, t.sense, t.categories) for t in known.dictionary] == [
        ("earthquake", 1, ["科学/地震", "科学/火山"])
    ]
    assert [(t.text, t.confidence, t.examples[0].ja) for t in new.mined] == [
        ("ashfall forecast", 0.96, "降灰予報の解説")
    ]
    assert [t.origin for t in guessed.guessed] == ["parts"]
    assert not (known.mined or new.dictionary or guessed.mined or guessed.dictionary)


def test_a_share_of_uses_is_no_confidence(made):
    senses = made.lookup("サーバー").entries[0].dictionary
    assert [(each.confidence, each.share > 0) for each in senses] == [(None, True)] * 2
    assert made.lookup("サーバー", min_confidence=0.1).entries == []


@pytest.mark.parametrize(
    ("query", "word", "translation"),
    [("麒麟", "麒麟", "giraffe"), ("泳いだ", "泳ぐ", "swim"), ("giraffes", "giraffes", "麒麟")],
)
def test_knows_dictionary_words_outside_the_collection(made, query, word, translation):
    entry = made.lookup(query).entries[0]
    assert (entry.word, entry.frequency, entry.in_use()) == (word, 0, [])
    assert translation in [each.text for each in entry.dictionary]


def test_a_rejected_pair_outside_the_collection_is_left_out(made):
    made.reject("term", "麒麟", "giraffe")
    assert "giraffe" not in [each.text for each in made.lookup("麒麟").entries[0].dictionary]


def test_filters(made):
    assert [t.text for t in made.lookup("長周期地震動", min_confidence=0.45).entries[0].mined] == ["ground"]
    assert len(made.lookup("降灰予報", min_confidence=0).entries[0].mined) == 2
    assert words(made.lookup("地震", category="火山")) == [("地震", "exact")]
    assert words(made.lookup("地震", category="Science")) == [("地震", "exact"), ("長周期地震動", "substring")]
    assert words(made.lookup("地震", category="落語")) == []
    with pytest.raises(TaiyakuError, match="no category 'Nowhere'"):
        made.lookup("地震", category="Nowhere")


@pytest.mark.parametrize(
    ("query", "path", "counterpart"),
    [
        ("将棋", "ゲーム/将棋", "Games/Board_Games"),
        ("科学 > 地震", "科学/地震", "Science/Earthquakes"),
        ("board games", "Games/Board_Games", "ゲーム/将棋"),
        ("quak", "Science/Earthquakes", "科学/地震"),
    ],
)
def test_finds_a_categorys_counterpart(made, query, path, counterpart):
    (category,) = made.lookup(query).categories
    assert (category.path, category.counterparts[0].path) == (path, counterpart)


@pytest.mark.parametrize(
    ("typo", "meant"),
    [("eartqhuake", "earthquake"), ("zzzzzz", None), ("yarthquake", "earthquake"), ("降灰余報", "降灰予報")],
)
def test_suggests_near_matches(made, typo, meant):
    assert made.lookup(typo).suggestions == ([meant] if meant else [])


@given(st.text("観光案内都市地震ー", min_size=1, max_size=3))
@settings(derandomize=True, database=None, deadline=None)
def test_the_search_finds_what_a_plain_scan_finds(template, part):
    with closing(sqlite3.connect(template)) as db:
        keys = [key for (key,) in db.execute("SELECT key FROM words WHERE lang = 'ja' ORDER BY frequency DESC, id")]
        assert list(KeySearch(db).containing("words", "ja", part)) == [key for key in keys if part in key]


def test_the_command_prints_evidence_and_no_control_characters(taiyaku, made):
    printed = taiyaku("lookup", "奥嵯峨", "--db", made.path).stdout
    assert printed.startswith("奥嵯峨 [おくさが]\n  in the documents\n    0.93  Okusaga  new, 科学/地震学会\n")
    assert "<script>" in printed
    assert "\x0b" not in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_a_list_on_standard_input_gives_a_line_of_json_each(taiyaku, made, tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("降灰予報\r\n\r\nmice\r\nどこにもない言葉\r\n".encode(encoding))
    with (tmp_path / "words.txt").open() as listed:
        lines = taiyaku("lookup", "--json", "--db", made.path, stdin=listed).stdout.splitlines()
    assert [[entry["word"] for entry in json.loads(line)["entries"]] for line in lines] == [["降灰予報"], ["mouse"], []]


def test_the_command_loads_nothing_heavy(made):
    command = [sys.executable, "-X", "importtime", "-m", "taiyaku", "lookup", "地震", "--db", made.path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {line.split("|")[-1].strip() for line in log.splitlines()} & {"numpy", "numba", "sqlite_utils", "MeCab"}


def test_says_which_stage_is_missing(made):
    with closing(sqlite3.connect(made.path, isolation_level=None)) as db:
        db.execute("DELETE FROM runs WHERE stage <> 'crawl'")
    with pytest.raises(TaiyakuError, match="taiyaku translate"):
        Database(made.path).lookup("地震")
    with pytest.raises(TaiyakuError, match="taiyaku align"):
        list(made.rows("categories"))


def test_a_glossary_comes_before_what_the_documents_say(taiyaku, own_db, tmp_path):
    (tmp_path / "house.csv").write_text("ja,en\n火山,fire mountain\n", encoding="utf-8")
    taiyaku("run", "--glossary", tmp_path / "house.csv", "--db", own_db)
    shown = taiyaku("lookup", "火山", "--exact", "--db", own_db).stdout
    assert shown.index("fire mountain") < shown.index("volcano")
