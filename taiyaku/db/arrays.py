"""Dataclasses of arrays, sparse matrices and strings, kept in the `arrays` table."""

import io
import json
import sqlite3
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

T = TypeVar("T")
PART_BYTES = 1 << 24  # far below SQLite's limit on a value
_NPY, _NPZ = b"\x93NUMPY", b"PK"


def save_record(db: sqlite3.Connection, name: str, record: Any) -> None:
    for field in fields(record):
        data = _encode(getattr(record, field.name))
        db.execute("DELETE FROM arrays WHERE name = ?", (f"{name}.{field.name}",))
        starts = enumerate(range(0, len(data), PART_BYTES))
        parts = ((f"{name}.{field.name}", part, data[start : start + PART_BYTES]) for part, start in starts)
        db.executemany("INSERT INTO arrays VALUES (?, ?, ?)", parts)


def has_record(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM arrays WHERE name GLOB ?", [f"{name}.*"]).fetchone() is not None


def load_record(db: sqlite3.Connection, name: str, kind: type[T]) -> T:
    query = "SELECT data FROM arrays WHERE name = ? ORDER BY part"
    return kind(
        **{
            field.name: _decode(b"".join(data for (data,) in db.execute(query, (f"{name}.{field.name}",))))
            for field in fields(kind)  # type: ignore[arg-type]
        }
    )


def _encode(value: Any) -> memoryview:
    buffer = io.BytesIO()
    if isinstance(value, np.ndarray):
        np.save(buffer, value, allow_pickle=False)
    elif sparse.issparse(value):
        sparse.save_npz(buffer, value, compressed=False)
    else:
        buffer.write(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())
    return buffer.getbuffer()


def _decode(data: bytes) -> Any:
    if data.startswith(_NPY):
        return np.load(io.BytesIO(data), allow_pickle=False)
    return sparse.load_npz(io.BytesIO(data)) if data.startswith(_NPZ) else json.loads(data)
