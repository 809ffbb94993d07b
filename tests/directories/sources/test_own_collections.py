import json

import pytest

from taiyaku.errors import TaiyakuError

TABLE = """lang,category,category_id,url,title,text
ja,家電 > カメラ,007,http://a.example/,一眼レフ①,軽い本体。
EN-us,Electronics/Cameras,c2,http://b.example/,=SLR(),<script>alert(1)</script>
"""
LISTINGS = [
    ("en", "Electronics/Cameras", "http://b.example/", "=SLR()", "<script>alert(1)</script>"),
    ("ja", "家電/カメラ", "http://a.example/", "一眼レフ①", "軽い本体。"),
]
JA, EN = "category,title\n家電,冷蔵庫\n", "category,title\nAppliances,Fridge\n"


def as_json_lines(text):
    header, *rows = (line.split(",") for line in text.splitlines())
    return "\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        as_json_lines(TABLE),
        ("商品一覧;;;;;\n;;;;;\n" + TABLE.replace(",", ";") + ";;;;;\n").replace("\n", "\r\n").encode("cp932"),
    ],
)
def test_a_table_of_both_languages(collection, write, content):
    assert "damaged records" not in collection.crawl(write("table", content))
    assert collection.listings() == LISTINGS
    assert collection.query("SELECT external_id FROM categories ORDER BY id") == [(None,), ("007",), (None,), ("c2",)]


def test_a_table_that_looks_like_curlie_listings_is_a_table(collection, write):
    collection.crawl(write("t", "url\ttitle\tcategory\tcategory_id\n" + "http://a.example/\tFridge\tHome\t12\n" * 5))
    assert collection.listings() == [("en", "Home", "http://a.example/", "Fridge", "")]


def test_columns_that_the_user_names(collection, write):
    table = write("t", "大分類,中分類,品名,SKU\n家電,TV/映像,液晶テレビ,A-1\n家電,,電池,A-2\n")
    collection.crawl(table, columns=(("category", "大分類"), ("category", "中分類"), ("title", "品名")))
    assert [row[1:4] for row in collection.listings()] == [
        ("家電", "ja:A-2", "電池"),
        ("家電/TV／映像", "ja:A-1", "液晶テレビ"),
    ]
    with pytest.raises(TaiyakuError, match="no table has a column named 説明文"):
        collection.crawl(table, columns=(("category", "大分類"), ("text", "説明文")))


@pytest.mark.parametrize(
    "content",
    [
        "id,category\n1,TV/Video\n2,TV/Video > Cables\n3,TV/Video > Stands\n",
        "# 2021\n1 - TV/Video\n2 - TV/Video > Cables\n3 - TV/Video > Stands\n",
    ],
)
def test_a_list_of_categories_whose_names_hold_slashes(collection, write, content):
    assert collection.crawl(write("t", content))["en documents"] == 0
    assert collection.query("SELECT name, external_id, parent_id FROM categories") == [
        ("TV/Video", "1", None),
        ("Cables", "2", 1),
        ("Stands", "3", 1),
    ]


def test_paths_that_look_alike_are_one_category(collection, write):
    collection.crawl(write("t", "category\nゲーム 機\nケ\u3099ーム\u00a0機\n"))
    assert collection.parents() == {"ゲーム 機": None}


def test_a_mixed_table_needs_a_language_column(collection, write):
    table = write("t", JA + "Appliances,Fridge\n")
    with pytest.raises(TaiyakuError, match="add a lang column"):
        collection.crawl(table)
    assert collection.crawl(table, lang="ja")["ja documents"] == 2


def test_rows_that_cannot_be_taken_are_counted(collection, write, caplog):
    assert (
        collection.crawl(write("t", TABLE + "fr,Photo,,,Reflex,\nen,,,,Lost,\n,Home,,,Lost,\n"))["damaged records"] == 2
    )
    assert collection.listings() == LISTINGS
    assert "t, line 5: no category" in caplog.text
    assert "rows whose lang is 'fr': 1" in caplog.text


def test_markup_in_cells_is_read_as_text_without_ruby_readings(collection, write):
    ruby = "<ruby>宇<rp>(</rp><rt>う</rt><rp>)</rp>宙<rt>ちゅう</ruby>"
    collection.crawl(write("t", f"category,title,text\n科学,{ruby}の本,<p>{ruby}へ</p><p>行く</p>\n"))
    assert collection.listings()[0][3:] == ("宇宙の本", "宇宙へ\n行く")


