"""format-1.db.xz was written by commit a449406, from six model-written listings and ten decisions.

Its source was a URL with a password and a token, each of which has "sesame" in it.
"""

import lzma
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from taiyaku import CrawlOptions, Database
from taiyaku.db import versions
from taiyaku.pipeline.stages.run import crawl

RENEWED = ("key", "keys", "ja_key", "en_key", "settings")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("format-1.db.xz").read_bytes()))
    return path


def ask(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def content(path):
    """The columns and rows of every table."""
    return {
        name: (columns, ask(path, f"SELECT {columns} FROM {name}"))
        for (name,) in ask(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")
        for (columns,) in ask(path, f"SELECT group_concat(name) FROM pragma_table_info('{name}')")
    }


def test_an_upgrade_keeps_every_row_and_gives_the_present_schema(old):
    before = content(old)
    assert len(before["decisions"][1]) == 10
    Database(old)
    for name, (columns, rows) in before.items():
        kept = [place for place, column in enumerate(columns.split(",")) if column not in RENEWED]
        now = ask(old, f"SELECT {columns} FROM {name}")
        lost = Counter(tuple(row[i] for i in kept) for row in rows) - Counter(
            tuple(row[i] for i in kept) for row in now
        )
        assert [row[:3] for row in lost] == [("term", "税", "taxes")] * (name == "decisions"), name
    schema = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"
    with closing(versions.empty_database()) as new:
        assert ask(old, schema) == new.execute(schema).fetchall()
    assert ask(old, "PRAGMA user_version") == [(versions.FORMAT,)]
    assert ask(old, "PRAGMA integrity_check") == [("ok",)]
    assert ask(old, "PRAGMA foreign_key_check") == []


def test_of_two_decisions_that_prove_to_be_on_one_pair_the_other_is_listed(old):
    database = Database(old)
    assert [(row["en"], row["decision"]) for row in database.rows("decisions") if row["ja"] == "税"] == [
        ("tax", "accepted")
    ]
    assert [(row["en"], row["decision"]) for row in database.rows("dormant")] == [("taxes", "rejected")]


def test_keys_are_made_anew(old):
    database = Database(old)
    accepted = ask(old, "SELECT ja, en FROM lexicon WHERE status = 'accepted' AND rank > 0")
    assert {("カバー", "cover"), ("電池", "battery"), ("商品", "goods")} <= set(accepted)
    assert database.lookup("batteries", exact=True).entries[0].frequency == 1
    assert database.lookup("attery").entries[0].word.lower().startswith("batter")
    database.reject("term", "商品", "good")
    database.reject("term", "カバ", "cover")
    assert len(list(database.rows("decisions"))) == 11


def test_the_secrets_of_a_url_are_wiped(old):
    assert b"sesame" in old.read_bytes()
    Database(old)
    assert b"sesame" not in old.read_bytes()


def test_one_stage_does_not_build_on_the_old_results(taiyaku, old):
    assert "run `taiyaku run`" in taiyaku("extract", "--db", old, check=False).stderr


def test_a_later_crawl_keeps_the_old_source_and_the_decisions_follow_it(old, write):
    crawl(old, [str(write("more.csv", "lang,category\nja,玩具\n"))], CrawlOptions())
    assert ask(old, "SELECT count(*) FROM listings") == [(6,)]
    renamed = "lang,category,category_id\nja,食料品/パン,J2\nja,楽器/ギター,J3\n"
    crawl(old, [str(write("renamed.csv", renamed))], CrawlOptions(replace=True))
    assert ask(old, "SELECT ja FROM decisions WHERE en = 'Food/Bread'") == [("食料品/パン",)]


def test_what_a_user_added_stays(old):
    added = {"mine": "VIEW mine AS SELECT ja FROM decisions", "by_date": "INDEX by_date ON decisions (decided_at)"}
    for definition in added.values():
        ask(old, f"CREATE {definition}")
    Database(old)
    assert added.keys() <= {name for (name,) in ask(old, "SELECT name FROM sqlite_schema")}
    assert len(ask(old, "SELECT * FROM mine")) == 9


def test_decisions_hold_before_and_after_the_next_run(taiyaku, old):
    for _ in range(2):
        assert "食品/パン\tFood/Bread\texact\t1.0" in taiyaku("export", "categories", "--db", old).stdout
        assert "煎茶\tsencha\t1.0" in taiyaku("export", "terms", "--db", old).stdout
        taiyaku("run", "--db", old)
    assert set(Database(old).status().values()) == {"current"}


def test_an_upgrade_that_is_killed_changes_nothing(old):
    before = content(old)
    program = """
import os, sys, taiyaku
from taiyaku.db import versions
upgrade = versions.upgrade
versions.upgrade = lambda db: (db.execute("PRAGMA cache_size = 1"), upgrade(db), os._exit(9))
taiyaku.Database(sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", program, old]).returncode == 9
    assert content(old) == before
    assert ask(old, "PRAGMA user_version") == [(1,)]


def test_a_read_only_file_is_read_and_left_as_it_is(taiyaku, old, write):
    sheet = write("sheets/new.csv", "kind,ja,en,decision\nterm,酵母,yeast,accept\n")
    data = old.read_bytes()
    old.chmod(0o444)
    assert taiyaku("export", "dormant", "--db", old, unprivileged=True).stdout.count("taxes") == 1
    assert "readonly" in taiyaku("review", "--import", sheet, "--db", old, check=False, unprivileged=True).stderr
    assert old.read_bytes() == data


def test_a_dry_run_does_not_upgrade(taiyaku, old, write):
    data = old.read_bytes()
    taiyaku("crawl", write("toys.csv", "lang,category\nja,玩具\n"), "--dry-run", "--db", old)
    assert old.read_bytes() == data
