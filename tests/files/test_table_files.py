import bz2
import gzip
import io
import json
import lzma
import os
import threading
import zipfile

import openpyxl
import pytest

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.coded import read_coded
from taiyaku.files.encodings import decoding
from taiyaku.files.streams import open_text
from taiyaku.files.tables import read_table

CLEAN = "word,class\n地震①,災害\nvolcano,hazard\n"
ROWS = [{"word": "地震①", "class": "災害"}, {"word": "volcano", "class": "hazard"}]


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", text)
    return packed.getvalue()


def workbook():
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Only notes on this sheet"])
    sheet = book.create_sheet()
    for row in [["Labels"], [], [None, "Word", "Class"], *([None, *row.values()] for row in ROWS)]:
        sheet.append(row)
    book.save(packed)
    return packed.getvalue()


SAVED_FORMS = {
    "tsv": CLEAN.replace(",", "\t"),
    "japanese excel": "一覧;\r\n;\r\nWORD;Class\r\n地震①;災害\r\n;\r\nvolcano;hazard\r\n".encode("cp932"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "quoted, reordered": '"class", "n", "word"\n"災害", "1", "地震①"\n"hazard", "2,5", "volcano"',
    "header again": "word,class\n地震①,災害\nword,class\nvolcano,hazard\n",
    "jsonl": '{"word": "地震\\ud800①", "class": "災害"}\n\n{"Class": "hazard", "Word": "volcano",}\n',
    "json array": json.dumps(ROWS, indent=2),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "xlsx": workbook(),
}


def rows(path):
    return [row for _, row in read_table(path, ["word", "class"])]


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_gives_the_clean_rows(write, form):
    assert rows(write("table", SAVED_FORMS[form])) == ROWS


def test_a_merged_cell_counts_for_each_of_its_rows_and_a_far_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in [["word", "class"], ["a", 7.0], ["b"], ["c"]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "book")
    assert [row["class"] for row in rows(tmp_path / "book")] == ["7", "7", ""]
    book.active["XFD4000"] = "stray"
    book.save(tmp_path / "book")
    with pytest.raises(TaiyakuError, match="4,000 rows by 16,384 columns"):
        rows(tmp_path / "book")


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(SAVED_FORMS["gzip"],), daemon=True).start()
    assert rows(pipe) == ROWS


def test_the_encoding_is_found_after_megabytes_of_english(write):
    path = write("late.csv", ("word,class\n" + "a,b\n" * 300_000 + "地震,災害\n").encode("cp932"))
    with open_text(path) as lines:
        assert lines.read().endswith("地震,災害\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Men’s shoes", "cp1252"), ("Pokémon", "cp1252"), ("地震", "cp932"), ("é", "utf-8")],
)
def test_a_short_line_in_a_legacy_encoding(write, text, encoding):
    with open_text(write("short.txt", text.encode(encoding))) as lines:
        assert lines.read() == text


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "iso2022_jp", "utf-16"])
def test_a_few_japanese_words_among_english(write, encoding):
    text = "地震,災害\n" + "shoes,Leather walking shoes for everyday use\n" * 500
    with open_text(write("mostly-english.txt", text.encode(encoding))) as lines:
        assert lines.read() == text


@pytest.mark.parametrize("sound_lines", [20, 30_000])
def test_bytes_that_do_not_decode_are_refused_with_their_line(write, sound_lines):
    path = write("bad.csv", ("word,class\n" + "地震の観測,災害\n" * sound_lines).encode() + b"\xff,x\n")
    with pytest.raises(TaiyakuError, match=rf"bad.csv, line {sound_lines + 2}: .* utf-8; .*--encoding"):
        rows(path)


def test_a_stated_encoding_holds_for_all_but_unicode_files(write, caplog):
    text = "word,class\nземля,почва\n"
    paths = write("old.csv", text.encode("koi8_r")), write("new.csv", text.encode())
    with caplog.at_level("INFO", "taiyaku"), decoding("KOI8-R"):
        assert [rows(path) for path in paths] == [[{"word": "земля", "class": "почва"}]] * 2
    assert caplog.messages == [f"Read {paths[0]} as koi8-r; --encoding names another"]


@pytest.mark.parametrize("name", ["sjis-ish", "rot13"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(TaiyakuError, match=f"--encoding {name} is unknown"), decoding(name):
        pass


def test_quoted_cells_span_lines_but_an_open_quote_swallows_none(write):
    path = write("quotes.csv", 'word,class\n"two\nlines",a\n"open,b\nplain,c\n5" disk,d\n')
    found = [(line, row["word"]) for line, row in read_table(path, ["word"])]
    assert found == [(2, "two\nlines"), (4, '"open'), (5, "plain"), (6, '5" disk')]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("word,kind\na,b\n", "no column named class; its header seems to be: word, kind"),
        ("word,class\na,b,c\n", "line 2: 3 cells where the header has 2"),
        (SAVED_FORMS["gzip"][:-9], "truncated"),
        (SAVED_FORMS["xlsx"][:-99], "truncated"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(write, content, message):
    with pytest.raises(TaiyakuError, match=message):
        rows(write("bad", content))


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_FIELD_CHARS", "the record has over"), ("MAX_LINE_BYTES", "has a line of over")],
)
def test_a_huge_field_is_refused(write, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(TaiyakuError, match=message):
        rows(write("huge.csv", "word,class\na," + "b" * 2_000_000))


def test_a_decompression_bomb_is_refused(write):
    bomb = write("bomb.gz", gzip.compress((b"a" * 1023 + b"\n") * 1024) * 200)
    with pytest.raises(TaiyakuError, match="unpacks to over"), open_text(bomb):
        pass


def test_coded_columns_give_back_the_rows(write):
    table = read_coded(write("t.csv", 'word;count\nb;2\na;"0,5"\n\nb;\n'), ["word"], ["count"], {"count": 1})
    assert table.vocabulary == {"word": ["b", "a"]}
    assert table.codes["word"].tolist() == [0, 1, 0]
    assert table.numbers["count"].tolist() == [2, 0.5, 1]
    assert table.lines.tolist() == [2, 3, 5]


@pytest.mark.parametrize("cell", ["many", "nan", "inf", "1,234", "1.234", ""])
def test_a_doubtful_number_is_refused_with_its_line(write, cell):
    with pytest.raises(TaiyakuError, match="line 3: count is"):
        read_coded(write("t.tsv", f"word\tcount\na\t1\nb\t{cell}\n"), ["word"], ["count"])
