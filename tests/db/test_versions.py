"""format-1.db.xz was written by commit a449406, from six model-written listings and five decisions."""

import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from taiyaku import Database, TaiyakuError
from taiyaku.db import versions

WRITE_VERSION_BYTE = 18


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
    assert len(before["decisions"][1]) == 5
    Database(old)
    for name, (columns, rows) in before.items():
        assert ask(old, f"SELECT {columns} FROM {name}") == rows, name
    schema = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"
    with closing(versions.empty_database()) as new:
        assert ask(old, schema) == new.execute(schema).fetchall()
    assert ask(old, "PRAGMA user_version") == [(versions.FORMAT,)]
    assert ask(old, "PRAGMA integrity_check") == [("ok",)]
    assert ask(old, "PRAGMA foreign_key_check") == []


def test_what_a_user_added_stays(old):
    added = {"mine": "VIEW mine AS SELECT ja FROM decisions", "by_date": "INDEX by_date ON decisions (decided_at)"}
    for definition in added.values():
        ask(old, f"CREATE {definition}")
    Database(old)
    assert added.keys() <= {name for (name,) in ask(old, "SELECT name FROM sqlite_schema")}
    assert len(ask(old, "SELECT * FROM mine")) == 5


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


def test_a_read_only_file_is_read_and_left_as_it_is(old):
    # Permissions do not hold root back, but this header does.
    data = bytearray(old.read_bytes())
    data[WRITE_VERSION_BYTE] = 3
    old.write_bytes(data)
    assert len(list(Database(old).rows("decisions"))) == 5
    with pytest.raises(TaiyakuError, match="readonly"):
        Database(old).accept("term", "酵母", "yeast")
    assert old.read_bytes() == data
