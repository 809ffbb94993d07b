import sqlite3
from contextlib import closing

import pytest

RESULTS = "words senses word_clusters document_senses category_links document_pairs terms term_pairs examples"
RESULTS += " concept_pairs sense_categories listing_places english_category_links"


@pytest.fixture(scope="session")
def results():
    """Every row that the stages computed, from a database that must be sound."""

    def read(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("BEGIN")
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
            return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in RESULTS.split()}

    return read


@pytest.fixture(scope="session")
def states(taiyaku):
    def read(path):
        return [line[11:19].strip() for line in taiyaku("status", "--db", path).stdout.splitlines()]

    return read
