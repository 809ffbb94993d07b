import pytest

import taiyaku
from taiyaku import CrawlOptions, Selection, TaiyakuError
from taiyaku.pipeline.stages.run import crawl
from tests.fixtures.shop import CATEGORIES, write_shop

BIRDS = ("ja", "ペット > 鳥", "J2")
NEXT_MONTH = {key: titles for key, titles in CATEGORIES.items() if key[2] not in ("J5", "E6")} | {
    BIRDS: ["鳥かご", "インコの餌", "オウムの止まり木", "文鳥の巣箱"],
    ("ja", "楽器 > バイオリン", "J8"): ["バイオリンの弓"],
    ("en", "Musical Instruments > Violins", "E8"): ["Violin bow"],
    ("en", "Pets > Cats", "E2"): ["Guitar amplifier and guitar strings", "Kitten milk", "Cat litter box", "Cat brush"],
}


def rerun(shop, categories):
    source = write_shop(shop.path.with_name("next.csv"), categories)
    taiyaku.run(source, db=shop.path, crawl_options=CrawlOptions(replace=True))


def changes(shop, selection=None):
    return {(row["kind"], row["title"] or row["ja"]): row for row in shop.rows("changes", selection)}


def test_there_are_none_before_a_second_crawl(shop):
    with pytest.raises(TaiyakuError, match="nothing to compare with"):
        changes(shop)


def test_new_gone_and_different(shop):
    rerun(shop, NEXT_MONTH)
    found = changes(shop)
    expected = {
        ("category", "楽器/バイオリン"): "new",
        ("category", "楽器/ピアノ"): "gone",
        ("placement", "文鳥の巣箱"): "new",
        ("placement", "Piano bench"): "gone",
        ("placement", "Guitar amplifier and guitar strings"): "different",
        ("term", "バイオリン"): "new",
        ("term", "ピアノ"): "gone",
    }
    assert {key: found[key]["change"] for key in expected} == expected
    assert found["placement", "Guitar amplifier and guitar strings"]["was"] == "ペット/犬と猫"
    assert ("category", "ペット/魚") not in found
    assert {key[1] for key in changes(shop, Selection(category="バイオリン"))} >= {"楽器/バイオリン", "Violin bow"}
    assert ("category", "楽器/ピアノ") not in changes(shop, Selection(category="バイオリン"))


def test_a_renamed_parent_changes_nothing_below_it(shop):
    rerun(
        shop,
        {
            (lang, path.replace("Pets", "Pet Supplies"), code): titles
            for (lang, path, code), titles in CATEGORIES.items()
        },
    )
    assert not changes(shop).keys() & {("category", "ペット/鳥"), ("placement", "鳥かご")}


def test_the_list_is_reviewed_and_shrinks(shop, tmp_path):
    rerun(shop, NEXT_MONTH)
    shop.export("changes", tmp_path / "changes.tsv")
    header, *lines = (tmp_path / "changes.tsv").read_text(encoding="utf-8").splitlines()
    filled = [line[:-1] + "accept\t" for line in lines if "\tnew\t" in line]
    (tmp_path / "changes.tsv").write_text("\n".join([header, *filled]), encoding="utf-8")
    assert shop.import_decisions(tmp_path / "changes.tsv") == len(filled)
    assert {row["kind"] for row in shop.rows("decisions")} == {"category", "placement", "term"}
    assert "new" not in {row["change"] for row in changes(shop).values()}
    assert changes(shop, Selection(all=True))["category", "楽器/バイオリン"]["status"] == "accepted"


def test_the_earlier_results_outlast_crawls_that_are_not_run_or_change_nothing(shop):
    crawl(shop.path, [str(write_shop(shop.path.with_name("next.csv"), {BIRDS: ["鳥"]}))], CrawlOptions(replace=True))
    with pytest.raises(TaiyakuError, match="needs a current result"):
        changes(shop)
    for _ in range(2):
        rerun(shop, NEXT_MONTH)
        assert changes(shop)["category", "楽器/ピアノ"]["change"] == "gone"
