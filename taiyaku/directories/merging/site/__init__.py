"""The merged directory as a static site. A page opened from a folder may not fetch, so its data come as scripts."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from taiyaku.errors import TaiyakuError
from taiyaku.files.formats.common import Export

PAGE_FILES = ("index.html", "directory.js", "directory.css")
DATA_FOLDER = "directory-data"
LISTINGS_PER_FILE, TITLES_PER_FILE = 500, 20_000
_FIELDS = ("lang", "url", "title", "text", "translated_title", "translated_text", "translation", "paired_url")


def write_site(folder: Path, export: Export) -> None:
    """Into a new folder, or over an earlier site. Any other file there stays."""
    is_ours = (folder / DATA_FOLDER / "tree.js").is_file()
    if taken := [name for name in (*PAGE_FILES, DATA_FOLDER) if (folder / name).exists() and not is_ours]:
        raise TaiyakuError(
            f"{folder / taken[0]} is not from an earlier export, and would be replaced: name another folder"
        )
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".part-", dir=folder) as scratch:
        (draft := Path(scratch, DATA_FOLDER)).mkdir()
        _write_data(draft, export)
        if is_ours:
            (folder / DATA_FOLDER).rename(Path(scratch, "earlier"))
        draft.rename(folder / DATA_FOLDER)
    for name in PAGE_FILES:
        shutil.copyfile(Path(__file__).with_name(name), folder / name)


def _write_data(folder: Path, export: Export) -> None:
    """Listings are numbered in the tree's order, so a category's are one stretch of them."""
    categories = list(export.categories)
    numbers, counts = {category.path: number for number, category in enumerate(categories)}, [0] * len(categories)
    listings, titles, files = (row for row in export.records() if row["url"]), list[str](), 0
    while rows := list(islice(listings, LISTINGS_PER_FILE)):
        for row in rows:
            counts[numbers[row["category"]]] += 1
        titles += (f"{row['title']}\n{row['translated_title']}" for row in rows)
        values = ([*(row[field] for field in _FIELDS), row["original_category"], row["confidence"]] for row in rows)
        _write_script(folder, f"listings-{files}", values)
        files += 1
    for start in range(0, len(titles), TITLES_PER_FILE):
        _write_script(folder, f"titles-{start // TITLES_PER_FILE}", titles[start : start + TITLES_PER_FILE])
    tree = [[*category[1:], count] for category, count in zip(categories, counts, strict=True)]
    _write_script(folder, "tree", [export.into, export.credits, LISTINGS_PER_FILE, TITLES_PER_FILE, tree])


def _write_script(folder: Path, name: str, values: Iterable[object]) -> None:
    data = json.dumps(list(values), ensure_ascii=False, separators=(",", ":"))
    (folder / f"{name}.js").write_text(f'receive("{name}",{data});\n', encoding="utf-8")
