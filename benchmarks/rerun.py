"""The time of a `run` after a few decisions against that of all the stages, and how far their results agree.

    python benchmarks/rerun.py finished.db [--decisions 20] [--kinds term category document]

For each kind it takes doubtful items at random, and accepts or rejects their best candidates in turn.
It works on copies. Agreement is the share of rows that both results have, of those that either has.
"""

import argparse
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from taiyaku import Database

DOUBTFUL = "status = 'doubtful' AND rank = 1 AND confidence > 0.3"
CANDIDATES = {
    "term": f"SELECT ja, en FROM lexicon WHERE {DOUBTFUL} AND is_term AND frequency > 2",
    "category": f"SELECT ja, en FROM links WHERE {DOUBTFUL}",
    "document": f"SELECT ja, en FROM matches WHERE {DOUBTFUL}",
}
TRUSTED = "status IN ('confident', 'accepted')"
COMPARED = {
    "Translations": "SELECT url, word, lower(translation) FROM translations WHERE lang = 'ja'",
    "Links": f"SELECT ja, en FROM links WHERE {TRUSTED}",
    "Terms": f"SELECT ja_key, en_key FROM lexicon WHERE {TRUSTED}",
    "Sentences": f"SELECT ja, en FROM memory WHERE {TRUSTED}",
}


def query(path: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def timed(*arguments: object) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "taiyaku", *map(str, arguments)], capture_output=True, check=True)
    return time.perf_counter() - started, done.stderr.decode()


def agreement(paths: tuple[Path, Path], sql: str) -> str:
    one, other = (set(query(path, sql)) for path in paths)
    return f"{len(one & other) / len(one | other):.3f}" if one | other else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("--decisions", type=int, default=20)
    parser.add_argument("--kinds", nargs="+", choices=CANDIDATES, default=list(CANDIDATES))
    args = parser.parse_args()
    print("", "Decisions", "Rerun", "Afresh", "Ratio", "Terms kept", *COMPARED, "", sep=" | ")
    for kind in args.kinds:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(shutil.copy(args.database, Path(folder, "rerun.db")))
            doubtful = query(path, CANDIDATES[kind])
            chosen = random.Random(0).sample(doubtful, min(args.decisions, len(doubtful)))
            for number, pair in enumerate(chosen):
                (Database(path).reject if number % 2 else Database(path).accept)(kind, *pair)
            afresh = Path(shutil.copy(path, Path(folder, "afresh.db")))
            rerun, said = timed("run", "--db", path)
            with closing(sqlite3.connect(afresh)) as db, db:
                db.execute("DELETE FROM runs WHERE stage <> 'crawl'")
                db.execute("DELETE FROM arrays")
            whole = timed("run", "--db", afresh)[0]
            figures = f"{rerun:.1f} s", f"{whole:.1f} s", f"{whole / rerun:.1f}", "were kept" in said
            shares = (agreement((path, afresh), sql) for sql in COMPARED.values())
            print("", f"{len(chosen)}, {kind}", *figures, *shares, "", sep=" | ", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(args.database, folder))
        timed("extract", "--db", path, "--seed", 1)
        shares = (agreement((path, args.database), sql) for sql in COMPARED.values())
        print("", "None, but mined with another seed", *[""] * 4, *shares, "", sep=" | ")


if __name__ == "__main__":
    main()
