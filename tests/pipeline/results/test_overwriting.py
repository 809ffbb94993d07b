import openpyxl
import pytest

import taiyaku
from taiyaku import Selection, TaiyakuError
from taiyaku.db import runs
from taiyaku.db.connection import connect
from taiyaku.pipeline.results.export import EXPORT_NAMES, FORMATS
from taiyaku.pipeline.stages.run import crawl


def refuses(database, path, cause, what="terms"):
    before = path.exists() and path.read_bytes()
    with pytest.raises(TaiyakuError, match=cause):
        database.export(what, path)
    assert (path.exists() and path.read_bytes()) == before


def test_the_inputs_of_the_database(shop, write, tmp_path):
    table, page = write("more.csv", "lang,category\nja,玩具\n"), write("help/en/a.txt", "How to feed a parrot.")
    crawl(shop.path, [str(table), str(tmp_path / "help")], taiyaku.CrawlOptions())
    (tmp_path / "link.csv").symlink_to(table)
    (tmp_path / "twin.csv").hardlink_to(table)
    for path in (table, tmp_path / "link.csv", tmp_path / "twin.csv", page, page.with_name("new.csv")):
        refuses(shop, path, "a source of the database")
    with connect(shop.path) as db:
        runs.ask(db, {"glossaries": [write("g.tbx", "<martif/>")], "anchors": [write("a.csv", "ja,en\n")]})
    refuses(shop, tmp_path / "g.tbx", "--glossary")
    refuses(shop, tmp_path / "a.csv", "--anchors")
    refuses(shop, tmp_path / "shop.db-lock", "log or lock")


def test_a_read_only_file(shop, write):
    path = write("final.tsv", "done")
    path.chmod(0o444)
    refuses(shop, path, "read-only")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("saved.txt", "ja\ten\tdecision\n首輪\tleash\treject\n".encode("utf-16"), "holds decisions"),
        ("no-suffix", "ja,en,correction\n首輪,leash,collar\n", "holds decisions"),
        ("s.jsonl", '{"ja": "首輪", "en": "leash", "decision": "reject"}\n', "holds decisions"),
        ("s.csv", "ja,en,decision\n首輪,leash,,see the photo\n", "reviewer's work"),
        ("s.csv", "ja,en,decision,memo\n首輪,leash,,see the photo\n", "the column 'memo'"),
        ("s.xlsx", b"PK\x03\x04 cut short", "reviewer's work"),
    ],
)
def test_a_sheet_with_work_in_it(shop, write, name, content, cause):
    refuses(shop, write(name, content), cause)


@pytest.mark.parametrize("cause", ["the column 'who'", "the sheet notes"])
def test_what_was_added_to_an_exported_workbook(shop, tmp_path, cause):
    shop.export("terms", path := tmp_path / "terms.xlsx", Selection(best=True))
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet("notes") if "sheet" in cause else book["terms"]
    sheet["Z1"], sheet["Z2"] = "who", "Mori"
    book.save(path)
    refuses(shop, path, cause)


@pytest.mark.parametrize("format", [name for name, each in FORMATS.items() if not each.is_folder])
def test_an_untouched_export_is_replaced(shop, tmp_path, format):
    shop.accept("term", "首輪", "collar")
    kinds = [what for what in EXPORT_NAMES if FORMATS[format].only_for in (None, what) and what != "changes"]
    for what in (each for kind in kinds for each in (kind, kind, kinds[0])):
        shop.export(what, tmp_path / "out", Selection(all=True), format=format)
    shop.export(kinds[0], tmp_path / "fresh", Selection(all=True), format=format)
    assert (tmp_path / "out").read_bytes() == (tmp_path / "fresh").read_bytes()
