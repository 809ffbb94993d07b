"""Accuracy of placements, of `classify`, and of links read from the English side.

    python benchmarks/placements.py DATABASE GOLD_FOLDER [--unrelated OTHER_DATABASE]

DATABASE has had a whole run, and is not changed. GOLD_FOLDER has categories.tsv or documents.tsv. A listing's right
place is its category's reference link, or the category of its counterpart. Two copies are aligned again:

- one without a sixth of the scored listings or, where there are none, of the leaves. Those are then classified;
- one in which pairs of sibling Japanese categories are fused, so that only a listing's own text can tell its place.
"""

import argparse
import csv
import random
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from taiyaku import Database, Selection
from taiyaku.pipeline.stages.run import run_stage

HELD_OUT, MOST_HELD_OUT = 1 / 6, 400
FUSED = 0.3  # of the Japanese categories that have listings and a reference link
UNRELATED_ITEMS = 200

Answers = dict[int, set[str]]  # a row's id -> the right paths


def read_gold(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


class Reference:
    def __init__(self, db: sqlite3.Connection, gold: Path) -> None:
        self.categories = {row[0]: row[1:] for row in db.execute("SELECT id, lang, path, parent_id FROM categories")}
        self.listings = {
            row[0]: row[1:] for row in db.execute("SELECT id, category_id, url, title, text FROM listings")
        }
        self.links: Answers = defaultdict(set)
        if (gold / "categories.tsv").exists():
            self._read_links(db, read_gold(gold / "categories.tsv"))
            places = {number: self.links.get(row[0]) for number, row in self.listings.items()}
        else:
            pairs = {row["ja"]: row["en"] for row in read_gold(gold / "documents.tsv")}
            pairs |= {en: ja for ja, en in pairs.items()}
            paths = {row[1]: {self.categories[row[0]][1]} for row in self.listings.values()}
            places = {number: paths.get(pairs.get(row[1])) for number, row in self.listings.items()}
        self.places: Answers = {number: right for number, right in places.items() if right}

    def _read_links(self, db: sqlite3.Connection, rows: list[dict[str, str]]) -> None:
        """Only an equivalence holds from the English side too, and a list of alternatives is none."""
        names = db.execute("SELECT lang, path, external_id, id FROM categories")
        numbers = {(lang, name): number for lang, path, external, number in names for name in (path, external)}
        for row in rows:
            ja = numbers.get(("ja", row.get("ja_id") or row["ja"]))
            targets = [numbers.get(("en", name)) for name in (row.get("en_id") or row["en"]).split("|")]
            for en in filter(None, targets if ja else ()):
                self.links[ja].add(self.categories[en][1])
                if row.get("relation", "exact") == "exact" and len(targets) == 1:
                    self.links[en].add(self.categories[ja][1])

    def lang(self, listing: int) -> str:
        return self.categories[self.listings[listing][0]][0]


def report(name: str, answers: Iterable[tuple[bool, float]]) -> None:
    """`answers` say whether each best row is right, and give its confidence."""
    if answers := list(answers):
        sure = [right for right, confidence in answers if confidence >= 0.9]
        top1, mean = (sum(column) / len(answers) for column in zip(*answers, strict=True))
        precision = f"{sum(sure) / len(sure):.3f}" if sure else "-"
        print(
            f"{name:28}{len(answers):7}{top1:8.3f}{mean:8.3f}{len(sure) / len(answers):8.3f}{precision:>8}", flush=True
        )


@contextmanager
def changed_copy(source: Path, target: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(shutil.copy(source, target))) as db, db:
        db.execute("PRAGMA foreign_keys = ON")
        yield db
    for stage in ("translate", "align"):
        run_stage(target, stage)


def best_places(path: Path) -> dict[int, tuple[str, float]]:
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute("SELECT document_id, category, confidence FROM placements WHERE rank = 1")
        return defaultdict(lambda: ("", 0.0), {row[0]: row[1:] for row in rows})


def best_links(path: Path, lang: str) -> dict[str, tuple[str, float]]:
    rows = list(Database(path).rows("categories", Selection(all=True, lang=lang)))
    other = "en" if lang == "ja" else "ja"
    return defaultdict(lambda: ("", 0.0), {row[lang]: (row[other], row["confidence"]) for row in reversed(rows)})


def judged(found: dict, right: dict) -> Iterator[tuple[bool, float]]:
    return ((found[key][0] in paths, found[key][1]) for key, paths in right.items())


def classified(path: Path, items: list[dict[str, str]]) -> list[tuple[str, float]]:
    """The answer "nowhere" has no category, and counts with no confidence."""
    return [(row.category, row.confidence * bool(row.category)) for row in Database(path).classify(items)]


def score_held_out(source: Path, copy: Path, reference: Reference, rng: random.Random) -> None:
    def some(numbers: list[int]) -> list[int]:
        return rng.sample(numbers, min(int(len(numbers) * HELD_OUT), MOST_HELD_OUT))

    asked: dict[str, list[tuple[dict[str, str], set[str]]]] = defaultdict(list)
    covers = {}
    with changed_copy(source, copy) as db:
        for lang in ("ja", "en"):
            titled = [each for each in reference.places if reference.lang(each) == lang and reference.listings[each][2]]
            for number in some(titled):
                title, text = reference.listings[number][2:]
                asked[lang].append(({"title": title, "text": text, "lang": lang}, reference.places[number]))
                db.execute("DELETE FROM documents WHERE id = ?", [number])
        parents = {parent for _, _, parent in reference.categories.values()}
        leaves = [each for each in reference.links if each not in parents and reference.categories[each][0] == "ja"]
        equivalents = {path: reference.links.get(each) for each, (_, path, _) in reference.categories.items()}
        for number in some(leaves) if not reference.listings else ():
            _, path, parent = reference.categories[number]
            (name,) = db.execute("DELETE FROM categories WHERE id = ? RETURNING name", [number]).fetchone()
            asked["ja"].append(({"title": name, "lang": "ja"}, reference.links[number]))
            covers |= {
                en: {reference.categories[parent][1]} for en in reference.links[number] if equivalents[en] == {path}
            }
    for lang, questions in asked.items():
        found = classified(copy, [item for item, _ in questions])
        report(
            f"classify, from {lang}", judged(dict(enumerate(found)), dict(enumerate(right for _, right in questions)))
        )
        print(f"  nowhere: {sum(not category for category, _ in found) / len(found):.3f}")
    report("covers of English leaves", judged(best_links(copy, "en"), covers))


def score_fused(source: Path, copy: Path, reference: Reference, rng: random.Random) -> None:
    parents, homes = {row[2] for row in reference.categories.values()}, {row[0] for row in reference.listings.values()}
    families = defaultdict(list)
    for number in sorted(homes & reference.links.keys() - parents):
        if reference.categories[number][0] == "ja":
            families[reference.categories[number][2]].append(number)
    pairs = [pair for family in families.values() for pair in zip(family[::2], family[1::2], strict=False)]
    pairs = [(one, other) for one, other in pairs if reference.links[one].isdisjoint(reference.links[other])]
    if not (pairs := rng.sample(pairs, min(len(pairs), int(FUSED * sum(map(len, families.values())) / 2)))):
        return
    with changed_copy(source, copy) as db:
        for pair in pairs:
            db.execute("UPDATE documents SET category_id = ?1 WHERE category_id = ?2", pair)
            rename = "UPDATE categories SET name = name || '・' || (SELECT name FROM categories WHERE id = ?2)"
            db.execute(f"{rename} WHERE id = ?1", pair)
            db.execute("DELETE FROM categories WHERE id = ?", pair[1:])
    fused = {member: reference.categories[pair[0]][1] for pair in pairs for member in pair}
    right = {each: paths for each, paths in reference.places.items() if reference.listings[each][0] in fused}
    links = best_links(copy, "ja")
    report(
        "fused: by the link alone", judged({each: links[fused[reference.listings[each][0]]] for each in right}, right)
    )
    report("fused: placements", judged(best_places(copy), right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--unrelated", type=Path, help="a database on another subject, whose listings fit nowhere")
    args = parser.parse_args()
    with closing(sqlite3.connect(args.database)) as db:
        reference = Reference(db, args.gold)
    print(f"{'':28}{'scored':>7}{'top 1':>8}{'mean':>8}{'at 0.9':>8}{'right':>8}")
    places, links = best_places(args.database), best_links(args.database, "en")
    for lang in ("ja", "en"):
        right = {number: paths for number, paths in reference.places.items() if reference.lang(number) == lang}
        report(f"placements, from {lang}", judged(places, right))
    english = {reference.categories[each][:2]: paths for each, paths in reference.links.items()}
    report(
        "English equivalents", judged(links, {path: right for (lang, path), right in english.items() if lang == "en"})
    )
    if args.unrelated:
        with closing(sqlite3.connect(args.unrelated)) as db:
            rows = random.Random(0).sample(db.execute("SELECT title, text FROM listings").fetchall(), UNRELATED_ITEMS)
        found = classified(args.database, [{"title": title, "text": text} for title, text in rows])
        print(f"  nowhere, of unrelated texts: {sum(not category for category, _ in found) / len(found):.3f}")
    with tempfile.TemporaryDirectory() as folder:
        score_held_out(args.database, Path(folder, "held.db"), reference, random.Random(0))
        score_fused(args.database, Path(folder, "fused.db"), reference, random.Random(0))


if __name__ == "__main__":
    main()
