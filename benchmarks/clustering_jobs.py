"""Whole `taiyaku cluster` commands by the clock: the paper's job, 100,000 words, and two MPI ranks against one.

    python benchmarks/clustering_jobs.py VALEX.tsv VERB_CLASSES.tsv [--quick] [--only paper|large|ranks]

Wall times mean something only on an idle machine with two cores or more.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from taiyaku.files.output import write_table
from taiyaku.files.tables import read_table
from taiyaku.pipeline.jobs.word_tables import read_groups

MPIEXEC = Path(sys.executable).with_name("mpiexec")
COLUMNS = ["word", "feature", "count"]


def save(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8") as stream:
        write_table(stream, header, rows)
    return path


def timed(name: str, output: Path, *arguments: object, ranks: int = 0) -> float:
    launcher = [MPIEXEC, "-n", ranks] if ranks else []
    command = [*launcher, sys.executable, "-m", "taiyaku", "cluster", *arguments]
    with output.open("wb") as stream:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=stream, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command}")
    print(
        f"{name}: {seconds:.2f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss >> 10} MB",
        flush=True,
    )
    return seconds


def paper(args: argparse.Namespace, folder: Path) -> None:
    classes = read_groups(args.classes, "class")
    words = sorted({word for word, _ in classes})
    cells = (list(row.values()) for _, row in read_table(args.features, COLUMNS) if row["word"] in words)
    features = save(folder / "few.tsv", COLUMNS, cells)
    labels = save(folder / "labels.tsv", ["word", "class"], [pair for pair in classes if pair[0] in words[::10]])
    for name, options in (("warm-up", "--preset=paper"), ("paper", "--preset=paper"), ("default", "--restarts=1000")):
        timed(f"{len(words)} words, 1,000 restarts, {name}", folder / "out.tsv", features, "--labels", labels, options)


def large(args: argparse.Namespace, folder: Path) -> None:
    """Classes of 50 words. A word has 60 occurrences: half among its class's 12 features, half by Zipf's law."""
    n, rng = 20_000 if args.quick else 100_000, np.random.default_rng(0)
    planted = np.arange(n) // 50
    classes = save(folder / "classes.tsv", ["word", "class"], enumerate(planted.tolist()))
    for width in (160, 50_000):
        own = rng.integers(width, size=(n // 50, 12))[planted[:, None], rng.integers(12, size=(n, 30))]
        common = (width ** rng.random((n, 30))).astype(int) - 1
        cells, counts = np.unique(np.arange(n)[:, None] * width + np.hstack([own, common]), return_counts=True)
        features = save(folder / "many.tsv", COLUMNS, map(np.ndarray.tolist, np.c_[*np.divmod(cells, width), counts]))
        timed(f"{n:,} words, {width:,} features, {len(cells):,} rows", folder / "out.tsv", features)
        subprocess.run([sys.executable, "-m", "taiyaku", "score", folder / "out.tsv", classes], check=True)


def ranks(args: argparse.Namespace, folder: Path) -> None:
    job = [args.features, "--keep=0.01", "--gamma=1", f"--restarts={100 if args.quick else 1200}"]
    one, two = (timed(f"{count} ranks", folder / f"{count}.tsv", *job, ranks=count) for count in (1, 2))
    same = (folder / "1.tsv").read_bytes() == (folder / "2.tsv").read_bytes()
    print(f"two ranks are {one / two:.2f} times as fast as one; the outputs are {'the same' if same else 'DIFFERENT'}")


def main() -> None:
    jobs = {job.__name__: job for job in (paper, large, ranks)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("features", type=Path, help="word, feature, count")
    parser.add_argument("classes", type=Path, help="word, class: the words of the paper's job")
    parser.add_argument("--quick", action="store_true", help="smaller jobs")
    parser.add_argument("--only", choices=jobs)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [args.only] if args.only else jobs:
            jobs[name](args, Path(folder))


if __name__ == "__main__":
    main()
