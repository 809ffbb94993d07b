"""What each kind of evidence adds to the alignment.

    python benchmarks/ablation.py DATABASE GOLD_FOLDER [--senses] [--encoder MODEL]

DATABASE is translated, and keeps the dictionaries of its last run; the script works on a copy. GOLD_FOLDER holds
categories.tsv (`ja` and `en` as paths or ids) or documents.tsv (`ja` and `en` URLs). Seconds are CPU time, without
loading Python's libraries.
"""

import argparse
import math
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

from taiyaku.conventions import CONFIDENT
from taiyaku.db.connection import connect
from taiyaku.db.texts import document_urls
from taiyaku.directories.alignment.anchors import Anchor
from taiyaku.directories.alignment.links import Link
from taiyaku.directories.alignment.scoring import answers
from taiyaku.files.tables import read_table
from taiyaku.pipeline.settings import SENSE_METHODS, Settings
from taiyaku.pipeline.stages.aligner import Aligner
from taiyaku.pipeline.stages.plan import last_settings
from taiyaku.pipeline.stages.run import run_stage

OF_CATEGORIES = (
    "names",
    "titles",
    "names-in-texts",
    "texts",
    "vectors",
    "classification",
    "tree",
    "one-to-one",
    "learning",
)
OF_DOCUMENTS = ("title-sounds", "category-links")
ANCHORS, DRAWS = 40, 4
LEAST_PROBABILITY = 0.001
# For each item of the gold: whether the best row is right, its confidence, and the right row's confidence.
Scored = list[tuple[bool, float, float]]


def read_links(aligner: Aligner, gold: Path) -> list[Anchor]:
    """A cell of `en` may hold several right answers, joined by |."""
    ja, en = aligner.places
    rows = read_table(gold, ["ja", "en"], ["relation"], {"ja": ["ja", "ja_id"], "en": ["en", "en_id"]})
    found = [(ja.find(row["ja"]), en.find(each), row["relation"]) for _, row in rows for each in row["en"].split("|")]
    return [Anchor(a, b, relation or None, "user") for a, b, relation in found if a is not None and b is not None]


def score_links(reference: list[Anchor], links: dict[int, list[Link]]) -> Scored:
    return [
        (bool(answer.matches()), answer.confidence, min(1, sum(link.confidence for _, link in answer.matches(None))))
        for answer in answers(reference, links)
    ]


def score_categories(aligner: Aligner, gold: Path) -> Scored:
    return score_links(read_links(aligner, gold), aligner.link([]).links)


def score_the_rest(anchored: bool, aligner: Aligner, gold: Path) -> Scored:
    """A reviewer settles some of the most doubtful third of the gold, a few times over. The others are scored."""
    reference, scored, unaided = read_links(aligner, gold), [], aligner.link([]).links
    doubts = sorted(answers(reference, unaided), key=lambda answer: abs(answer.confidence - 0.5))
    for seed in range(DRAWS):
        given = [answer.reference[-1] for answer in random.Random(seed).sample(doubts[: len(doubts) // 3], ANCHORS)]
        told = {anchor.ja for anchor in given}
        links = aligner.link(given).links if anchored else unaided
        scored += score_links([each for each in reference if each.ja not in told], links)
    return scored


def score_documents(aligner: Aligner, gold: Path) -> Scored:
    ja, en = (document_urls(aligner.db, lang) for lang in ("ja", "en"))
    wanted = {row["ja"]: row["en"] for _, row in read_table(gold, ["ja", "en"])}
    best, right = {}, {}
    for row, other, confidence, _, rank in zip(*aligner.pair(aligner.link([]).links), strict=True):
        if rank == 1:
            best[ja[row]] = (wanted.get(ja[row]) == en[other], float(confidence))
        if wanted.get(ja[row]) == en[other]:
            right[ja[row]] = float(confidence)
    # A document without a counterpart counts against precision alone.
    strays = [(False, confidence, math.nan) for url, (_, confidence) in best.items() if url not in wanted]
    return [(*best.get(url, (False, 0.0)), right.get(url, 0.0)) for url in wanted] + strays


def figures(scored: Scored) -> tuple[float, ...]:
    """Top 1, confident precision, confident recall and log loss."""
    asked = [item for item in scored if not math.isnan(item[2])]
    return (
        mean(right for right, _, _ in asked),
        mean([right for right, confidence, _ in scored if confidence >= CONFIDENT] or [math.nan]),
        mean(right and confidence >= CONFIDENT for right, confidence, _ in asked),
        mean(-math.log(max(probability, LEAST_PROBABILITY)) for _, _, probability in asked),
    )


def copy_database(path: Path, folder: str) -> Path:
    copy = Path(folder, "copy.db")
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy


def report(name: str, database: Path, gold: Path, settings: Settings, score: Callable | None = None) -> None:
    score = score or (score_categories if gold.stem == "categories" else score_documents)
    started = time.process_time()
    with connect(database) as db:
        scored = score(Aligner(db, settings), gold)
    print(
        f"| {name} |",
        *(f"{value:.3f} |" for value in figures(scored)),
        f"{time.process_time() - started:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the defaults and pruning")
    parser.add_argument("--senses", action="store_true", help="also translate again with each way of choosing senses")
    parser.add_argument("--encoder", help="also add this encoder")
    args = parser.parse_args()
    gold = next(path for name in ("categories", "documents") if (path := args.gold / f"{name}.tsv").exists())
    kinds = () if args.quick else OF_CATEGORIES if gold.stem == "categories" else OF_DOCUMENTS

    print(
        "| Setting | Top 1 | Confident precision | Confident recall | Log loss | Seconds |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        copy = copy_database(args.database, scratch)
        with connect(copy) as db:
            usual = last_settings(db, encoder=None, without=(), prune=False, anchors=(), judge_model=None)
        report("default", copy, gold, usual)
        report("--prune", copy, gold, replace(usual, prune=True))
        for kind in kinds:
            report(f"--without {kind}", copy, gold, replace(usual, without=(kind,)))
        if gold.stem == "categories" and not args.quick:
            for when, anchored in (("before", False), ("after", True)):
                report(f"the rest, {when} {ANCHORS} decisions", copy, gold, usual, partial(score_the_rest, anchored))
        if args.encoder:
            report("--encoder", copy, gold, replace(usual, encoder=args.encoder))
        for method in SENSE_METHODS if args.senses else ():
            run_stage(copy, "translate", senses=method)
            report(f"--senses {method}", copy, gold, usual)


if __name__ == "__main__":
    main()
