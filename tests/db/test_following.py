"""Decisions of every kind stay with what they are about."""

import pytest

from taiyaku.db import decisions
from taiyaku.db.decisions import Decision

ENGLISH = "en,Tools/Saws,E1,u:saw,Pull saw\n"
TOOLS = {"1": "工具/鋸", "2": "工具/鉋", "3": "工具/鑿"}


@pytest.fixture
def tools(collection, write):
    def crawl(tree, name="tools.csv", **options):
        rows = "".join(f"ja,{path},{own_id},,\n" for own_id, path in tree.items())
        return collection.crawl(write(name, f"lang,category,category_id,url,title\n{rows}{ENGLISH}"), **options)

    crawl(TOOLS)
    decisions.record(collection.db, [Decision("category", "工具/鋸", "Tools/Saws", "accepted", "exact")])
    return crawl


def decided(collection, kind="category"):
    return [each[1:3] for each in decisions.read(collection.db, kind)]


@pytest.mark.parametrize(
    ("tree", "path"),
    [
        ({"1": "大工道具/鋸", "2": "大工道具/鉋", "3": "大工道具/鑿"}, "大工道具/鋸"),
        (TOOLS | {"1": "工具/のこぎり"}, "工具/のこぎり"),
        (TOOLS | {"1": "刃物/手挽き/のこぎり"}, "刃物/手挽き/のこぎり"),
        (TOOLS | {"1": "工具/手動/鋸", "4": "工具/鋸"}, "工具/手動/鋸"),
        ({"1": "工具/錐", "2": "工具/鋸", "3": "工具/鉋", "4": "工具/鑿"}, "工具/鋸"),  # the ids are row numbers
        ({"1": "工具/鉋", "2": "工具/鑿"}, "工具/鋸"),
    ],
)
@pytest.mark.parametrize("name", ["tools.csv", "next.csv"])
def test_a_category_is_known_by_its_id(collection, tools, tree, path, name):
    tools(tree, name, replace=True)
    assert decided(collection) == [(path, "Tools/Saws")]


def test_an_unrelated_tree_with_the_same_ids_takes_no_decision(collection, tools):
    assert tools({"1": "果物/梨", "2": "果物/桃"}, "fruit.csv", replace=True)["dormant decisions"] == 1
    assert decided(collection) == [("工具/鋸", "Tools/Saws")]


def test_a_dormant_decision_is_listed_and_wakes_under_another_path(collection, tools):
    assert tools({"2": "工具/鉋"})["dormant decisions"] == 1
    assert collection.query("SELECT ja, why FROM dormant_decisions") == [("工具/鋸", "ja is gone")]
    assert "dormant decisions" not in tools({"2": "工具/鉋", "1": "刃物/鋸"})
    assert decided(collection) == [("刃物/鋸", "Tools/Saws")]


def test_a_parent_with_no_id_follows_its_children_and_a_placement_its_place(collection, tools):
    made = [Decision("category", "工具", "Tools", "rejected"), Decision("placement", "工具/鉋", "u:saw", "rejected")]
    decisions.record(collection.db, made)
    tools({own_id: path.replace("工具", "道具") for own_id, path in TOOLS.items()}, "next.csv")
    assert decided(collection) == [("道具", "Tools"), ("道具/鋸", "Tools/Saws")]
    assert decided(collection, "placement") == [("道具/鉋", "u:saw")]


def test_two_decisions_that_meet_on_one_pair_are_both_kept(collection, tools):
    collection.db.execute("UPDATE decisions SET decided_at = '2020-01-01T00:00:00Z'")
    decisions.record(collection.db, [Decision("category", "道具/鋸", "Tools/Saws", "rejected")])
    tools(TOOLS | {"1": "道具/鋸"})
    assert collection.query("SELECT ja, verdict FROM decisions") == [("道具/鋸", "rejected")]
    assert collection.query("SELECT decision FROM dormant_decisions") == [("accepted",)]


def test_files_keep_their_decisions_when_they_or_their_folders_are_renamed(collection, write, tmp_path):
    files = {"ja/手入れ/研ぐ.txt": "刃を砥石で研ぎます。", "ja/手入れ/油.txt": "椿油を塗ります。"}
    files |= {"en/Care/sharpen.txt": "Sharpen the blade on a stone.", "en/Care/oil.txt": "Wipe it with oil."}
    for name, text in files.items():
        write(f"guide/{name}", text)
    collection.crawl(tmp_path / "guide")
    made = [
        Decision("document", "guide/ja/手入れ/研ぐ.txt", "guide/en/Care/sharpen.txt", "accepted"),
        Decision("placement", "guide/ja/手入れ/油.txt", "Care", "accepted"),
    ]
    decisions.record(collection.db, made)
    book = (tmp_path / "guide").rename(tmp_path / "book")
    write("book/ja/手入れ/研ぐ.txt", "刃は水で濡らした砥石で研ぎます。")
    (book / "en/Care").rename(book / "en/Upkeep")
    (book / "ja/手入れ/油.txt").rename(book / "ja/手入れ/防錆.txt")
    assert "dormant decisions" not in collection.crawl(book, replace=True)
    assert decided(collection, "document") == [("book/ja/手入れ/研ぐ.txt", "book/en/Upkeep/sharpen.txt")]
    assert decided(collection, "placement") == [("book/ja/手入れ/防錆.txt", "Upkeep")]

    collection.crawl(book.rename(tmp_path / "manual"))
    assert len(collection.listings()) == 4
    assert decided(collection, "placement") == [("manual/ja/手入れ/防錆.txt", "Upkeep")]


def test_a_listing_follows_its_text_but_not_to_its_twin(collection, write):
    rows = "lang,category,url,title\nja,鋸,u:a,替刃\nja,鋸,u:b,替刃\nja,鋸,u:c,両刃鋸\nen,Saws,u:e,Blade\n"
    collection.crawl(write("t.csv", rows))
    decisions.record(collection.db, [Decision("document", url, "u:e", "rejected") for url in ("u:a", "u:c")])
    collection.crawl(write("t.csv", rows.replace("ja,鋸,u:a,替刃\n", "").replace("u:c", "u:d")))
    assert decided(collection, "document") == [("u:a", "u:e"), ("u:d", "u:e")]
