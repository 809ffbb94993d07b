"""The accuracy gate. Each figure is pinned a little under what the product gets on model-written data."""

import csv
from pathlib import Path
from statistics import mean

import pytest

from taiyaku import CrawlOptions, Database, Selection
from taiyaku.directories.alignment.scoring import figures
from taiyaku.pipeline.results.evaluate import against_reference
from taiyaku.pipeline.stages import run

CITY = Path(__file__).with_name("city")
with (CITY / "services.tsv").open(encoding="utf-8", newline="") as file:
    HEADER, *SERVICES = csv.reader(file, delimiter="\t")


@pytest.fixture
def align(tmp_path):
    def call(*sources, stages=("translate", "align"), **options):
        run.crawl(tmp_path / "gate.db", list(map(str, sources)), CrawlOptions(**options))
        for stage in stages:
            run.run_stage(tmp_path / "gate.db", stage)
        return tmp_path / "gate.db"

    return call


@pytest.fixture
def table(tmp_path):
    def write(rows, name="table.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


def score(path):
    return {each.figure: each.value for each in figures(against_reference(path, CITY / "links.tsv").answers)}


def confident(path, what):
    return list(Database(path).rows(what, Selection()))


def test_trees_that_are_cut_differently(align):
    path = align(CITY / "services.tsv")
    found = score(path)
    assert found["top1"] >= 0.94
    assert found["confident_precision"] >= 0.97
    assert found["confident_recall"] >= 0.6
    assert [link["ja"] for link in confident(path, "categories") if link["ja"].startswith("日本の行事")] == []


def test_placements_and_new_items(align, table):
    with (CITY / "links.tsv").open(encoding="utf-8", newline="") as file:
        right = {ja.replace(">", "/"): en.replace(">", "/") for ja, en in csv.reader(file, delimiter="\t")}
    second_titles = [row for row, before in zip(SERVICES[1:], SERVICES, strict=False) if row[:2] == before[:2]]
    held = [row for row in second_titles if row[0] == "ja" and row[1].replace(">", "/") in right]
    db = Database(align(table([HEADER, *(row for row in SERVICES if row not in held)])))
    placed = [row for row in db.rows("placements", Selection(best=True)) if row["original_category"] in right]
    assert mean(row["category"] == right[row["original_category"]] for row in placed) >= 0.94
    found = zip(held, db.classify(title for _, _, title in held), strict=True)
    assert mean(answer.category == right[row[1].replace(">", "/")] for row, answer in found) >= 0.4


def test_the_same_trees_by_names_alone(align, table):
    path = align(table(dict.fromkeys((lang, category) for lang, category, _ in [HEADER, *SERVICES])))
    found = score(path)
    assert found["top1"] >= 0.56
    assert found["among_candidates"] >= 0.78
    assert found["confident_precision"] >= 0.88
    assert found["confident_recall"] >= 0.28


@pytest.mark.parametrize("kind", ["tree", "learning", "one-to-one", "classification"])
def test_no_evidence_does_harm(align, kind):
    path = align(CITY / "services.tsv")
    default = score(path)["top1"]
    run.run_stage(path, "align", without=(kind,))
    assert score(path)["top1"] <= default + 0.02


def test_a_category_that_is_listed_twice_is_equivalent_twice(align, table):
    again = [("ja", f"よくある質問>{path.split('>')[1]}", title) for _, path, title in SERVICES if "除雪" in path]
    links = confident(align(table([HEADER, *SERVICES, *again])), "categories")
    found = [(link["en_name"], link["relation"]) for link in links if link["ja_name"] == "除雪"]
    assert found == [("Snow Removal", "exact")] * 2


def test_trees_of_one_design(sample_db):
    links = {link["ja_name"]: (link["en_name"], link["relation"]) for link in confident(sample_db, "categories")}
    exact = {"地震": "Earthquakes", "台風": "Typhoons", "パン": "Bread", "京都": "Kyoto", "飲み物": "Drink"}
    assert [links[ja] for ja in exact] == [(en, "exact") for en in exact.values()]
    assert [links[ja] for ja in ("将棋", "日本茶")] == [("Board Games", "broader"), ("Drink", "broader")]
    assert "冠婚葬祭" not in links
    assert len(confident(sample_db, "documents")) >= 90


@pytest.mark.parametrize(
    ("ja", "en"),
    [
        ("科学", "Sports"),
        ("科学", "Arts"),
        ("家庭", "Computers"),
        ("家庭", "Science"),
        ("レクリエーション", "Computers"),
    ],
)
def test_unrelated_subtrees_give_nothing_confident(align, sample, ja, en):
    path = align(sample, stages=("translate", "align", "extract"), only_ja=(ja,), only_en=(en,))
    assert [confident(path, what) for what in ("categories", "documents", "sentences", "placements")] == [[]] * 4


def test_being_the_last_one_left_is_no_evidence(align, table):
    ja = ["楽器/ピアノ", "楽器/ギター", "楽器/納豆", "天気/雷", "天気/霧"]
    en = ["Instruments/Pianos", "Instruments/Guitars", "Instruments/Tubas", "Furniture/Desks", "Furniture/Sofas"]
    path = align(table([HEADER[:2], *(("ja", name) for name in ja), *(("en", name) for name in en)]))
    links = {link["ja"]: link["en"] for link in confident(path, "categories") if link["relation"] == "exact"}
    assert links == dict(zip(["楽器", *ja[:2]], ["Instruments", *en[:2]], strict=True))


def test_a_large_unrelated_branch_does_not_settle_under_a_leaf(align, table):
    strangers = [("ja", f"魚/{fish}/{dish}", "") for fish in "鮭鯖鰯鰹鮪鯛鰻鰤" for dish in ("刺身", "塩焼き", "干物")]
    path = align(table([HEADER, *SERVICES, *strangers]))
    assert [link["ja"] for link in confident(path, "categories") if link["ja"].startswith("魚")] == []
