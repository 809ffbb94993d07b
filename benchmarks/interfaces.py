"""Time the commands, export formats, API calls and review-page requests on finished databases.

    python benchmarks/interfaces.py small.db full.db [--quick] [--stages] [--only TEXT]

Prints a Markdown table for each database: the best wall time of three (of one with --quick, or when a try takes over
five seconds), beside a peer's where there is one. It works on a copy. The commands that read no database (frames,
cluster, cocluster, score, sweep) have benchmarks of their own.
"""

import argparse
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from taiyaku import Database, Selection
from taiyaku.db.standings import QUEUES
from taiyaku.files.output import write_table
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.pipeline.results.export import FORMATS
from taiyaku.review.routes import Review
from taiyaku.review.server import ReviewServer

LONG_SECONDS = 5
LISTED_WORDS, CLASSIFIED_ITEMS = 1000, 20_000
SQLITE = shutil.which("sqlite3")


class Case(NamedTuple):
    name: str
    ours: Callable[[], object]
    peer_name: str = ""
    peer: Callable[[], object] | None = None


class Probes(NamedTuple):
    """Things to ask about, taken from the database."""

    pairs: list[tuple[str, str]]
    word: str
    category: str
    top_category: str


def probes(path: Path) -> Probes:
    with closing(sqlite3.connect(path)) as db:
        pairs = db.execute(
            f"SELECT ja, en FROM lexicon WHERE rank = 1 AND length(ja) > 2 AND length(en) > 7 LIMIT {LISTED_WORDS}"
        ).fetchall()
        (category,) = db.execute("SELECT ja FROM links ORDER BY length(en) DESC").fetchone()
        (top,) = db.execute("SELECT path FROM categories WHERE lang = 'ja' AND parent_id IS NULL").fetchone()
        (word,) = db.execute("SELECT text FROM words WHERE lang = 'ja' ORDER BY frequency DESC").fetchone()
    return Probes(pairs, word, category, top)


def call(*command: object, given: str = "") -> None:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([*map(str, command)], input=given.encode(), check=True, **quiet)


def taiyaku(path: Path, *arguments: object, given: str = "") -> Callable[[], None]:
    return partial(call, sys.executable, "-m", "taiyaku", *arguments, "--db", path, given=given)


def shell(path: Path, sql: str) -> tuple[str, Callable[[], None] | None]:
    return ("sqlite3", partial(call, SQLITE, "-csv", path, sql)) if SQLITE else ("", None)


def scan(path: Path, part: str) -> tuple[str, Callable[[], None] | None]:
    """A substring search as one would write it in plain SQL."""
    like = "LIKE '%{}%'".format(part.replace("'", "''"))
    tables = (("words", "text"), ("terms", "ja"), ("term_pairs", "en"), ("categories", "name"))
    return shell(path, ";".join(f"SELECT * FROM {table} WHERE {column} {like} LIMIT 1000" for table, column in tables))


def commands(path: Path, asked: Probes, stages: bool) -> Iterator[Case]:
    ja, en = asked.pairs[len(asked.pairs) // 2]
    python = partial(partial, call, sys.executable)
    yield Case("--help", python("-m", "taiyaku", "--help"), "import click", python("-c", "import click"))
    yield Case("status", taiyaku(path, "status"))
    if set(Database(path).status().values()) == {"current"}:
        yield Case("run, nothing to do", taiyaku(path, "run"))
    for name, query in (
        ("Japanese", ja),
        ("English", en),
        ("two characters", ja[1:3]),
        ("English substring", en[2:7].lstrip("-")),
        ("common substring", "in"),
        ("misspelt", f"{en[:4]}qx{en[5:]}"),
        ("category", asked.category),
    ):
        yield Case(f"lookup {name}", taiyaku(path, "lookup", query), *scan(path, query))
    yield Case("lookup in a category", taiyaku(path, "lookup", ja, "--category", asked.top_category))
    listed = "\n".join(pair[0] for pair in asked.pairs)
    yield Case(f"lookup --exact, {len(asked.pairs)} words", taiyaku(path, "lookup", "--exact", given=listed))
    yield Case("explain", taiyaku(path, "explain", asked.word))
    for stage in ("translate", "align", "extract") if stages else ():
        yield Case(stage, taiyaku(path, stage))


def classifying(path: Path, asked: Probes) -> Iterator[Case]:
    """The items are the collection's own listings. The peer only cuts them into words, and places nothing."""
    yield Case("classify, one item", taiyaku(path, "classify", asked.word))
    for lang in ("ja", "en"):
        with closing(sqlite3.connect(path)) as db:
            own = "SELECT title, text FROM listings JOIN categories c ON c.id = category_id WHERE lang = ? LIMIT ?"
            rows = list(islice(cycle(db.execute(own, [lang, CLASSIFIED_ITEMS]).fetchall()), CLASSIFIED_ITEMS))
        with (items := path.with_name(f"{lang}.tsv")).open("w", encoding="utf-8") as stream:
            write_table(stream, ["title", "text"], rows)
        name, ours = f"classify, {len(rows):,} items in {lang}", taiyaku(path, "classify", "--file", items)
        yield Case(name, ours, "analysis alone", partial(analyse, lang, rows))


def with_openpyxl(path: Path) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in Database(path).rows("terms"):
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("", cell) if isinstance(cell, str) else cell for cell in row.values()])
    book.save(path.with_suffix(".xlsx"))


