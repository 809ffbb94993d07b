import sqlite3

import pytest

from taiyaku.db.bulk import ROWS_PER_STATEMENT, insert_rows
from taiyaku.db.transactions import transaction


@pytest.fixture
def db():
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.execute("CREATE TABLE words (id INTEGER PRIMARY KEY, text TEXT)")
    yield connection
    connection.close()


@pytest.mark.parametrize("count", [0, 1, ROWS_PER_STATEMENT, 2 * ROWS_PER_STATEMENT + 1])
def test_every_row_arrives(db, count):
    rows = [(number, f"word '{number}") for number in range(count)]
    insert_rows(db, "words", "id, text", iter(rows))
    assert db.execute("SELECT * FROM words").fetchall() == rows


def test_a_bad_row_leaves_none(db):
    with pytest.raises(sqlite3.IntegrityError), transaction(db):
        insert_rows(db, "words", "id, text", [(1, "one"), (2, "two"), (1, "again")])
    assert db.execute("SELECT * FROM words").fetchall() == []
