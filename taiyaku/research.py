"""The clustering jobs for Python programs. Each function does what the command of its name does.

A table is given as a path or as rows, and comes back as a list of dictionaries with the command's columns.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, cast

from taiyaku.clustering.options import Options
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import decoding
from taiyaku.parallel import checkpoints

StrPath = str | os.PathLike[str]
# A row has the names of a file's header as its keys, or is a tuple in the documented order. A data frame will do.
Rows = Iterable[Mapping[str, Any] | Sequence[Any]]
GivenTable = StrPath | Rows
Method = Literal["rb", "em"]

_COLUMNS = {
    "features": ("word", "feature", "count"),
    "graph": ("source", "target", "weight"),
    "labels": ("word", "class"),
    "classes": ("word", "class"),
    "exclude": ("word", "class"),
    "clusters": ("word", "cluster", "weight"),
    "triples": ("verb", "noun", "case", "count"),
    "pairs": ("verb", "partner"),
}


class Clusters(list[dict[str, Any]]):
    """The rows that `cluster` prints, with what else it found.

    Attributes:
        facts: for RB, the `edges`, `gamma`, `restarts` and lowest `energy`.
        description: with `explain`, the rows of `--describe`: the features that hold each cluster together.
    """

    facts: dict[str, float]
    description: list[dict[str, Any]]


def frames(
    *paths: StrPath,
    lang: Literal["ja", "en"],
    texts: Iterable[str] | None = None,
    db: StrPath | None = None,
    features: str | Sequence[str] = (),
    min_count: int = 1,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Count what each verb takes, in files and folders, in `texts`, or in the documents of a database."""
    from taiyaku.pipeline.jobs.frames import frames_table

    if bool(paths) + (texts is not None) + (db is not None) != 1:
        raise TaiyakuError("give one of paths, texts and db")
    files, database = list(map(Path, paths)), None if db is None else Path(db)
    texts = [texts] if isinstance(texts, str) else texts
    with decoding(encoding):
        return _named(*frames_table(files, database, texts, lang, tuple(_several(features)), min_count))


