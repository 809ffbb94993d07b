import csv
import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from taiyaku.db import decisions
from taiyaku.db.connection import connect
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.results import evaluate
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.pipeline.stages import align_content, run

JA = "World/Japanese/"
QUAKES, VOLCANOES = "Science/Earth_Sciences/Geology/Earthquakes", "Science/Earth_Sciences/Geology/Volcanoes"
JA_QUAKES = f"{JA}科学/地球科学/地震"
LINKS = """SELECT j.path, e.path, relation, confidence, evidence FROM category_links
    JOIN categories j ON j.id = ja_id JOIN categories e ON e.id = en_id ORDER BY j.path, rank"""
PAIRS = """SELECT j.url, e.url, confidence FROM document_pairs
    JOIN documents j ON j.id = ja_id JOIN documents e ON e.id = en_id ORDER BY j.url, rank"""


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def best_links(path):
    return {ja: rest for ja, *rest in reversed(query(path, LINKS))}


def decide(path, *made):
    with connect(path) as db:
        decisions.record(db, [decisions.Decision(*each) for each in made])
    run.run_stage(path, "align")


def write(path, rows, **options):
    with path.open("w", encoding=options.pop("encoding", "utf-8"), newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def build(path, source):
    run.crawl(path, [str(source)], CrawlOptions())
    run.run_stage(path, "translate")
    run.run_stage(path, "align")
    return path


@pytest.fixture(scope="module")
def sample_db(sample, tmp_path_factory):
    return build(tmp_path_factory.mktemp("align") / "sample.db", sample)


@pytest.fixture
def aligned(tmp_path):
    """Aligns rows of lang, category, and maybe url, title and text."""

    def call(*rows):
        table = write(tmp_path / "source.csv", [("lang", "category", "url", "title", "text"), *rows])
        return build(tmp_path / "table.db", table)

    return call


def test_sample_links(sample_db):
    best = best_links(sample_db)
    assert best[JA_QUAKES][:2] == [QUAKES, "exact"] and best[JA_QUAKES][2] > 0.9
    assert json.loads(best[JA_QUAKES][3])["names"] > 0
    assert best[f"{JA}家庭/飲み物"][:2] == ["Recreation/Drink", "exact"]
    assert best[f"{JA}家庭/飲み物/日本茶"][:2] == ["Recreation/Drink", "broader"]
    for unmatched in ("冠婚葬祭", "アート/落語"):
        _, relation, confidence, _ = best.get(JA + unmatched, ["", "", 0, ""])
        assert relation != "exact" or confidence < 0.9


def test_the_same_input_gives_the_same_result(own_db, sample_db):
    run.run_stage(own_db, "align")
    assert query(own_db, LINKS) == query(sample_db, LINKS)
    assert query(own_db, PAIRS) == query(sample_db, PAIRS)


@pytest.mark.parametrize("changes", [{"without": ("names", "names-in-texts")}, {"without": ("tree",)}, {"prune": True}])
def test_links_survive_the_loss_of_some_evidence(own_db, changes):
    run.run_stage(own_db, "align", **changes)
    en, relation, _, evidence = best_links(own_db)[JA_QUAKES]
    assert (en, relation) == (QUAKES, "exact")
    assert not json.loads(evidence).keys() & set(changes.get("without", ()))


def test_names_alone_with_trees_cut_differently(aligned):
    ja = [
        "動物/犬",
        "動物/犬/柴犬",
        "動物/猫",
        "動物/馬・牛",
        "楽器/ピアノ",
        "楽器/ギター",
        "楽器/付属品",
        "自転車/付属品",
        "自転車/タイヤ",
    ]
    en = [
        "Animals/Dogs",
        "Animals/Cats",
        "Animals/Horses",
        "Animals/Cattle",
        "Instruments/Pianos",
        "Instruments/Guitars",
    ]
    en += ["Instruments/Accessories", "Bicycles/Accessories", "Bicycles/Tires"]
    path = aligned(*(("ja", name) for name in ja), *(("en", name) for name in en))
    best = best_links(path)
    assert best["楽器/付属品"][:2] == ["Instruments/Accessories", "exact"]
    assert best["自転車/付属品"][:2] == ["Bicycles/Accessories", "exact"]
    assert best["動物/犬/柴犬"][:2] == ["Animals/Dogs", "broader"]
    parts = {
        (en, relation)
        for ja, en, relation, confidence, _ in query(path, LINKS)
        if ja == "動物/馬・牛" and confidence > 0.3
    }
    assert parts == {("Animals/Horses", "narrower"), ("Animals/Cattle", "narrower"), ("Animals", "broader")}


def test_documents_show_a_category_cut_in_parts(aligned):
    topics = {
        "Horses": ("馬の鞍と蹄", "horse saddle hoof"),
        "Cattle": ("牛の牛乳と牧草", "cow milk pasture"),
        "Cats": ("猫の爪とひげ", "cat claw whisker"),
    }
    rows = []
    for name, (ja, en) in topics.items():
        rows += [("ja", "動物/2" if name == "Cats" else "動物/1", "", f"{ja} {n}", ja) for n in range(100, 120)]
        rows += [("en", f"Animals/{name}", "", f"{en} {n}", en) for n in range(20)]
    links = {link[:3] for link in query(aligned(*rows), LINKS) if link[3] > 0.6}
    assert links >= {("動物/1", "Animals/Horses", "narrower"), ("動物/1", "Animals/Cattle", "narrower")}
    assert ("動物/2", "Animals/Cats", "exact") in links


def test_a_shared_url_links_meaningless_categories(aligned):
    rows = [(lang, f"{lang}{n}", f"https://{lang}.example/{n}", "-", "") for lang in ("ja", "en") for n in range(6)]
    shared = [("ja", "ja1", "http://www.both.example/", "-", ""), ("en", "en4", "https://both.example", "-", "")]
    path = aligned(*rows, *shared)
    assert best_links(path)["ja1"][0] == "en4"
    assert [pair[:2] for pair in query(path, PAIRS) if pair[2] > 0.9] == [(shared[0][2], shared[1][2])]


@pytest.mark.parametrize("rows", [[("ja", "1"), ("en", "2")], [("ja", "猫", "", "猫", "猫を飼う。"), ("en", "Cats")]])
def test_one_category_a_side(aligned, rows):
    assert all(0 <= link[3] <= 1 for link in query(aligned(*rows), LINKS))


@pytest.mark.parametrize(("row", "missing"), [(("ja", "猫"), "English"), (("en", "Cats"), "Japanese")])
def test_the_missing_side_is_named(aligned, row, missing):
    with pytest.raises(TaiyakuError, match=f"no {missing} categories"):
        aligned(row)


def test_rejections_never_come_back_and_acceptances_bind(own_db):
    ja_url, en_url, _ = max(query(own_db, PAIRS), key=lambda pair: pair[2])
    decide(
        own_db,
        ("category", JA_QUAKES, QUAKES, "rejected"),
        ("category", f"{JA}冠婚葬祭", "Sports/Cricket", "accepted", "broader"),
        ("document", ja_url, en_url, "rejected"),
    )
    assert (JA_QUAKES, QUAKES) not in {link[:2] for link in query(own_db, LINKS)}
    assert (ja_url, en_url) not in {pair[:2] for pair in query(own_db, PAIRS)}
    assert best_links(own_db)[f"{JA}冠婚葬祭"][:3] == ["Sports/Cricket", "broader", 1]


def test_an_anchor_moves_the_children_too(own_db, tmp_path):
    rows = [
        ["Links"],
        [],
        ["JA", "EN", "Relation"],
        ["家庭 > 飲み物", "home > gardening", "Ｅxact"],
        ["宇宙", "Arts", ""],
    ]
    run.run_stage(own_db, "align", anchors=(write(tmp_path / "a.csv", rows, delimiter=";", encoding="cp932"),))
    best = best_links(own_db)
    assert best[f"{JA}家庭/飲み物"][:3] == ["Home/Gardening", "exact", 1]
    assert best[f"{JA}家庭/飲み物/日本茶"][0] != "Recreation/Drink" or best[f"{JA}家庭/飲み物/日本茶"][2] < 0.9


@pytest.mark.parametrize(
    ("row", "message"), [(["科学", "Science", "same"], "line 2: relation is 'same'"), (["科学", "Nope", ""], "'Nope'")]
)
def test_bad_anchors_are_refused_and_nothing_is_lost(own_db, tmp_path, row, message):
    before = query(own_db, LINKS)
    with pytest.raises(TaiyakuError, match=message):
        run.run_stage(own_db, "align", anchors=(write(tmp_path / "a.csv", [["ja", "en", "relation"], row]),))
    assert query(own_db, LINKS) == before


def test_an_encoder_adds_its_evidence(aligned, monkeypatch):
    meanings = {"子": 0, "丑": 1, "寅": 2, "Gamma": 0, "Alpha": 1, "Beta": 2}
    monkeypatch.setattr(align_content, "encode", lambda model, texts, cache: np.eye(3)[[meanings[t] for t in texts]])
    path = aligned(*(("en" if name.isascii() else "ja", name) for name in meanings))
    run.run_stage(path, "align", encoder="stand-in")
    best = best_links(path)
    assert {ja: link[0] for ja, link in best.items()} == {"子": "Gamma", "丑": "Alpha", "寅": "Beta"}
    assert json.loads(best["子"][3])["encoder"] > 1


def test_a_name_repeated_down_the_levels_is_one_confident_link(aligned):
    ja, en = ["漁業/養殖/養殖", "漁業/捕鯨"], ["Fishing/Aquaculture/Aquaculture/Aquaculture", "Fishing/Whaling"]
    path = aligned(*(("ja", name) for name in ja), *(("en", name) for name in en))
    for name in (ja[0], "漁業/養殖"):
        assert best_links(path)[name][:2] == [en[0], "exact"] and best_links(path)[name][2] > 0.9
    decide(path, ("category", ja[0], "Fishing/Aquaculture", "accepted", "exact"))
    assert [link[1] for link in query(path, LINKS) if link[0] == ja[0]] == ["Fishing/Aquaculture"]


def test_a_decision_teaches_words_to_the_categories_that_it_does_not_touch(aligned):
    things = {"靴": "Shoe", "傘": "Umbrella", "鞄": "Bag"}
    rows = [("ja", f"{thing}「{kind}」") for thing in things for kind in ("甲", "乙")]
    path = aligned(*rows, *(("en", f"{thing} {kind}") for thing in things.values() for kind in ("Trinkets", "Widgets")))
    assert best_links(path)["傘「甲」"][2] < 0.6
    decide(
        path,
        ("category", "靴「甲」", "Shoe Widgets", "accepted", "exact"),
        ("category", "靴「乙」", "Shoe Trinkets", "accepted", "exact"),
    )
    best = best_links(path)
    assert [best[name][0] for name in ("傘「甲」", "鞄「乙」")] == ["Umbrella Widgets", "Bag Trinkets"]
    assert best["傘「甲」"][2] > 0.9


def test_evaluate_against_a_reference(sample_db, tmp_path, taiyaku):
    rows = [["ja", "en"], [JA_QUAKES, QUAKES], ["科学/地球科学/火山", "Arts"], ["どこにもない", "Arts"]]
    reference = write(tmp_path / "reference.csv", rows)
    done = taiyaku("evaluate", reference, "--db", sample_db)
    top = next(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))
    assert (top["figure"], top["value"], top["categories"]) == ("top1", "0.5", "2")
    assert "line 4" in done.stderr
    assert [row[1:3] for row in evaluate.against_reference(sample_db, reference).errors()] == [("Arts", VOLCANOES)]


