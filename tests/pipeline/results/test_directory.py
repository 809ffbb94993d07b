"""Placements, links from the English side, and the merged directory."""

import csv
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

import taiyaku
from taiyaku import Database, Selection, TaiyakuError
from taiyaku.pipeline.stages.run import crawl
from tests.fixtures.shop import CATEGORIES, write_shop

BEST = Selection(best=True)
COLLAR, CAT_TOWER = "https://shop.example/J1/0", "https://shop.example/E2/0"


def places(db, what="placements", selection=BEST):
    return {row["title"]: row["category"] for row in db.rows(what, selection)}


def ask(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


@pytest.mark.parametrize("what", ["placements", "directory"])
def test_a_category_that_the_other_tree_cuts_in_two_is_split(shop, what):
    found = places(shop, what)
    titles = CATEGORIES["ja", "ペット > 犬と猫", "J1"]
    assert [found[title] for title in titles] == ["Pets/Dogs"] * 3 + ["Pets/Cats"] * 3


def test_english_listings_and_categories_have_their_japanese_places(shop):
    assert places(shop)["Cat tower"] == places(shop)["Dog bed"] == "ペット/犬と猫"
    links = {
        row["en"]: (row["ja"], row["relation"]) for row in shop.rows("categories", Selection(best=True, lang="en"))
    }
    assert links["Pets/Birds"] == ("ペット/鳥", "exact")
    assert links["Pets/Dogs"] == ("ペット/犬と猫", "narrower")


def test_decisions_hold_from_the_english_side(shop):
    shop.reject("category", "ペット/鳥", "Pets/Birds")
    shop.accept("category", "ペット/魚", "Pets/Cats", "narrower")
    links = [(row["en"], row["ja"]) for row in shop.rows("categories", Selection(all=True, lang="en"))]
    assert ("Pets/Birds", "ペット/鳥") not in links
    assert [ja for en, ja in links if en == "Pets/Cats"] == ["ペット/魚"]
    assert ("ペット/魚", "Pets/Fish") in [(row["ja"], row["en"]) for row in shop.rows("categories")]


def test_what_has_no_counterpart_has_no_confident_place(shop):
    assert [row for row in shop.rows("placements") if row["original_category"].startswith(("茶道", "World"))] == []


def test_placements_are_reviewed_in_their_own_sheet(shop, tmp_path):
    shop.export("placements", tmp_path / "sheet.csv", BEST)
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["url"]: row for row in csv.DictReader(file)}
    rows[COLLAR]["correction"], rows[CAT_TOWER]["correction"] = "Birds", "魚"
    rows["https://shop.example/J2/0"]["decision"] = "reject"
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[COLLAR])
        writer.writeheader()
        writer.writerows(rows.values())
    assert shop.import_decisions(tmp_path / "sheet.csv") == 5
    for _ in range(2):
        assert (places(shop)["犬の首輪"], places(shop)["Cat tower"]) == ("Pets/Birds", "ペット/魚")
        assert places(shop, "directory")["犬の首輪"] == "Pets/Birds"
        assert places(shop, "directory")["鳥かご"] != "Pets/Birds"
        assert places(shop, "directory", Selection(into="ja"))["Cat tower"] == "ペット/魚"
        taiyaku.run(db=shop.path, settings=taiyaku.Settings(seed=1))
    shop.export("decisions", tmp_path / "backup.tsv")
    assert shop.import_decisions(tmp_path / "backup.tsv") == 0


def test_a_placement_needs_a_listing_and_a_place_in_the_other_tree(shop):
    with pytest.raises(TaiyakuError, match="is the URL of a listing"):
        shop.accept("placement", "https://nowhere.example/", "Pets")
    with pytest.raises(TaiyakuError, match="no category 'ペット'"):
        shop.accept("placement", COLLAR, "ペット")


@pytest.mark.parametrize("into", ["ja", "en"])
def test_nothing_is_dropped(shop, into):
    rows = list(shop.rows("directory", Selection(into=into)))
    assert sorted(row["url"] for row in rows if row["url"]) == [
        url for (url,) in ask(shop.path, "SELECT url FROM listings ORDER BY 1")
    ]
    assert {row["original_category"] for row in rows} >= {name.replace(" > ", "/") for _, name, _ in CATEGORIES}
    assert all(row["category"] == row["original_category"] for row in rows if row["lang"] == into)
    assert all(row["translated_title"] for row in rows if row["url"] and row["lang"] != into)


def test_a_branch_with_no_counterpart_is_grafted_with_translated_names(shop):
    (row,) = [row for row in shop.rows("directory") if row["title"] == "抹茶の茶碗"]
    assert row["category"].isascii() and row["category"].startswith("Tea ceremony/")
    assert row["translation"] == "gloss"


def test_decisions_are_in_force_in_the_directory_at_once(shop):
    shop.accept("term", "茶碗", "chawan")
    shop.accept("category", "楽器/ピアノ", "World/Maps")
    rows = {row["title"]: row for row in shop.rows("directory")}
    assert rows["抹茶の茶碗"]["category"] == "Tea ceremony/Chawan"
    assert "chawan" in rows["抹茶の茶碗"]["translated_title"].lower()
    assert rows["ピアノの楽譜"]["category"] == "World/Maps"


def test_a_paired_listing_follows_its_counterpart_and_takes_its_words(sample_db):
    rows = list(Database(sample_db).rows("directory"))
    paired = [(before, row) for before, row in pairwise(rows) if row["lang"] == "ja" and row["paired_url"]]
    assert len(paired) >= 90
    for before, row in paired:
        assert (row["paired_url"], row["translated_title"], row["translated_text"]) == (
            before["url"],
            before["title"],
            before["text"],
        )
        assert (row["category"], row["translation"]) == (before["category"], "paired")


def test_a_category_narrows_the_directory(shop):
    assert {row["category"] for row in shop.rows("directory", Selection(category="Birds"))} == {"Pets/Birds"}
    assert {row["title"] for row in shop.rows("directory", Selection(category="茶碗"))} == {"抹茶の茶碗", "楽焼の茶碗"}


@pytest.mark.parametrize("into", ["ja", "en"])
def test_crawl_reads_the_curlie_layout_back(shop, tmp_path, into):
    shop.export("directory", tmp_path / "merged.tar.gz", Selection(into=into))
    crawl(tmp_path / "back.db", [str(tmp_path / "merged.tar.gz")], taiyaku.CrawlOptions())
    back = ask(
        tmp_path / "back.db",
        "SELECT url, lang, trim(name), title FROM listings JOIN categories c ON c.id = category_id",
    )
    rows = {row["url"]: row for row in shop.rows("directory", Selection(into=into)) if row["url"]}
    assert sorted(url for url, *_ in back) == sorted(rows)
    for url, lang, name, title in back:
        assert (lang, name) == (into, rows[url]["category"].rpartition("/")[2])
        assert rows[url]["title"] in title


def test_trees_of_names_alone_are_merged(tmp_path):
    source = write_shop(tmp_path / "names.csv", dict.fromkeys(CATEGORIES, ()))
    db = taiyaku.run(source, db=tmp_path / "names.db")
    homes = {row["original_category"]: row["category"] for row in db.rows("directory")}
    assert len(homes) >= len(CATEGORIES) and homes["ペット/鳥"] == "Pets/Birds"
    assert next(db.classify("ギターの弦")).category == "Musical Instruments/Guitars"
