"""`--encoding`, and what a run says of files that are not UTF-8."""

import sqlite3
from contextlib import closing

SHOP = "lang,category,title\nja,食品,地震の備蓄食料\nen,Food,Crème brûlée\n"


def titles(db):
    with closing(sqlite3.connect(db)) as connection:
        return {title for (title,) in connection.execute("SELECT title FROM listings")}


def test_the_summary_names_an_encoding_that_was_detected(taiyaku, tmp_path):
    (source := tmp_path / "shop.csv").write_bytes(SHOP.replace("Crème brûlée", "Rice").encode("cp932"))
    said = taiyaku("crawl", source, "--db", tmp_path / "db").stderr
    assert f"Read {source} as cp932" in said
    assert "read as cp932" in taiyaku("status", "--db", tmp_path / "db").stdout


def test_a_run_keeps_the_stated_encoding_for_its_glossary(taiyaku, tmp_path):
    (source := tmp_path / "shop.csv").write_bytes(SHOP.encode("gb18030"))
    (glossary := tmp_path / "terms.csv").write_bytes("ja,en\n備蓄,réserve\n".encode("gb18030"))
    db = tmp_path / "db"
    taiyaku("run", source, "--glossary", glossary, "--encoding", "gb18030", "--db", db)
    assert titles(db) == {"地震の備蓄食料", "Crème brûlée"}
    taiyaku("run", "--seed", 1, "--db", db)
    assert "réserve" in taiyaku("lookup", "備蓄", "--db", db).stdout


def test_a_document_that_does_not_decode_is_named_and_the_others_are_read(taiyaku, tmp_path):
    (folder := tmp_path / "ja").mkdir()
    (folder / "sound.txt").write_text("地震を観測する。\n", encoding="utf-8")
    (folder / "damaged.txt").write_bytes("火山の噴火を監視する。\n".encode() * 30 + b"\xff\n")
    said = taiyaku("crawl", folder, "--db", tmp_path / "db").stderr
    assert "damaged.txt, line 31: the text is not valid utf-8; mend it, or give its --encoding" in said
    assert titles(tmp_path / "db") == {"sound"}
