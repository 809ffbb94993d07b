"""The merged directory in the layout of Curlie's download, which `crawl` reads back as one language's side."""

import gzip
import html
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterable
from typing import BinaryIO

from taiyaku.directories.merging.merged import TOP
from taiyaku.directories.sources import curlie, odp
from taiyaku.files.formats.common import Export
from taiyaku.files.output import guard

# What a foreign listing's description starts with, by the tree's language and the kind of translation.
_MARKS = {
    "en": {"gloss": "[In Japanese; gloss] ", "paired": "[In Japanese] "},
    "ja": {"gloss": "【英語・語訳】", "paired": "【英語】"},
}


def write_curlie(stream: BinaryIO, export: Export) -> None:
    """A .tar.gz with the listings, the categories and the credits."""
    into, categories = export.into or "en", list(export.categories)
    numbers, sizes = {category.path: number for number, category in enumerate(categories)}, Counter[int]()

    def listings() -> Iterable[str]:
        for row in export.records():
            if row["url"]:
                sizes[numbers[row["category"]]] += 1
                title, text = row["title"], row["text"]
                if row["lang"] != into:
                    translated = row["translated_title"]
                    title = (
                        f"{translated} ({title})" if title and translated not in ("", title) else title or translated
                    )
                    text = _MARKS[into].get(row["translation"], "") + row["translated_text"]
                yield _line(row["url"], title, text, numbers[row["category"]] + 1)

    def structure() -> Iterable[str]:
        for number in reversed(range(len(categories))):
            sizes[categories[number].parent] += sizes[number] * (categories[number].parent != TOP)
        for number, category in enumerate(categories):
            marked = _MARKS[into]["gloss"] * (category.glossed == "name") + category.description
            yield _line(number + 1, _path(category.path, into), sizes[number], html.escape(marked), "", "")

    members = {
        "rdf-Merged-c.tsv": listings(),
        "rdf-Merged-s.tsv": structure(),
        "LICENSE.txt": map(_line, export.credits),
        curlie.CREDITS: map(_line, export.credits),  # or a crawl of this would credit Curlie
    }
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed, tarfile.open(fileobj=packed, mode="w|") as archive:
        for name, lines in members.items():
            with tempfile.TemporaryFile() as content:  # an archive states a file's size before its content
                content.writelines(line.encode() for line in lines)
                member = tarfile.TarInfo(f"curlie-rdf/{name}")
                member.size = content.tell()
                content.seek(0)
                archive.addfile(member, content)


def _line(*fields: object) -> str:
    """There is no quoting. A space keeps a spreadsheet from running a field, and readers of the layout strip it."""
    texts = (" ".join(str(field).split()) for field in fields)
    return "\t".join(text if guard(text) == text else f" {text}" for text in texts) + "\n"


def _path(path: str, into: str) -> str:
    """In this layout the path tells the language. So a tree's own World or Top gets an underscore, read as a space."""
    top, slash, rest = path.replace(" ", "_").partition("/")
    path = top + slash + rest
    if into == "ja":
        return path if odp.language(path, adult=False) == "ja" else f"{odp.JAPANESE_ROOTS[0]}/{path}"
    return path if odp.language(path, adult=False) == "en" and top != "Top" else f"{top}_{slash}{rest}"
