import sqlite3

import pytest

from taiyaku.db.connection import connect
from taiyaku.db.requirements import check_sqlite
from taiyaku.errors import TaiyakuError


def test_an_old_sqlite_is_named_before_anything_is_written(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    check_sqlite.cache_clear()
    with (
        pytest.raises(TaiyakuError, match=r"SQLite 3\.34\.1, and 3\.35 is needed"),
        connect(tmp_path / "a", create=True),
    ):
        pass
    assert list(tmp_path.iterdir()) == []