def cluster(
    features: GivenTable | None = None,
    *,
    graph: GivenTable | None = None,
    labels: GivenTable | None = None,
    inventory: str | None = None,
    min_frequency: float = 0,
    method: Method = "rb",
    preset: Literal["paper"] | None = None,
    similarity: str | None = None,
    threshold: float | None = None,
    neighbours: int | None = None,
    keep: float | None = None,
    gamma: float | None = None,
    restarts: int | None = None,
    hard: bool = False,
    levels: int = 1,
    clusters: int | None = None,
    explain: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> Clusters:
    """Find word classes by semi-supervised RB clustering or, with `method="em"`, by EM."""
    from taiyaku.pipeline.jobs.cluster import DESCRIPTION_HEADER, find_classes

    options = Options(
        method=method,
        preset=preset,
        similarity=similarity,
        threshold=threshold,
        keep=keep,
        neighbours=neighbours,
        gamma=gamma,
        restarts=restarts,
        clusters=clusters,
        levels=levels,
        hard=hard,
        seed=seed,
    )
    with _job(encoding, features=features, graph=graph, labels=labels) as files:
        found = find_classes(
            files.get("features"),
            files.get("graph"),
            options,
            labels=files.get("labels"),
            inventory=inventory,
            min_frequency=min_frequency,
        )
    result = Clusters(_named(*found.table(explain)))
    result.facts = dict(found.found.facts)
    result.description = _named(DESCRIPTION_HEADER, found.description()) if explain else []
    return result


def cocluster(
    triples: GivenTable,
    *,
    method: Literal["neighbours", "takeuchi"] = "neighbours",
    pairs: GivenTable | None = None,
    max_verbs: int | None = None,
    tightness: float = 0.6,
    without: str | Sequence[str] = (),
    dictionaries: StrPath | Sequence[StrPath] = (),
    discount: float = 0.5,
    max_links: int | None = None,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Find overlapping groups of verbs, each with the nouns that they share."""
    from taiyaku.clustering.cocluster.clusters import CoclusterOptions
    from taiyaku.pipeline.jobs.cocluster import HEADER, cocluster_rows
    from taiyaku.pipeline.settings import Settings

    options = CoclusterOptions(method, max_verbs, tightness, discount, max_links)
    settings = Settings(dictionaries=tuple(map(Path, _several(dictionaries))), encoding=encoding)
    with _job(encoding, triples=triples, pairs=pairs) as files:
        rows = cocluster_rows(files["triples"], options, files.get("pairs"), _several(without), settings)
    return _named(HEADER, rows)


def score(
    clusters: GivenTable, classes: GivenTable, *, exclude: GivenTable | None = None, encoding: str | None = None
) -> dict[str, float]:
    """Score one clustering against your own classes, without the words of the table `exclude`."""
    from taiyaku.pipeline.jobs.score import HEADER, score_rows

    with _job(encoding, clusters=clusters, classes=classes, exclude=exclude) as files:
        (row,) = _named(HEADER, score_rows([files["clusters"]], files["classes"], files.get("exclude")))
    del row["file"]
    return row


def sweep(
    features: GivenTable,
    classes: GivenTable,
    *,
    method: Method | Sequence[Method] = ("rb", "em"),
    similarity: str | Sequence[str] = (),
    keep: float | Sequence[float] = (),
    neighbours: int | Sequence[int] = (),
    gamma: float | Sequence[float] = (),
    labelled: float | Sequence[float] = 0.1,
    draws: int = 10,
    min_frequency: float = 0,
    preset: Literal["paper"] | None = None,
    threshold: float | None = None,
    restarts: int | None = None,
    hard: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Cluster under every combination of the settings from `method` to `labelled`, and score each."""
    from taiyaku.pipeline.jobs.sweep import SETTINGS, sweep_rows

    values = [method, similarity, keep, neighbours, gamma, labelled]
    grid = dict(zip(("method", *SETTINGS), map(_several, values), strict=True))
    base = Options(preset=preset, threshold=threshold, restarts=restarts, hard=hard, seed=seed)
    with _job(encoding, features=features, classes=classes) as files:
        return sweep_rows(files["features"], files["classes"], base, grid, draws, min_frequency)


@dataclass(frozen=True)
class _SavedRows:
    """A temporary file, which messages call by the name of its argument."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


@contextmanager
def _job(encoding: str | None, **tables: GivenTable | None) -> Iterator[dict[str, Path]]:
    """A file for each table that is given, so that rows are read and checked exactly as files are."""
    with tempfile.TemporaryDirectory() as folder, decoding(encoding), checkpoints():
        yield {
            name: Path(table) if isinstance(table, str | os.PathLike) else _save(table, name, Path(folder))
            for name, table in tables.items()
            if table is not None
        }


def _save(rows: Rows, name: str, folder: Path) -> Path:
    """As JSON Lines, where a row's number is that of its line."""
    columns, saved = _COLUMNS[name], _SavedRows(name, folder / name)
    with saved.path.open("w", encoding="ascii") as file:
        for number, row in enumerate(rows.to_dict("records") if hasattr(rows, "to_dict") else rows, 1):
            if isinstance(row, Mapping):
                cells = row.items()
            elif isinstance(row, Sequence) and not isinstance(row, str | bytes) and len(row) <= len(columns):
                cells = dict(zip(columns, row, strict=False)).items()
            else:
                raise TaiyakuError(f"{name}, row {number}: neither a dictionary nor a tuple of {', '.join(columns)}")
            # NaN is how pandas writes None.
            print(json.dumps({key: cell if cell == cell else None for key, cell in cells}, default=str), file=file)
        if not file.tell():
            print(*columns, sep="\t", file=file)
    return cast(Path, saved)  # the readers only open it and name it


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _named(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[dict[str, Any]]:
    return [dict(zip(header, row, strict=True)) for row in rows]