def test_evaluate_does_not_score_anchors(own_db, tmp_path):
    reference = write(tmp_path / "reference.csv", [["ja", "en"], [JA_QUAKES, QUAKES]])
    run.run_stage(own_db, "align", anchors=(reference,))
    with pytest.raises(TaiyakuError, match="nothing is left to score"):
        evaluate.against_reference(own_db, reference)


def test_editors_links_anchor_and_are_held_back(own_db):
    with pytest.raises(TaiyakuError, match="no altlang links"):
        evaluate.against_editors(own_db, 2, 0)
    links = [(JA_QUAKES, QUAKES), (f"{JA}冠婚葬祭", "Sports/Cricket"), (f"{JA}科学", "Not/Crawled")]
    with connect(own_db) as db:
        db.executemany("INSERT INTO editor_links SELECT min(id), 'altlang', ?, ? FROM sources", links)
    run.run_stage(own_db, "align")
    en, _, confidence, _ = best_links(own_db)[f"{JA}冠婚葬祭"]
    assert en == "Sports/Cricket" and confidence > 0.9
    held = evaluate.against_editors(own_db, 2, 0)
    assert {held.ja.paths[each.reference[0].ja]: each.confidence > 0.9 for each in held.answers} == {
        JA_QUAKES: True,
        f"{JA}冠婚葬祭": False,
    }
