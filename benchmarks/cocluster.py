"""Time and peak memory of `taiyaku cocluster` on a synthetic table the size of Takeuchi's web case frames.

python benchmarks/cocluster.py FOLDER [--quick] [--ranks N]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

TRIPLES, VERBS, NOUNS = 13_700_000, 29_213, 381_931
CASES = "をがにでと"
CLASSES = 3000


def zipf(random, size, count):
    weights = 1 / (np.arange(size) + 10)
    return random.choice(size, count, p=weights / weights.sum())


def kanji(number):
    return chr(0x4E00 + number % 2003) + chr(0x4E00 + (number // 2003 + 7 * number) % 2011)


def write_triples(path, triples):
    """Zipfian verbs and nouns. Half of a verb's nouns follow the preferences of its class."""
    random, draws = np.random.default_rng(0), 2 * triples
    verbs, nouns = zipf(random, VERBS, draws), zipf(random, NOUNS, draws)
    nouns = (nouns + (verbs % CLASSES) * 127 * random.integers(0, 2, draws)) % NOUNS
    cases = np.minimum(random.geometric(0.5, draws) - 1, len(CASES) - 1)
    cells, counts = np.unique((verbs * NOUNS + nouns) * len(CASES) + cases, return_counts=True)
    chosen = random.permutation(len(cells))[:triples]
    names = [kanji(number) for number in range(NOUNS)]
    with path.open("w", encoding="utf-8") as file:
        file.write("verb\tnoun\tcase\tcount\n")
        for part in np.array_split(chosen, 100):
            pairs, case = np.divmod(cells[part], len(CASES))
            rows = zip(*(column.tolist() for column in (*np.divmod(pairs, NOUNS), case, counts[part])), strict=True)
            file.writelines(f"{names[v]}する\t{names[n]}\t{CASES[c]}\t{count}\n" for v, n, c, count in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the table is written, once")
    parser.add_argument("--quick", action="store_true", help="a twentieth of the size")
    parser.add_argument("--ranks", type=int, help="run under mpiexec")
    parser.add_argument("--write-only", action="store_true")
    args = parser.parse_args()
    triples = TRIPLES // 20 if args.quick else TRIPLES
    path = args.folder / f"triples-{triples}.tsv"
    if args.write_only:
        args.folder.mkdir(parents=True, exist_ok=True)
        write_triples(path, triples)
        return
    if not path.exists():  # in a process of its own, or a child's peak memory would start at this one's
        subprocess.run([sys.executable, *sys.argv, "--write-only"], check=True)
    launcher = [str(Path(sys.executable).with_name("mpiexec")), "-n", str(args.ranks)] if args.ranks else []
    for method in ("neighbours", "takeuchi"):
        start = time.perf_counter()
        command = [*launcher, sys.executable, "-m", "taiyaku", "cocluster", str(path), "--method", method]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"{method} failed")
        print(
            f"{method}: {triples:,} triples in {time.perf_counter() - start:.0f} s, "
            f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, largest process {usage.ru_maxrss / 2**20:.2f} GB"
        )


if __name__ == "__main__":
    main()
