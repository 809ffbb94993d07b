"""The `score` job: clusters against a user's classes."""

from collections.abc import Sequence
from pathlib import Path

from scipy import sparse

from taiyaku.clustering.scores import Scores, chance, score
from taiyaku.errors import TaiyakuError
from taiyaku.files.tables import read_table
from taiyaku.pipeline.jobs.word_tables import composed, group_matrix, read_groups

HEADER = ["file", "words", "classes", *Scores._fields, "chance_soft_f1", "chance_sense_f1"]


def score_rows(files: Sequence[Path], classes: Path, exclude: Path | None) -> list[list[object]]:
    words, gold = read_classes(classes, exclude)
    rows: list[list[object]] = []
    for file in files:
        names, clusters = group_matrix(read_groups(file, "cluster", "class"), words)
        if not names:
            raise TaiyakuError(f"none of the words of {classes}, such as {words[0]!r}, is in {file}")
        by_chance = chance(clusters, gold)
        rows.append([str(file), *gold.shape, *score(clusters, gold), by_chance.soft_f1, by_chance.sense_f1])
    return rows


def read_classes(path: Path, exclude: Path | None = None) -> tuple[list[str], sparse.csr_array]:
    pairs = read_groups(path, "class", "label")
    excluded = {composed(row["word"]) for _, row in read_table(exclude, ["word"])} if exclude else set()
    words = sorted({word for word, _ in pairs} - excluded)
    if not words:
        raise TaiyakuError(f"{path} has no words to score" + (f" that are not in {exclude}" if exclude else ""))
    return words, group_matrix(pairs, words)[1]
