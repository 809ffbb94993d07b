"""From a small model-written manual, and from a catalogue, to the memory and the concordance."""

import json

import pytest
from lxml import etree
from translate.storage.tmx import tmxfile

import taiyaku as package
from taiyaku import Selection, TaiyakuError

UNITS = [
    ("水を１０³ミリリットル（約）入れます。", "Pour in about 10³ millilitres of water."),
    ("蓋を閉めて、ボタン①を押します。", "Close the lid and press button ①."),
    (
        "お湯が沸くと音が鳴ります。 その後、電源は自動で切れます。",
        "When the water boils, a sound plays and the power turns off automatically.",
    ),
    (
        "本体は熱くなるので、子供の手が届かない場所に置いてください。",
        "The body gets hot. Keep it in a place that children cannot reach.",
    ),
    ("毎月、フィルターを酢で洗います。", "Wash the filter with vinegar every month."),
    ("洗った部品は布で乾かします。", "Dry the washed parts with a cloth."),
]
JA, EN = zip(*UNITS, strict=True)
ONLY_ENGLISH = "A travel adapter for use in Europe is sold separately at our airport shops."
COPIED = "The warranty covers the heater for two years from the day of purchase."
PAGES = {
    "ja/a.html": ["お湯を沸かす", JA[0] + JA[1], JA[2], COPIED, JA[3]],
    "en/boil.html": ["Boiling water", f"{EN[0]} {EN[1]}", ONLY_ENGLISH, EN[2], COPIED, EN[3]],
    "ja/b.html": ["掃除", JA[4], JA[5], JA[1]],
    "en/clean.html": ["Cleaning", EN[4], EN[5], EN[1]],
    "ja/returns.html": ["Returns", "You can send the kettle back to us within a month."],
    "en/returns.html": ["Returns", "You can send the kettle back to us within a month."],
}


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for name, (title, *blocks) in PAGES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"<h1>{title}</h1>" + "".join(f"<p>{block}</p>" for block in blocks), "utf-8")
    return package.run(folder, db=tmp_path_factory.mktemp("db") / "manual.db")


def test_the_memory_has_the_translations_as_written_and_nothing_else(manual):
    titles = {("お湯を沸かす", "Boiling water"), ("掃除", "Cleaning")}
    assert {(row["ja"], row["en"]) for row in manual.rows("sentences")} - titles == set(UNITS)
    assert all(row["ja"] != row["en"] for row in manual.rows("sentences", Selection(all=True)))


def test_a_page_left_in_english_has_no_counterpart(manual):
    assert {row["ja"].rpartition("/")[2] for row in manual.rows("documents", Selection(all=True))} == {
        "a.html",
        "b.html",
    }


def test_examples_of_terms_are_as_written(manual):
    assert JA[0] in {row["ja_example"] for row in manual.rows("terms", Selection(all=True))}


@pytest.mark.parametrize(("into", "source", "target"), [(None, "ja", "en"), ("ja", "en", "ja")])
def test_tmx_runs_either_way_and_has_each_pair_once(manual, tmp_path, into, source, target):
    manual.export("sentences", tmp_path / "m.tmx", Selection(into=into))
    assert etree.parse(tmp_path / "m.tmx").find("header").get("srclang") == source
    units = [{source: unit.source, target: unit.target} for unit in tmxfile.parsefile(str(tmp_path / "m.tmx")).units]
    assert units.count({"ja": JA[1], "en": EN[1]}) == 1


def test_the_concordance_finds_a_phrase_in_either_language(manual):
    assert [line.ja for line in manual.concordance("wash").lines] == [JA[5], JA[4]]
    assert [line.en for line in manual.concordance("洗う", translation="vinegar").lines] == [EN[4]]
    assert [(line.en, line.count) for line in manual.concordance("ボタン1").lines] == [(EN[1], 2)]
    assert manual.concordance("wash", limit=1).total == 2
    assert [(line.ja, line.en) for line in manual.concordance("Travel adapter").lines] == [("", ONLY_ENGLISH)]
    with pytest.raises(TaiyakuError, match="give a word"):
        manual.concordance(" ")


def test_the_concordance_command(manual, taiyaku):
    assert f"{JA[4]}\n{EN[4]}\n" in taiyaku("concordance", "every", "month", "--db", manual.path).stdout
    assert json.loads(taiyaku("concordance", "酢", "--json", "--db", manual.path).stdout)["lines"][0]["en"] == EN[4]
    assert "no sentence has" in taiyaku("concordance", "zebra", "--db", manual.path, check=False).stderr


def test_an_aligned_source_comes_back_as_given_and_yields_terms(write, tmp_path):
    given = [
        *UNITS,
        ("どうも", "Cheers"),
        ("フィルターを外します。布で拭きます。", "Remove the filter. Wipe it with a cloth."),
    ]
    table = write("kettle.tsv", "ja\ten\n" + "".join(f"{ja}\t{en}\n" for ja, en in given))
    db = package.run(table, db=tmp_path / "t.db")
    rows = db.rows("sentences", Selection(all=True))
    assert [(row["ja"], row["en"], row["confidence"]) for row in rows] == [(*pair, 1) for pair in given]
    assert ("フィルター", "filter") in {(row["ja"], row["en"]) for row in db.rows("terms", Selection(all=True))}
