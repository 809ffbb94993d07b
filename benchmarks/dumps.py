"""Time and memory of `taiyaku crawl` on a made-up DMOZ dump, beside a plain lxml script that loads the same records.

Usage: dumps.py [--quick] [--curlie ARCHIVE]
"""

import argparse
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MB = 1 << 20
MEMORY_CEILING_MB = 500
# About the shares of the real dump.
BRANCHES = ["Arts"] * 11 + ["World/Japanese"] + ["World/Deutsch"] * 8


def write_dump(path, megabytes):
    rng = random.Random(0)
    english = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(20_000)]
    japanese = ["".join(rng.choices("地震火山観測研究のとをコンピュータ", k=rng.randint(1, 4))) for _ in range(20_000)]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<RDF xmlns:r="r" xmlns:d="d" xmlns="dmoz">\n')
        number = 0
        while file.tell() < megabytes * MB:
            number += 1
            branch = rng.choice(BRANCHES)
            words = japanese if "Japanese" in branch else english
            topic = "/".join(["Top", branch, *rng.choices(words[:30], k=3), rng.choice(words)])
            urls = [f"http://www.{rng.choice(english)}{number}.example/{page}" for page in range(rng.randint(1, 9))]
            links = "".join(f'    <link r:resource="{url}"></link>\n' for url in urls)
            file.write(f'  <Topic r:id="{topic}">\n    <catid>{number}</catid>\n{links}  </Topic>\n')
            for url in urls:
                title, text = (" ".join(rng.choices(words, k=length)) for length in (3, 22))
                file.write(
                    f'  <ExternalPage about="{url}">\n    <d:Title>{title} &amp; co</d:Title>\n'
                    f"    <d:Description>{text}</d:Description>\n    <topic>{topic}</topic>\n  </ExternalPage>\n"
                )
        file.write("</RDF>\n")


def baseline(dump, database):
    """The usual script: iterparse into one table, with no tree, no indexes and no checks."""
    from lxml import etree

    def listings():
        for _, element in etree.iterparse(dump, tag=("{*}ExternalPage", "{*}Topic"), recover=True):
            topic = element.findtext("{*}topic")
            if topic and not topic.startswith("Top/World/Deutsch"):
                yield element.get("about"), element.findtext("{*}Title"), element.findtext("{*}Description"), topic
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]

    with sqlite3.connect(database) as db:
        db.execute("CREATE TABLE listings (url, title, text, topic)")
        db.executemany("INSERT INTO listings VALUES (?, ?, ?, ?)", listings())


def measure(label, *arguments):
    """Print a Python process's figures, and return its CPU seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (MB if sys.platform == "darwin" else 1024)
    print(f"{label}\t{time.perf_counter() - started:.1f} s\t{cpu:.1f} s CPU\t{peak:.0f} MB", flush=True)
    return cpu, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="50 MB instead of 1 GB")
    parser.add_argument("--curlie", type=Path, help="time this Curlie archive instead, new and then unchanged")
    parser.add_argument("--baseline", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.baseline:
        return baseline(*options.baseline)
    with tempfile.TemporaryDirectory() as scratch:
        crawl = ["-m", "taiyaku", "crawl", "--db", Path(scratch, "taiyaku.db")]
        if options.curlie:
            measure("Curlie", *crawl, options.curlie)
            (renamed := Path(scratch, "again")).write_bytes(options.curlie.read_bytes())
            measure("Curlie again", *crawl, renamed)
            return None
        write_dump(dump := Path(scratch, "content.rdf.u8"), 50 if options.quick else 1024)
        ours, peak = measure(f"taiyaku, {dump.stat().st_size // MB} MB", *crawl, dump)
        theirs, _ = measure("lxml script", __file__, "--baseline", dump, Path(scratch, "baseline.db"))
        print(f"CPU time against the lxml script\t{ours / theirs:.2f}")
    return f"over {MEMORY_CEILING_MB} MB" if peak > MEMORY_CEILING_MB else None


if __name__ == "__main__":
    sys.exit(main())
