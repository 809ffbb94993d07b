"""Text, Markdown, HTML, PDF and Word files, whose folder is their category."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from unicodedata import normalize

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import labelled, language_of
from taiyaku.directories.sources.records import Listing, Reading, join_path
from taiyaku.files.archives import Member
from taiyaku.files.prose.blocks import NoProseError, Prose
from taiyaku.files.prose.formats import read_prose
from taiyaku.files.prose.repeats import without_template

_LOCALE = re.compile(r"[a-z]{2}([-_][A-Za-z]{2,4})?")
_LANGUAGE_SUFFIX = re.compile(r"(?<=.)[._-]((?:ja|en)(?:[-_](?:jp|us|gb))?)$", re.IGNORECASE)
_SPHINX_SOURCES = "_sources"


def read_documents(files: Sequence[tuple[Member, PurePosixPath]], reading: Reading) -> Iterator[Listing]:
    """Each path starts with the name of the folder or archive that was given."""
    foreign = _in_other_languages([path for _, path in files])
    found: dict[str, list[tuple[Listing, Prose]]] = {lang: [] for lang in LANGUAGES}
    for member, path in files:
        if path in foreign:
            reading.left_out["files in other languages"] += 1
        elif _SPHINX_SOURCES in path.parts and path.suffix == ".txt":
            reading.left_out["sources of Sphinx pages"] += 1
        elif document := _read_document(member, path, reading):
            found[document[0].lang].append(document)
    for documents in found.values():
        for (listing, _), prose in zip(documents, without_template([prose for _, prose in documents]), strict=True):
            yield listing._replace(text=prose.text, structure=prose.structure)


def _read_document(member: Member, path: PurePosixPath, reading: Reading) -> tuple[Listing, Prose] | None:
    """A folder such as `ja`, or a name such as `index.ja.html`, sets the language."""
    try:
        with member.open() as stream:
            prose = read_prose(stream, member.name, path.suffix.lower())
    except NoProseError as error:
        reading.damage(error.place, error.cause)
        return None
    path = PurePosixPath(normalize("NFC", str(path)))  # macOS stores が as two characters
    folders = path.parent.parts
    # Deeper down, or spelt out, English is more likely a subject than a label.
    marker = next((depth for depth, step in enumerate(folders[:3]) if _is_marker(step, depth)), None)
    stem, suffix = split_language(path.stem)
    title = prose.title or stem.replace("_", " ")
    lang = suffix if marker is None else labelled(folders[marker])
    lang = lang or reading.lang or language_of(f"{title} {prose.text}")
    if lang is None:
        reading.left_out["files in other languages"] += 1
        return None
    steps = folders[(marker or 0) + 1 :] or folders[-1:]
    return Listing(lang, join_path(steps, member.name), str(path), title, ""), prose


def split_language(stem: str) -> tuple[str, str | None]:
    """`index` and `ja` for `index.ja` or `index_ja-JP`."""
    suffix = _LANGUAGE_SUFFIX.search(stem)
    return (stem[: suffix.start()], labelled(suffix[1])) if suffix else (stem, None)


def _is_marker(step: str, depth: int) -> bool:
    return labelled(step) is not None and (depth < 2 or (step.isascii() and len(step) <= len("ja-JP")))


def _in_other_languages(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """Files under a `de` or `zh-TW` that stands beside a `ja` or an `en`, and `index.de.md` beside `index.ja.md`."""

    def is_other(label: str) -> bool:
        return bool(_LOCALE.fullmatch(label)) and not labelled(label)

    folders = {folder for path in paths for folder in path.parents if 0 < len(folder.parts) <= 3}
    shelves = {folder.parent for folder in folders if _is_marker(folder.name, len(folder.parts) - 1)}
    foreign = {folder for folder in folders if folder.parent in shelves and is_other(folder.name)}
    stems = {path: (path.parent, *path.stem.rpartition(".")[::2]) for path in paths}
    translated = {(folder, stem) for folder, stem, label in stems.values() if stem and labelled(label)}
    return {
        path
        for path, (folder, stem, label) in stems.items()
        if not foreign.isdisjoint(path.parents) or ((folder, stem) in translated and is_other(label))
    }