def with_translate_toolkit(path: Path, what: str) -> None:
    """Only the two sides of each pair, without the examples and notes that ours has."""
    from translate.storage import tbx, tmx

    store = tbx.tbxfile() if what == "terms" else tmx.tmxfile()
    for row in Database(path).rows(what):
        store.addsourceunit(row["ja"]).target = row["en"]
    bytes(store)


def exports(path: Path, asked: Probes) -> Iterator[Case]:
    for what, view in (("terms", "lexicon"), ("categories", "links"), ("documents", "matches"), ("placements",) * 2):
        yield Case(
            f"export {what} --all", taiyaku(path, "export", what, "--all"), *shell(path, f"SELECT * FROM {view}")
        )
    sql = "SELECT url, word, translation, confidence FROM translations WHERE lang = 'ja'"
    yield Case("export translations", taiyaku(path, "export", "translations"), *shell(path, sql))
    for what in ("unmatched", "directory", "decisions"):
        yield Case(f"export {what}", taiyaku(path, "export", what))
    yield Case("export terms --category", taiyaku(path, "export", "terms", "--category", asked.category))
    peers = {
        "xlsx": ("openpyxl", partial(with_openpyxl, path)),
        "tbx": ("translate-toolkit", partial(with_translate_toolkit, path, "terms")),
        "tmx": ("translate-toolkit", partial(with_translate_toolkit, path, "sentences")),
    }
    for name, each in FORMATS.items():
        write = partial(Database(path).export, each.only_for or "terms", path.with_suffix(f".{name}"), format=name)
        yield Case(f"Database.export {name}", write, *peers.get(name, ()))


def api(path: Path, asked: Probes) -> Iterator[Case]:
    database, (ja, en) = Database(path), asked.pairs[0]
    yield Case("Database.status", database.status)
    yield Case("Database.lookup", partial(database.lookup, ja))
    yield Case("Database.lookup exact", partial(database.lookup, ja, exact=True))
    yield Case("Database.rows", lambda: sum(1 for _ in database.rows("categories", Selection(best=True))))
    yield Case("Database.accept and reject", lambda: (database.accept("term", ja, en), database.reject("term", ja, en)))
    sheet = path.with_suffix(".tsv")
    with sheet.open("w", encoding="utf-8") as stream:
        write_table(stream, ["kind", "ja", "en", "decision"], [("term", *pair, "accept") for pair in asked.pairs])
    yield Case(f"review --import, {len(asked.pairs)} rows", taiyaku(path, "review", "--import", sheet))


def request(server: ReviewServer, name: str, body: object = None, **parameters: object) -> None:
    with closing(HTTPConnection("127.0.0.1", server.server_port)) as connection:
        method, text = ("POST", json.dumps(body)) if body else ("GET", None)
        url = f"/api/{name}?{urlencode(parameters | {'token': server.token})}"
        connection.request(method, url, text, {"Content-Type": "application/json"})
        response = connection.getresponse()
        if (answer := response.read()) and response.status != 200:
            raise RuntimeError(answer.decode())


def page(path: Path, asked: Probes) -> Iterator[Case]:
    ja, en = asked.pairs[0]
    yield Case("page: reading all lists, once", lambda: Review(path).prepare())
    with ReviewServer(path, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.review.prepare()

        def case(label: str, name: str, **parameters: object) -> Case:
            return Case(f"page: {label}", partial(request, server, name, **parameters))

        yield case("overview", "overview")
        for kind, lang in QUEUES:
            yield case(f"doubtful {kind} list, {lang}", "items", kind=kind, lang=lang, show="doubtful")
            yield case(f"{kind} list in a field, {lang}", "items", kind=kind, lang=lang, field=asked.category)
            yield case(f"{kind} search for one letter, {lang}", "items", kind=kind, lang=lang, q="e")
        yield case("unmatched list, en", "items", kind="category", lang="en", show="unmatched")
        yield case("one item", "item", kind="category", key=asked.category)
        yield case("top of a tree", "children", lang="en")
        yield case("tree down to a category", "levels", lang="ja", path=asked.category)
        yield case("senses", "word", q=ja)
        yield case("decision", "decisions", body=[{"kind": "term", "ja": ja, "en": en, "verdict": "rejected"}])
        server.shutdown()


def seconds(work: Callable[[], object], tries: int) -> float:
    times: list[float] = []
    while len(times) < tries and sum(times) < LONG_SECONDS:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("databases", nargs="+", type=Path)
    parser.add_argument("--quick", action="store_true", help="one try each, and no peers")
    parser.add_argument("--stages", action="store_true", help="also redo translate, align and extract")
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    args = parser.parse_args()
    for original in args.databases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "copy.db"
            with closing(sqlite3.connect(Database(original).path)) as source, closing(sqlite3.connect(path)) as copy:
                source.backup(copy)
            asked = probes(path)
            print(f"\n{original.name}, {path.stat().st_size / 1e6:,.0f} MB\n")
            print("| Interface | Seconds | Peer | Its seconds | Its time over ours |\n|---|--:|---|--:|--:|")
            for cases in (
                commands(path, asked, args.stages),
                classifying(path, asked),
                exports(path, asked),
                api(path, asked),
                page(path, asked),
            ):
                for case in (each for each in cases if args.only in each.name):
                    ours = seconds(case.ours, 1 if args.quick else 3)
                    theirs = seconds(case.peer, 3) if case.peer and not args.quick else None
                    peer = f"{case.peer_name} | {theirs:.3f} | {theirs / ours:.2f}" if theirs else "| |"
                    print(f"| {case.name} | {ours:.3f} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
