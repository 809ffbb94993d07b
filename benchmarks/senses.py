"""Accuracy of each way of choosing senses.

    python benchmarks/senses.py DATABASE GOLD.tsv

DATABASE is crawled, and keeps the dictionaries of its last run; the script works on a copy. GOLD has the columns `url`,
`word` and `en`, the right glosses joined by `|`.
"""

import argparse
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean

from taiyaku.files.tables import read_table
from taiyaku.lexicon.dictionary.compiling import plain_gloss
from taiyaku.pipeline.stages.run import run_stage
from taiyaku.spelling import english_key, japanese_key

WAYS = {
    "all": ("all", False),
    "first": ("first", False),
    "context, before `extract`": ("context", False),
    "clustered": ("clustered", True),
}
CHOSEN = "SELECT url, word, translation, confidence FROM translations WHERE lang = 'ja'"
# With every gloss kept, an occurrence earns the share of its glosses that are right.
EVERY = """SELECT url, word, senses.translation, probability FROM translations
    JOIN words ON words.lang = 'ja' AND words.key = japanese_key(word) JOIN senses ON senses.word_id = words.id
    WHERE translations.lang = 'ja' AND url IN (SELECT url FROM temp.asked)"""


def answer(gloss: str) -> str:
    return english_key(plain_gloss(gloss)).replace(" ", "")


def measure(path: Path, gold: dict[tuple[str, str], set[str]], method: str, is_revised: bool) -> tuple[float, float]:
    """Accuracy, and mean confidence."""
    run_stage(path, "translate", senses=method)
    for stage in ("align", "extract") if is_revised else ():
        run_stage(path, stage)
    found = defaultdict(list)
    with closing(sqlite3.connect(path)) as db:
        db.create_function("japanese_key", 1, japanese_key, deterministic=True)
        db.execute("CREATE TEMP TABLE asked (url PRIMARY KEY)")
        db.executemany("INSERT OR IGNORE INTO asked VALUES (?)", [(url,) for url, _ in gold])
        for url, word, translation, confidence in db.execute(EVERY if method == "all" else CHOSEN):
            if (item := (url, japanese_key(word))) in gold:
                found[item].append((answer(translation) in gold[item], confidence))
    scored = [[mean(column) for column in zip(*found.get(item, [(0, 0)]), strict=True)] for item in gold]
    return mean(right for right, _ in scored), mean(confidence for _, confidence in scored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("gold", type=Path)
    args = parser.parse_args()
    gold = {
        (row["url"], japanese_key(row["word"])): set(map(answer, row["en"].split("|")))
        for _, row in read_table(args.gold, ["url", "word", "en"])
    }
    print("| `--senses` | Accuracy | Mean confidence |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copy(args.database, scratch))
        for name, (method, is_revised) in WAYS.items():
            print("| {} | {:.3f} | {:.3f} |".format(name, *measure(copy, gold, method, is_revised)), flush=True)


if __name__ == "__main__":
    main()
