"""What the SQL needs of the SQLite that Python was built with. Cluster systems often have an old one."""

import sqlite3
from contextlib import closing
from functools import cache

from taiyaku.errors import TaiyakuError

OLDEST_SQLITE = (3, 35)  # for RETURNING and MATERIALIZED
_REMEDY = "install taiyaku under a Python that brings its own, such as uv's or conda-forge's"


@cache
def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise TaiyakuError(f"this Python has SQLite {sqlite3.sqlite_version}, and {oldest} is needed: {_REMEDY}")
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT * FROM json_each('[]')")  # a build option until 3.38
        except sqlite3.OperationalError:
            raise TaiyakuError(f"this Python's SQLite was built without JSON: {_REMEDY}") from None
