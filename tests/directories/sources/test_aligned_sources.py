import polib
import pytest

from taiyaku.db.texts import given_units
from taiyaku.errors import TaiyakuError

PAIRS = [("急須を温めます。", "Warm the pot."), ("茶葉（３ｇ）", "Leaves (3 g)")]
TMX = """<?xml version="1.0" encoding="{}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>
<tu tuid="1">
  <tuv xml:lang="EN-US"><seg>Warm <bpt i="1">&lt;b></bpt>the<ept i="1">&lt;/b></ept> <hi>pot</hi>.</seg></tuv>
  <tuv xml:lang="de"><seg>Kanne</seg></tuv><tuv xml:lang="ja-JP"><seg>急須を<!-- a -->温めます。</seg></tuv></tu>
<tu tuid="1"><tuv lang="JA"><seg>茶葉（３ｇ）</seg></tuv><tuv lang="EN"><seg>Leaves (3 g)</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Lid</seg></tuv></tu></body></tmx>"""
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="ja"><body><group>
<trans-unit id="a"><source>Warm the pot. Leaves (3 g)</source>
  <seg-source><mrk mtype="seg" mid="1">Warm the <g id="1">pot</g>.</mrk>
  <mrk mtype="seg" mid="2">Leaves (3 g)</mrk></seg-source>
  <target><mrk mtype="seg" mid="1">急須を温めます。</mrk>
  <mrk mtype="seg" mid="2">茶葉（３ｇ）</mrk></target></trans-unit>
<trans-unit id="b"><source>Cup</source><target state="needs-review-translation">皿</target></trans-unit>
<trans-unit id="c"><source>Lid</source><alt-trans><target>蓋</target></alt-trans></trans-unit>
</group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="ja" trgLang="en"><file id="f">
<unit id="a"><segment state="final"><source>急須を<ph id="1"/>温めます。</source>
  <target>Warm the <pc id="2">pot</pc>.</target></segment>
  <segment><source>茶葉（３ｇ）</source><target>Leaves (3 g)</target></segment></unit>
<unit id="b"><segment state="initial"><source>皿</source><target>Cup</target></segment></unit>
<unit id="c"><segment><source>蓋</source></segment></unit></file></xliff>"""
PO = """# Tea\nmsgid ""\nmsgstr "Language: ja\\nContent-Type: text/plain; charset=UTF-8\\n"

msgid "Warm "\n"the pot."\nmsgstr "急須を温めます。"

msgctxt "amount"\nmsgid "Leaves (3 g)"\nmsgstr "茶葉（３ｇ）"

#, fuzzy\nmsgid "Cup"\nmsgstr "皿"

msgid "Lid"\nmsgstr ""

#~ msgid "Tray"\n#~ msgstr "盆"
"""
ONE_EACH = ["fuzzy units: 1", "untranslated units: 1"]


def pairs(collection):
    return [unit[2:4] for unit in given_units(collection.db)]


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        (TMX.format("UTF-8"), ["untranslated units: 1"]),
        (TMX.format("UTF-16").encode("utf-16"), []),
        (XLIFF_1, ONE_EACH),
        (XLIFF_2, ONE_EACH),
        (PO, [*ONE_EACH, "obsolete units: 1"]),
        (PO.replace("UTF-8", "EUC-JP").encode("euc-jp"), []),
        (polib.pofile(PO).to_binary(), []),
        (
            "English,日本語,Note\nWarm the pot.,急須を温めます。,\nLeaves (3 g),茶葉（３ｇ）,\nLid,,\n",
            ["untranslated units: 1"],
        ),
        (
            "source;target;fuzzy\n急須を温めます。;Warm the pot.;False\n茶葉（３ｇ）;Leaves (3 g);\n皿;Cup;True\n",
            ["rows that are doubtful or await review: 1"],
        ),
        ("Warm the pot.\t急須を温めます。\nLeaves (3 g)\t茶葉（３ｇ）\n", ["en=column 1, ja=column 2"]),
    ],
    ids=["tmx", "utf-16", "xliff 1", "xliff 2", "po", "euc-jp", "mo", "languages", "roles", "headless"],
)
def test_units_are_taken_as_given_and_the_rest_are_counted(collection, write, caplog, content, notes):
    collection.crawl(write("tea", content))
    assert sorted(pairs(collection)) == sorted(PAIRS)
    assert {row[:2] for row in collection.listings()} == {("ja", "tea"), ("en", "tea")}
    assert all(note in caplog.text for note in notes)


def test_a_folder_of_catalogues_gives_only_the_japanese_one(collection, write, tmp_path, caplog):
    write("kettle/po/ja.po", PO)
    write("kettle/po/zh.po", 'msgid ""\nmsgstr "Language: zh_CN\\n"\n\nmsgid "Lid"\nmsgstr "盖子"\n')
    collection.crawl(tmp_path / "kettle")
    assert pairs(collection) == PAIRS
    assert set(collection.parents()) == {"kettle"}
    assert "units in other languages: 1" in caplog.text


def test_access_keys_stay_in_the_memory_but_not_in_the_words(collection, write):
    collection.crawl(write("a.po", 'msgid "Po_ur"\nmsgstr "注ぐ(_U)"\n'))
    assert pairs(collection) == [("注ぐ(_U)", "Po_ur")]
    assert [row[4] for row in collection.listings()] == ["Pour", "注ぐ"]


def test_a_table_of_pairs_may_have_categories(collection, write):
    collection.crawl(write("a.csv", "category,ja,en\n茶 > 道具,急須,teapot\n"))
    assert [(row[1], row[4]) for row in collection.listings()] == [("茶/道具", "teapot"), ("茶/道具", "急須")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TMX.format("UTF-8")[:-30], "line 6: the XML is truncated"),
        (PO + "nonsense\n", "line 22: the PO file is damaged"),
        (polib.pofile(PO).to_binary()[:30], "the MO file is damaged"),
        (XLIFF_1.replace('"en"', '"de"'), "nothing in Japanese or English"),
        ("sku,品名\nA-100,急須\nB-200,湯呑\n", "no column named category"),
    ],
    ids=["tmx", "po", "mo", "german", "codes"],
)
def test_what_cannot_be_read_names_the_cause(collection, write, content, message):
    with pytest.raises(TaiyakuError, match=message):
        collection.crawl(write("a", content))


def test_an_entity_does_not_bring_in_a_file(collection, write):
    other = write("other.txt", "elsewhere")
    tmx = TMX.format("UTF-8").replace('SYSTEM "tmx14.dtd"', f'[<!ENTITY e SYSTEM "{other.as_uri()}">]')
    collection.crawl(write("a.tmx", tmx.replace("Leaves", "&e;Leaves")))
    assert sorted(pairs(collection)) == sorted(PAIRS)
