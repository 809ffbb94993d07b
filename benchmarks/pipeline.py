"""Time and memory of a whole `run`, beside a sentence encoder that only encodes the same documents.

    python benchmarks/pipeline.py SOURCE [--ranks N] [--peer MODEL] [--keep DB] [-- OPTIONS OF RUN]

Memory is the peak proportional set size of all the run's processes together, read twice a second (Linux only). Run it
once before, on anything, so that the dictionary and the compiled code are cached.
"""

import argparse
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

PEER_TOKENS = 64


def megabytes(job: subprocess.Popen) -> float:
    total = 0
    with suppress(psutil.Error):
        leader = psutil.Process(job.pid)
        for process in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e6


def timed_run(command: list) -> tuple[float, float]:
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command) as job:
        while job.returncode is None:
            peak = max(peak, megabytes(job))
            with suppress(subprocess.TimeoutExpired):
                job.wait(0.5)
    if job.returncode:
        sys.exit(job.returncode)
    return time.perf_counter() - started, peak


def peer_seconds(model: str, database: Path, sample: int) -> float:
    """Encoding alone, without loading the model; from a sample of the documents where there are more."""
    from sentence_transformers import SentenceTransformer

    with closing(sqlite3.connect(database)) as db:
        texts = [text for (text,) in db.execute("SELECT title || ' ' || text FROM documents")]
    chosen = random.Random(0).sample(texts, min(sample, len(texts)))
    encoder = SentenceTransformer(model, device="cpu")
    encoder.max_seq_length = PEER_TOKENS
    encoder.encode(chosen[:32])
    started = time.perf_counter()
    encoder.encode(chosen)
    return (time.perf_counter() - started) * len(texts) / len(chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("options", nargs="*")
    parser.add_argument("--ranks", type=int, help="run under mpiexec")
    parser.add_argument("--peer", metavar="MODEL", help="such as sentence-transformers/LaBSE")
    parser.add_argument("--peer-sample", type=int, default=384)
    parser.add_argument("--keep", type=Path, help="a new file to leave the database in")
    args = parser.parse_intermixed_args()
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists")
    with tempfile.TemporaryDirectory() as scratch:
        database = args.keep or Path(scratch, "timed.db")
        launcher = [Path(sys.executable).with_name("mpiexec"), "-n", str(args.ranks)] if args.ranks else []
        command = [*launcher, sys.executable, "-m", "taiyaku", "run", args.source, "--db", database, *args.options]
        seconds, peak = timed_run(command)
        print(
            f"run: {seconds:.1f} s, {peak:,.0f} MB of memory, {database.stat().st_size / 1e6:,.0f} MB on disk",
            flush=True,
        )
        if args.peer:
            peer = peer_seconds(args.peer, database, args.peer_sample)
            print(f"{args.peer}: {peer:.0f} s, {peer / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
