"""The forms in which shops, offices and databases write a tree into a table."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from taiyaku.errors import TaiyakuError

TREE = ["楽器", "楽器/弦楽器", "楽器/弦楽器/その他", "楽器/管楽器", "楽器/管楽器/その他"]


def paths(collection):
    return sorted(collection.parents())


def ids(collection):
    return [row[0] for row in collection.query("SELECT external_id FROM categories ORDER BY path")]


@pytest.mark.parametrize(
    "content",
    [
        "カテゴリ\n楽器\\弦楽器\\その他\n楽器\\管楽器\\その他\n",
        "カテゴリ\n楽器¥弦楽器¥その他\n楽器¥管楽器¥その他\n",
        "Breadcrumb\n楽器 &gt; 弦楽器 &gt; その他\n楽器 › 管\u200b楽器 › <b>その他</b>\n",
        "大分類,中分類,小分類\n楽器,弦楽器,その他\n楽器,管楽器,その他\n",
        "大分類名,中分類名,小分類名\n楽器,,\n,弦楽器,\n,,その他\n,管楽器,その他\n",
        "Level 1;Level 2;Level 3\n楽器;弦楽器;その他\n;管楽器;その他\n",
        "大カテゴリ,中カテゴリ,カテゴリ名\n楽器,弦楽器,その他\n楽器,管楽器,その他\n",
        "階層,カテゴリ\n1,楽器\n3,楽器/弦楽器/その他\n2,楽器/管楽器\n3,楽器/管楽器/その他\n",
        "大分類,大分類名,中分類,中分類名,小分類,小分類名\n1,楽器,11,弦楽器,119,その他\n1,楽器,12,管楽器,129,その他\n",
        "1 – 楽器\n2\xa0-\xa0楽器\xa0>\xa0弦楽器 > その他\n3 - 楽器 > 管楽器 > その他\n",
        "階層,カテゴリ名\n1,楽器\n2,弦楽器\n3,その他\n2,管楽器\n3,その他\n",
        "カテゴリ名\n楽器\n\u3000弦楽器\n\u3000\u3000その他\n\n\u3000管楽器\n\u3000\u3000その他\n",
        "category,備考\n楽器,\n  弦楽器\n    その他,\n  管楽器,\n    その他,\n",
        'lang,category,note\nja,楽器,\nja, 弦楽器,"a, b"\nja,  その他,\nja, 管楽器,\nja,  その他,\n',
        "name,parent\n楽器,\n弦楽器,楽器\nその他,弦楽器\n管楽器,楽器\nその他,管楽器\n",
        "カテゴリ,親カテゴリ\n弦楽器,楽器\nその他,弦楽器\n管楽器,楽器\nその他,管楽器\n",
        "| 分類 | 備考 |\n|---|---|\n| 楽器/弦楽器/その他 | |\n| **楽器**/管楽器/その他 | |\n",
        json.dumps({"count": 2, "items": [{"path": ["楽器", name, "その他"]} for name in ("弦楽器", "管楽器")]}),
    ],
)
def test_every_form_gives_the_same_tree(collection, write, content):
    assert collection.crawl(write("t", content))["ja documents"] == 0
    assert paths(collection) == TREE


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("カテゴリID,カテゴリ名,親カテゴリID", "5,{},|1,{},5|9,{},1|2,{},5|8,{},2", "5 1 9 2 8"),
        ("id,name,parent_id", "1,{},0|2,{},1.0|3,{},2.0|4,{},1.0|5,{},4.0", "1 2 3 4 5"),
        ("code,name", "3,{}|31,{}|319,{}|32,{}|329,{}", "3 31 319 32 329"),
        ("code,name", "3.0,{}|31.0,{}|319.0,{}|32.0,{}|329.0,{}", "3 31 319 32 329"),
        ("id,name,parent", "1.0,{},|1.1,{},1.0|1.2,{},1.1|1.3,{},1.0|1.4,{},1.3", "1.0 1.1 1.2 1.3 1.4"),
        ("階層,コード,項目名", "1,M,{}|2,07,{}|3,X,{}|2,08,{}|3,Y,{}", "M 07 X 08 Y"),
        ("分類コード,分類名", "300,{}|310,{}|319,{}|320,{}|329,{}", "300 310 319 320 329"),
        ("Code,Title", "1,{}|1.1,{}|1.1.10,{}|1.10,{}|1.10.1,{}", "1 1.1 1.1.10 1.10 1.10.1"),
        (
            "大分類コード,中分類コード,小分類コード,項目名",
            "M,0,0,{}|M,1,0,{}|M,1,9,{}|M,2,0,{}|M,2,9,{}",
            "M M-1 M-1-9 M-2 M-2-9",
        ),
        ("大分類,中分類,小分類,項目名", "M,,,{}|,01,,{}|,,019,{}|,02,,{}|,,029,{}", "M 01 019 02 029"),
    ],
)
def test_a_tree_of_parents_or_codes(collection, write, header, rows, expected):
    lines = rows.format(*(path.rpartition("/")[2] for path in TREE)).split("|")
    assert collection.crawl(write("t", "\n".join([header, *lines])))["ja documents"] == 0
    assert (paths(collection), ids(collection)) == (TREE, expected.split())


def test_a_name_beside_a_parent_is_one_step_and_a_lost_parent_is_named(collection, write, caplog):
    collection.crawl(write("t", "id,name,parent,description\n1,Brass,,Loud.\n2,Mutes/Stands,1,\n3,Reeds,7,\n"))
    assert paths(collection) == ["Brass", "Brass/Mutes／Stands", "Reeds"]
    assert collection.query("SELECT description FROM categories WHERE path = 'Brass'") == [("Loud.",)]
    assert "parents that are no single row of their table: 1" in caplog.text


def test_running_numbers_make_no_tree_unless_asked(collection, write, caplog):
    table = write("t", "code,category\n" + "".join(f"{number},Shelf {number}\n" for number in range(1, 13)))
    collection.crawl(table)
    assert not any(collection.parents().values())
    assert "--column code=HEADER" in caplog.text
    collection.crawl(table, columns=(("code", "code"),))
    assert collection.parents()["Shelf 1/Shelf 12"] == "Shelf 1"


def test_a_list_of_products_with_codes_is_no_tree(collection, write):
    with pytest.raises(TaiyakuError, match="--column category=HEADER"):
        collection.crawl(write("t", "code,name\nX-17,Oboe\nY-40,Harp\n"))


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Categories", "Music > Harps, Gifts", ["Gifts", "Music/Harps"]),
        ("Categories", "Music > Harps\\, Lyres", ["Music/Harps, Lyres"]),
        ("Category", "Music > Harps|Gifts > Large", ["Gifts/Large", "Music/Harps"]),
        ("Category", "Music > Harps, Music > Large", ["Music/Harps", "Music/Large"]),
        ("Category", "Music > Harps, Lyres > Large", ["Music/Harps, Lyres/Large"]),
    ],
)
def test_a_cell_may_list_several_categories(collection, write, header, cell, expected):
    collection.crawl(write("t", f'SKU,Name,Parent,{header}\nh1,Lap harp,,"{cell}"\n'))
    assert [row[1:3] for row in collection.listings()] == [(path, "en:h1") for path in expected]


def test_one_plain_list_shows_that_a_column_has_lists(collection, write, caplog):
    rows = 'カテゴリー,名前\n"楽器 > 竪琴, 贈答 > 大型",甲\n'
    collection.crawl(table := write("t", rows))
    assert "is several, give --column categories=HEADER" in caplog.text
    collection.crawl(table, columns=(("categories", "カテゴリー"),))
    assert [row[1] for row in collection.listings()] == ["楽器/竪琴", "贈答/大型"]
    collection.crawl(write("u", rows + '"楽器, 楽器 > 笛",乙\n'), replace=True)
    assert [row[1] for row in collection.listings()] == ["楽器", "楽器/竪琴", "楽器/笛", "贈答/大型"]


def test_numbered_columns_of_whole_paths_are_several_places(collection, write):
    collection.crawl(write("t", "category1,category2,title\nMusic > Harps,Gifts > Large,Lap harp\n"))
    assert [row[1] for row in collection.listings()] == ["Gifts/Large", "Music/Harps"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t", "title,product_category\nLap harp,632\n", "product_category holds ids.*--column category=HEADER"),
        ("t", "name,path\nMusic,3\nHarps,3/5\n", "path holds ids"),
        ("t", "key,name,parent\n3,Music,\n5,Harps,3\n", "line 3: the parent is an id.*--column category_id=HEADER"),
        ("shop-zh.csv", "category\n乐器\n", "third language: give --lang"),
        ("t", "category,title\nMusik > Flöten,Eine große Flöte für Anfänger und Schüler\n", "third language"),
        ("a-s.tsv", "1.0E+06\tMusic\t2\n", "named as a file of Curlie's"),
        ("rdf-a-s.tsv", "1.0E+06\tMusic\t2\n", "named as a file of Curlie's"),
    ],
)
def test_what_would_be_a_guess_is_refused_with_its_cause(collection, write, name, content, message):
    with pytest.raises(TaiyakuError, match=message):
        collection.crawl(write(name, content))


def test_a_doubtful_separator_is_named(collection, write, caplog):
    collection.crawl(write("t", "category\nMusic|Harps\nMusic|Oboes\n"))
    assert "flat names; / or > would part steps" in caplog.text


def test_a_shop_s_export_with_variants(collection, write, caplog):
    rows = "harp,Harp &amp; case,<p>Walnut.</p>,Aria,Music > Harps,H1\nharp,,,,,H2\n"
    summary = collection.crawl(write("t", "Handle,Title,Body (HTML),Vendor,Product Category,Variant SKU\n" + rows))
    assert collection.listings() == [("en", "Music/Harps", "en:harp", "Harp & case", "Walnut.")]
    assert "damaged records" not in summary
    assert "in English by its text: " in caplog.text
    assert "text=Body (HTML)" in caplog.text
    assert ": 2 (Vendor; Variant SKU)" in caplog.text
    assert "such as variants: 1" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "id,parent_id,name_ja,name_en\n1,,楽器,Music\n2,1,竪琴,Harps\n",
        "id,親ID,日本語,English\n1,,楽器,Music\n2,1,竪琴,Harps\n",
        "id,カテゴリ（日本語）,カテゴリ（英語）\n1,楽器,Music\n2,楽器>竪琴,Music>Harps\n",
    ],
)
def test_a_table_with_columns_for_each_language_is_two_linked_trees(collection, write, content):
    collection.crawl(write("t", content))
    assert (paths(collection), ids(collection)) == (["Music", "Music/Harps", "楽器", "楽器/竪琴"], list("1212"))
    assert collection.query("SELECT path, target FROM editor_links ORDER BY 1")[1] == ("楽器/竪琴", "Music/Harps")


def test_a_column_that_is_named_counts_for_the_tables_that_have_it(collection, write):
    tables = write("a", "棚,品\n弦,竪琴\n"), write("b", "Shelf,Item\nStrings,Harp\n")
    collection.crawl(*tables, columns=(("category", "棚"), ("title", "品"), ("category", "Shelf"), ("title", "Item")))
    assert [row[1::2] for row in collection.listings()] == [("Strings", "Harp"), ("弦", "竪琴")]


def test_columns_of_a_table_with_no_header_are_named_by_number(collection, write):
    collection.crawl(write("t", "竪琴,弦\n笛,管\n"), columns=(("category", "2"), ("title", "1")))
    assert [row[1::2] for row in collection.listings()] == [("弦", "竪琴"), ("管", "笛")]


@pytest.mark.parametrize("folder", [False, True])
def test_a_published_list_with_ids(collection, write, tmp_path, folder):
    path = write("lists/a.txt", "# {id} : {path}\n\nurn:x/m   : 楽器\nurn:x/m-1 : 楽器 > 竪琴\n")
    write("lists/b.txt", "設定 > 一般 を開きます。\n")
    assert collection.crawl(path.parent if folder else path)["ja documents"] == folder
    assert collection.query("SELECT path, external_id FROM categories WHERE external_id <> ''") == [
        ("楽器", "urn:x/m"),
        ("楽器/竪琴", "urn:x/m-1"),
    ]


@pytest.mark.parametrize("delimiter", "\t,")
def test_two_stray_quotes_do_not_join_rows(collection, write, delimiter):
    rows = 'id|category|title|text\n1|Drums|A|"The loudest\n2|Drums|B|Small\n3|Drums|C|Head of 14"\n4|Drums|D|Red\n'
    collection.crawl(write("t", rows.replace("|", delimiter)))
    assert [row[4] for row in collection.listings()] == ['"The loudest', "Small", 'Head of 14"', "Red"]


JAPANESE_ROWS = "category,title\n" + "楽器>竪琴,小さな竪琴\n" * 30


def test_a_few_rows_of_another_tree_are_not_swept_along(collection, write):
    with pytest.raises(TaiyakuError, match=r"seems to mix .*\(Music is English\)"):
        collection.crawl(write("t", JAPANESE_ROWS + "Music>Harps,A small harp\n"))
    assert collection.crawl(write("t", JAPANESE_ROWS + "CD>BOX,BEST 20\n楽器>竪琴,Aria Pro\n"))["en categories"] == 0


@pytest.mark.parametrize("name", ["brands-ja.csv", "ja/brands.csv", "brands.ja_JP.csv"])
def test_a_table_s_name_comes_before_its_text_and_after_the_user(collection, write, name):
    table = write(name, "category,title\nBrands,Aria Pro\n")
    assert collection.crawl(table)["ja documents"] == 1
    assert collection.crawl(table, lang="en")["en documents"] == 1


def test_tables_in_a_folder_are_known_whatever_their_suffix(collection, write, tmp_path):
    write("shop/excel.txt", "カテゴリ\t商品名\n弦\t竪琴\n".encode("utf-16"))
    write("shop/items.json", json.dumps([{"category": "Strings", "title": "Lap harp"}]))
    write("shop/package.json", json.dumps({"name": "shop", "version": "1"}))
    collection.crawl(tmp_path / "shop")
    assert [row[1::2] for row in collection.listings()] == [("Strings", "Lap harp"), ("弦", "竪琴")]


def test_a_name_that_the_text_contradicts_is_refused(collection, write):
    with pytest.raises(TaiyakuError, match="named as English, but seems to be Japanese: give --lang"):
        collection.crawl(write("en.csv", JAPANESE_ROWS))


def all_quoted(text):
    rows = [line.split("\t") for line in text.splitlines()]
    csv.writer(quoted := io.StringIO(), delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
    return quoted.getvalue()


@pytest.mark.parametrize(
    "resave", [lambda text: text.replace("\n", "\r"), lambda text: text.replace("\t4\n", "\t４\n"), all_quoted]
)
def test_curlie_s_files_as_other_programs_save_them(collection, write, dump, resave):
    texts = {name: text for name, text in dump.items() if name.endswith(".tsv")}
    collection.crawl(*(write(name, text) for name, text in texts.items()))
    expected = collection.listings()
    collection.crawl(*(write(name, resave(text)) for name, text in texts.items()))
    assert collection.listings() == expected != []


def crawl_resaved(collection, write, dump, part, delimiter, shown):
    """One file of the download is saved again as by a spreadsheet, which shows each id as `shown` does."""
    texts = {name: text for name, text in dump.items() if name.endswith(".tsv")}
    changed = next(name for name in texts if name.endswith(part))
    rows = [line.split("\t") for line in texts[changed].split("\n") if line]
    for row in rows:
        place = 0 if part == "-s.tsv" else -1
        row[place] = shown(int(row[place]))
    csv.writer(resaved := io.StringIO(), delimiter=delimiter).writerows(rows)
    files = [write(f"all/{name}", text) for name, text in (texts | {changed: resaved.getvalue()}).items()]
    collection.crawl(files[0].parent, replace=True)


@pytest.mark.parametrize("part", ["-c.tsv", "-s.tsv"])
@pytest.mark.parametrize(("delimiter", "shown"), [(";", str), (",", "{}.0".format), (";", "{},0".format)])
def test_a_file_of_a_download_may_be_saved_as_csv(collection, write, dump, part, delimiter, shown):
    collection.crawl(*(write(name, text) for name, text in dump.items() if name.endswith(".tsv")))
    expected = collection.listings()
    crawl_resaved(collection, write, dump, part, delimiter, shown)
    assert collection.listings() == expected != []


@pytest.mark.parametrize("part", ["-c.tsv", "-s.tsv"])
def test_a_download_whose_ids_a_spreadsheet_rounded_is_refused(collection, write, dump, part):
    with pytest.raises(TaiyakuError, match="spreadsheet"):
        crawl_resaved(collection, write, dump, part, ",", "{:.1E}".format)


def saved(book):
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def test_every_sheet_is_read_or_named(collection, write, caplog):
    book = openpyxl.Workbook()
    sheets = {"a": ["category", "弦"], "b": ["カテゴリ名", "管"], "c": ["担当", "森"], "d": ["category", "打"]}
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        sheet["A1"], sheet["A2"] = cells
    book["d"].sheet_state = "hidden"
    collection.crawl(path := write("t.xlsx", saved(book)))
    assert paths(collection) == ["弦", "管"]
    assert f"without the needed columns: 1 ({path}, sheet c)" in caplog.text
    assert f"hidden sheets: 1 ({path}, sheet d)" in caplog.text


def test_codes_are_read_as_the_sheet_shows_them(collection, write):
    book = openpyxl.Workbook()
    book.active.append(["category", "category_id"])
    for number, (value, shown) in enumerate([(42, "0000"), (1234, "00\\-000"), (1.1, "0.00"), (7, "General")]):
        book.active.append([f"Shelf {number}", value])
        book.active.cell(number + 2, 2).number_format = shown
    collection.crawl(write("t.xlsx", saved(book)))
    assert ids(collection) == ["0042", "01-234", "1.10", "7"]


def test_codes_in_an_xls_sheet(collection, write):
    """The file has 42 in the format 0000, 1.1 in the format 0.00, and a category merged over two rows."""
    data = Path(__file__).with_name("codes.xls").read_bytes()
    collection.crawl(write("t.xls", data))
    assert [row[1:3] for row in collection.listings()] == [("Harps", "en:0042"), ("Harps", "en:1.10")]
    with pytest.raises(TaiyakuError, match="not a readable workbook"):
        collection.crawl(write("t.xls", data[:1500]))


def ods(rows):
    spaces = " ".join(f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("table", "text"))
    rows = rows.replace("[", "<table:table-cell").replace("(", "><text:p>").replace(")", "</text:p></table:table-cell>")
    body = "".join(f"<table:table-row{'' if row[0] == ' ' else '>'}{row}</table:table-row>" for row in rows.split("\n"))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<doc {spaces}><table:table table:name="S">{body}</table:table></doc>')
    return packed.getvalue()


def test_an_ods_sheet_with_merged_and_repeated_cells(collection, write):
    rows = """[(category)[(id)[(title)[ table:number-columns-repeated="16000"/>
[ table:number-rows-spanned="2"(Harps)[(007)[(Lap<text:s/>harp)
<table:covered-table-cell/>[ table:number-columns-repeated="2"(Lyre)
 table:number-rows-repeated="1000000">[/>"""
    collection.crawl(write("t.ods", ods(rows)))
    assert [row[1:4] for row in collection.listings()] == [
        ("Harps", "en:007", "Lap harp"),
        ("Harps", "en:Lyre", "Lyre"),
    ]
    with pytest.raises(TaiyakuError, match="1,000,004 rows by 901 columns"):
        collection.crawl(write("t.ods", ods(rows + '\n[ table:number-columns-repeated="900"/>[(stray)')))


def test_euc_jp_is_read_as_browsers_read_it(collection, write):
    start = "category,title\n楽器,小さな竪琴を作る工房".encode("euc_jp")
    collection.crawl(write("t", start + b"\xfc\xe2\xb6\xb6\xad\xa1\xad\xd1\xf9\xf5\n"))
    assert collection.listings()[0][3].endswith("工房髙橋①㎝﨑")
    with pytest.raises(TaiyakuError, match="line 2: the text is not valid euc_jp"):
        collection.crawl(table := write("t", start + "俠\n".encode("euc_jis_2004")))
    collection.crawl(table, encoding="euc_jis_2004")
    assert collection.listings()[0][3].endswith("工房俠")
