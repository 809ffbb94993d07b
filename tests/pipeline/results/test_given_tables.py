"""Every table that is taken as true honours its own decision or status, and takes `--column`."""

import pytest

from taiyaku.directories.alignment.anchors import CategoryFinder
from taiyaku.directories.alignment.given_links import read_links
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.tables import read_table

JA = CategoryFinder(["楽器", "楽器/竪琴", "楽器/笛"], [("https://ja.example/2", "楽器/竪琴"), ("3", "楽器/笛")])
EN = CategoryFinder(["Music", "Music/Flutes", "Music/Harps"], [("M:7", "Music/Harps")])
SSSOM = (
    "#curie_map:\n"
    + "".join(f"#  p{number}: https://p{number}.example/\n" for number in range(80))
    + "#  J: https://ja.example/\n#  K: urn:k:\n"
    "subject_id\tsubject_label\tpredicate_id\tpredicate_modifier\tobject_id\tobject_label\n"
    "J:2\t竪琴\tskos:exactMatch\t\tM:7\tHarps\n"
    "M:1\tMusic\tskos:narrowMatch\t\tK:3\t笛\n"
    "K:3\t笛\tskos:exactMatch\tNot\tM:7\tHarps\n"
    "K:3\t笛\tskos:relatedMatch\t\tM:9\tMusic/Flutes\n"
)


@pytest.mark.parametrize(
    "content",
    [
        SSSOM,
        "ja,en,relation,status,decision,correction\n楽器/竪琴,Music/Harps,exact,doubtful,accept,\n"
        "楽器/笛,Music/Harps,broader,confident,,Music\n楽器,Music/Flutes,exact,doubtful,,\n",
        "日本語ID,英語カテゴリ,関係,判定\nhttps://ja.example/2,Music > Harps,同じ,○\n3,Music,上位,\n3,M:7,同じ,×\n",
    ],
    ids=["sssom", "export", "sheet"],
)
def test_links(write, content):
    links = read_links(write("links", content), JA, EN, (), Account())
    assert [anchor[:3] for anchor in links.anchors] == [(1, 2, "exact"), (2, 0, "broader")]
    assert links.rejected == {(2, 2)}


def test_links_that_are_all_doubtful_are_refused_with_the_cause(write):
    with pytest.raises(TaiyakuError, match=r"links no categories.*doubtful or await review: 1"):
        read_links(write("links", "ja,en,status\n楽器,Music,doubtful\n"), JA, EN, (), Account())


def test_labels(write):
    path = write("labels", "word,class,decision,correction\nharp,strings,ok,\nflute,strings,,wind\ndrum,wind,no,\n")
    assert [tuple(row.values()) for _, row in read_table(path, ["word", "class"])] == [
        ("harp", "strings"),
        ("flute", "wind"),
    ]


def test_pairs_as_a_source(collection, write):
    collection.crawl(write("a.csv", "ja,en,decision,correction\n竪琴,harp,,\n笛,drum,,flute\n弦,rope,reject,\n"))
    assert sorted(row[4] for row in collection.listings() if row[0] == "en") == ["flute", "harp"]


def test_columns_are_named_on_each_command_and_kept(taiyaku, own_db, write):
    def said(*args, **options):
        done = taiyaku(*args, "--db", own_db, **options)
        return done.stdout + done.stderr

    named = ["--column", "ja=甲", "--column", "en=丙"]
    glossary = write("glossary.csv", "甲,乙,丙\n溶岩,geology,molten rock\n")
    assert f"Read {glossary} as a glossary: ja=甲, en=丙" in said("translate", "--glossary", glossary, *named)
    assert "molten rock" in said("lookup", "溶岩")
    links = write("links.csv", "甲,乙,丙\n科学,x,Science\n")
    assert f"Read {links} as category links: ja=甲, en=丙" in said("run", "--anchors", links)
    said("export", "categories", "-o", sssom := links.with_name("own.sssom.tsv"))
    assert "unknown categories" not in said("align", "--anchors", sssom)
    sheet = write("sheet.csv", "甲,乙,丙\n溶岩,NG,slag\n")
    assert "term pairs rejected 1" in said("review", "--import", sheet, *named, "--column", "decision=乙")
    assert "no column named 丁" in said("evaluate", links, "--column", "ja=丁", check=False)