def test_a_cell_of_two_million_characters_is_read_whole(collection, write):
    text = "あ\t" * 1_000_000 + "。"
    collection.crawl(write("t", f'category,text\n科学,"{text}"\n'))
    assert collection.listings()[0][4] == text


def test_html_is_read_only_down_to_the_limit_of_nesting(collection, write):
    collection.crawl(write("t", f"category,text\nHome,{'<div><br></div>' * 2000}<p>Top</p>{'<div>' * 50_000}Deep\n"))
    assert collection.listings()[0][4] == "Top"


def test_made_up_urls_do_not_follow_row_numbers(collection, write):
    collection.crawl(write("t", JA + "家電,洗濯機\n"))
    before = collection.listings()
    collection.crawl(write("t", "category,title\n家電,洗濯機\n家電,冷蔵庫\n"))
    assert collection.listings() == before
    assert len({row[2] for row in before}) == 2


FILES = {
    "help/ja/請求/領収書.txt": "領収書を発行します。",
    "help/ja/請求/解約.html": "<title>解約</title><nav>メニュー</nav>"
    "<p><ruby>解約<rt>かいやく</rt></ruby>の手順です。</p>",
    "help/en/Billing/Cards/add.md": "---\ntitle: Add a card\n---\nOpen [settings](http://x.example/).\n\n```\ncode\n```\n",
    "help/en/start.md": "# Start\nSign **up**.",
    "help/en/Billing/logo.png": "\0\0\0",
    "help/de/Rechnung/start.txt": "Willkommen",
    "help/.git/notes.txt": "Hidden",
}
DOCUMENTS = [
    ("en", "Billing/Cards", "help/en/Billing/Cards/add.md", "Add a card", "Open settings."),
    ("en", "en", "help/en/start.md", "Start", "Sign up."),
    ("ja", "請求", "help/ja/請求/解約.html", "解約", "解約の手順です。"),
    ("ja", "請求", "help/ja/請求/領収書.txt", "領収書", "領収書を発行します。"),
]


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_of_documents(collection, write, tar, tmp_path, packed):
    for name, text in FILES.items():
        write(name, text)
    (tmp_path / "help/en/outside.txt").symlink_to(write("outside.txt", "Not in the folder"))
    collection.crawl(write("help.tgz", tar(FILES)) if packed else tmp_path / "help")
    assert collection.listings() == DOCUMENTS


def test_a_file_outside_a_language_folder_is_judged_by_its_text(collection, write, tmp_path):
    write("docs/天気/台風.txt", "台風が来ます。".encode("cp932"))
    write("docs/Weather/typhoon.txt", "A typhoon (台風) is coming to the coast.")
    write("docs/Weather/ru.txt", "Тайфун приближается.")
    collection.crawl(tmp_path / "docs")
    assert [row[:2] for row in collection.listings()] == [("en", "Weather"), ("ja", "天気")]


def test_the_command_passes_its_options(taiyaku, write, tmp_path):
    table = write("t.csv", "Group,Label\nHome,Fridge\nGarden,Spade\n")
    options = ["--column", "category=Group", "--column", "title=Label", "--only-en", "Home", "--db", tmp_path / "t.db"]
    assert "en documents 1" in taiyaku("crawl", table, *options).stderr
    assert "is not NAME=HEADER" in taiyaku("crawl", table, "--column", "Group", *options, check=False).stderr


def test_a_language_in_a_file_s_name_decides(collection, write, tmp_path):
    for name, text in {"api.ja.md": "GET /cups", "api.md": "Cups", "api.de.md": "Tassen", "node.js.md": "Node"}.items():
        write(f"docs/{name}", text)
    write("docs/_sources/api.rst.txt", "Cups")
    collection.crawl(tmp_path / "docs")
    assert [(row[0], row[3]) for row in collection.listings()] == [("en", "api"), ("en", "node.js"), ("ja", "api")]


def test_documents_may_be_given_one_by_one(collection, write):
    collection.crawl(write("茶/a.md", "# 緑茶\n蒸します。"), write("茶/b.md", "# Green tea\nIt is steamed."))
    assert [(row[0], row[1], row[3]) for row in collection.listings()] == [
        ("en", "茶", "Green tea"),
        ("ja", "茶", "緑茶"),
    ]
