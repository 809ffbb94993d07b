"""Text, Markdown and HTML files, whose folder is their category."""

import re
from pathlib import PurePosixPath
from typing import IO
from unicodedata import normalize

from taiyaku import limits
from taiyaku.directories.sources.languages import labelled, language_of
from taiyaku.directories.sources.records import Listing, Reading, join_path, refuse_huge
from taiyaku.files import markup
from taiyaku.files.streams import UNREADABLE, as_text

MARKDOWN, HTML = (".md", ".markdown", ".mdx"), (".html", ".htm", ".xhtml")
SUFFIXES = (".txt", ".text", *MARKDOWN, *HTML)
_INLINE = ["b", "i", "u", "em", "strong", "span", "font", "small", "ruby", "rb"]
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.*?)\n\1\n", re.DOTALL)
_LOCALE = re.compile(r"[a-z]{2}([-_][A-Za-z]{2,4})?")
_TITLE = re.compile(r"""^title *[:=] *["']?(.*?)["']?$""", re.MULTILINE)


def main_text(html: str) -> tuple[str, str]:
    """A page's title, and its text without menus, footers and ruby readings."""
    import trafilatura

    page = markup.parse(html)
    heading = page.css_first("title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else ""
    page.strip_tags(["nav", "footer"])
    page.unwrap_tags(_INLINE)  # on a short page, trafilatura would break the line at each
    cleaned = page.html or ""
    text = trafilatura.extract(cleaned, fast=True, include_comments=False)
    return title, markup.tidy(text) if text else markup.html_text(cleaned)


def _markdown(source: str) -> tuple[str, str]:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(source)
    named = _TITLE.search(front[2]) if front else None
    page = markup.parse(MarkdownIt("commonmark").enable("table").render(source[front.end() if front else 0 :]))
    page.strip_tags(["pre"])
    title = named[1] if named else ""
    if not title and (heading := page.css_first("h1")):
        title = heading.text()
        heading.decompose()
    return title, markup.html_text(page.html or "")


def read_document(stream: IO[bytes], name: str, path: PurePosixPath, reading: Reading) -> Listing | None:
    """`path` starts with the name of the folder or archive that was given. A folder such as `ja` sets the language."""
    source = as_text(stream, name, "mark").read(limits.MAX_FIELD_CHARS + 1)
    if len(source) > limits.MAX_FIELD_CHARS:
        refuse_huge(name)
    if "\0" in source or source.count(UNREADABLE) > len(source) // 20:
        reading.damage(name, "not text")
        return None
    source, suffix = source.replace(UNREADABLE, " "), path.suffix.lower()
    title, text = main_text(source) if suffix in HTML else _markdown(source) if suffix in MARKDOWN else ("", source)
    path = PurePosixPath(normalize("NFC", str(path)))  # macOS stores が as two characters
    title, text = title.strip() or path.stem.replace("_", " "), text.strip()
    folders = path.parent.parts
    # Deeper down, or spelt out, English is more likely a subject than a label.
    marker = next((depth for depth, step in enumerate(folders[:3]) if _is_marker(step, depth)), None)
    lang = (reading.lang or language_of(f"{title} {text}")) if marker is None else labelled(folders[marker])
    if lang is None:
        reading.left_out["files in other languages"] += 1
        return None
    steps = folders[(marker or 0) + 1 :] or folders[-1:]
    return Listing(lang, join_path(steps, name), str(path), title, text)


def _is_marker(step: str, depth: int) -> bool:
    return labelled(step) is not None and (depth < 2 or (step.isascii() and len(step) <= len("ja-JP")))


def other_language_folders(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """Folders such as `de` and `zh-TW` that stand beside a `ja` or an `en`."""
    folders = {folder for path in paths for folder in path.parents if 0 < len(folder.parts) <= 3}
    shelves = {folder.parent for folder in folders if _is_marker(folder.name, len(folder.parts) - 1)}
    return {
        folder
        for folder in folders
        if folder.parent in shelves and _LOCALE.fullmatch(folder.name) and not labelled(folder.name)
    }
