"""What the lists hold, and that they agree with the exports."""

import io
import json
import random
import zipfile
from collections import defaultdict

import pytest

import taiyaku
from taiyaku import Database, Decision, Selection
from taiyaku.db import browsing
from taiyaku.db.standings import QUEUES
from taiyaku.lexicon.terms.kinds import TERM_EVIDENCE
from taiyaku.review import evidence
from taiyaku.review.finding import fold
from taiyaku.review.routes import Review
from tests.fixtures.shop import CATEGORIES, write_shop

EVERYTHING = 1_000_000


def downloaded(api, **parameters):
    return [json.loads(line) for line in api.raw("export", format="jsonl", **parameters).splitlines()]


def test_the_likeliest_terms_of_the_field_come_first(api):
    assert api.names("term", show="doubtful") == ["長周期地震動", "定跡書", "寄席文字"]


@pytest.mark.parametrize(
    ("kind", "lang", "typed", "first"),
    [
        *[("term", "ja", typed, "降灰予報") for typed in ("灰予", "Forecasts", "forecast ashfall", "ｺｳﾊｲ", "はいよ")],
        ("term", "ja", "じしん", "地震"),
        ("term", "ja", "EEL", "鰻"),
        ("category", "ja", "007", "地震"),
        ("category", "ja", "じしん", "地震"),
        ("category", "ja", "科学 > 火", "火山"),
        ("category", "en", "game", "Games"),
        ("category", "en", "games board", "Board Games"),
        ("document", "ja", "ash.example", "火山の話"),
        ("sentence", "ja", "ashfall", "降灰予報。"),
    ],
)
def test_search(api, made, kind, lang, typed, first):
    made.accept("term", "鰻", "eel")
    assert api.names(kind, lang=lang, q=typed)[0] == first


def test_folding():
    assert fold("ｻｰﾊﾞｰ（取り扱い）") == fold("サーバ(取扱い)") == "さば 取扱い"
    assert fold("C++_Tools") == "c++ tools"


def test_unmatched_in_an_english_field_is_english(api, made):
    found = api("items", kind="category", show="unmatched", field="Science")
    exported = [row["path"] for row in made.rows("unmatched", Selection(category="Science", lang="en"))]
    assert (found["lang"], [item["key"] for item in found["items"]]) == ("en", exported)
    assert exported == ["Science/Volcanoes"]


def test_a_term_that_is_added_in_a_field_is_exported_with_it(api):
    api("decisions", [{"kind": "term", "ja": "高座", "en": "stage", "verdict": "accepted", "field": "落語"}])
    assert api.names("term", show="decided", field="落語") == ["高座"]
    assert [row["ja"] for row in downloaded(api, what="terms", field="落語")] == ["高座"]


def test_a_tree_comes_in_pages(api, monkeypatch):
    monkeypatch.setattr(browsing, "PAGE", 2)
    inner, top = api("levels", lang="ja", path="科学/火山")
    assert ([node["name"] for node in inner["nodes"]], inner["previous"], top["next"]) == (["火山"], 0, 2)


def test_every_kind_of_term_evidence_has_words():
    assert set(evidence.TERM_WORDS) == set(TERM_EVIDENCE)


class TestOnTheSample:
    @pytest.fixture
    def database(self, own_db):
        return Database(own_db)

    def decide_at_random(self, api, rng):
        name, lang = rng.choice(list(QUEUES))
        row = rng.choice(api("items", kind=name, lang=lang)["items"][:6])
        item = api("item", kind=name, lang=lang, key=row["key"])
        assert all(each["text"] != each["text"].lower() for pair in item["candidates"] for each in pair["reasons"])
        if name in ("concept", "sentence") or (item["candidates"] and rng.random() < 0.8):
            verdict = rng.choice(["accepted", "accepted", "rejected", "cleared"])
            decision = rng.choice(item["candidates"]) | {"verdict": verdict}
        else:
            decision = {lang: row["name" if name == "term" else "key"], "verdict": "no counterpart"}
        sent = {field: decision.get(field) for field in Decision._fields} | {"kind": row["kind"]}
        return api("decisions", [sent])["undo"]

    def test_lists_that_are_kept_are_as_fresh_ones_and_as_the_exports(self, api, database):
        rng, undos = random.Random(1), []
        before = list(database.rows("decisions"))
        for _ in range(120):
            undos.append(self.decide_at_random(api, rng))
        fresh = Review(database.path)
        for name, lang in QUEUES:
            query = {"kind": name, "lang": lang, "limit": str(EVERYTHING)}
            kept, anew = api("items", **query), json.loads(json.dumps(fresh.items(defaultdict(str, query))))
            assert ({each["key"]: each for each in kept["items"]}) == {each["key"]: each for each in anew["items"]}

        exports = {"term": "terms", "category": "categories", "placement": "placements", "document": "documents"}
        for name, lang in (each for each in QUEUES if each[0] in exports):
            what, column = exports[name], {"term": "ja", "placement": "url"}.get(name, lang)
            for field in ("", "科学" if lang == "ja" else "Science", "Science" if name == "term" else ""):
                query = {"kind": name, "lang": lang, "field": field, "limit": EVERYTHING}
                items = api("items", **query)["items"]
                for rows, states in (("accepted", ["accepted"]), ("trusted", ["accepted", "confident"])):
                    exported = downloaded(api, what=what, rows=rows, side=lang, field=field)
                    listed = {item["ja" if name == "term" else "key"] for item in items if item["state"] in states}
                    assert {row[column] for row in exported} == listed
                doubtful = api("items", show="doubtful", **query)["total"]
                assert len({row[column] for row in downloaded(api, rows="list", show="doubtful", **query)}) == doubtful

        for undo in filter(None, reversed(undos)):
            api("undo", undo)
        assert list(database.rows("decisions")) == before

    def test_every_export_is_downloaded_in_every_format(self, api):
        for what, choices in api("exports")["exports"].items():
            for name in choices["formats"] if what != "changes" else ():
                file = api.raw("export", what=what, format=name)
                assert file or what in ("decisions", "dormant", "consistency")
        assert (
            "directory/index.html"
            in zipfile.ZipFile(io.BytesIO(api.raw("export", what="directory", format="site"))).namelist()
        )


class TestAfterANewCrawl:
    @pytest.fixture
    def database(self, shop):
        return shop

    def test_changes_are_listed_until_they_are_decided(self, api, shop):
        assert api("items", kind="change")["total"] == 0
        categories = {key: titles for key, titles in CATEGORIES.items() if key[2] != "J5"}
        categories |= {
            ("ja", "楽器 > バイオリン", "J8"): ["バイオリンの弓"],
            ("en", "Musical Instruments > Violins", "E8"): ["Violin bow"],
        }
        source = write_shop(shop.path.with_name("next.csv"), categories)
        taiyaku.run(source, db=shop.path, crawl_options=taiyaku.CrawlOptions(replace=True))
        assert api("items", kind="change", show="open")["total"] == len(list(shop.rows("changes")))
        found = {item["key"]: item for item in api("items", kind="change", show="open")["items"]}
        assert (found["楽器/ピアノ"]["state"], found["楽器/バイオリン"]["change"]["change"]) == ("gone", "new")
        api("decisions", [found["楽器/バイオリン"] | {"verdict": "accepted"}])
        assert api.names("change", show="decided") == ["バイオリン"]
        left = downloaded(api, rows="list", kind="change", show="open")
        assert len(left) == len(list(shop.rows("changes"))) == len(found) - 1
