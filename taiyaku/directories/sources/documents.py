"""Text, Markdown, HTML, PDF and Word files, whose folder is their category."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from unicodedata import normalize

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import japanese_or_english, language_of
from taiyaku.directories.sources.records import Listing, Reading, join_path
from taiyaku.files.account import Taken
from taiyaku.files.archives import Member
from taiyaku.files.language_tags import is_code, is_other_language, labelled
from taiyaku.files.prose.blocks import NoProseError, Prose
from taiyaku.files.prose.formats import read_prose
from taiyaku.files.prose.repeats import without_template

NAMING_DEPTH = 3  # deeper down, a folder named English is a subject
_LANGUAGE_SUFFIX = re.compile(r"(?<=.)[._-]((?:ja|en)(?:[-_](?:jp|us|gb))?)$", re.IGNORECASE)
_SPHINX_SOURCES = "_sources"
# Where Docusaurus keeps translations, and where it keeps their originals.
_DOCUSAURUS = {
    "docusaurus-plugin-content-docs/current": "docs",
    "docusaurus-plugin-content-docs": "versioned_docs",
    "docusaurus-plugin-content-blog": "blog",
    "docusaurus-plugin-content-pages": "src/pages",
}


def read_documents(files: Sequence[tuple[Member, PurePosixPath]], name: str, reading: Reading) -> Iterator[Listing]:
    """Each path starts with the name of the folder or archive that was given."""
    members = {PurePosixPath(normalize("NFC", str(path))): member for member, path in files}  # macOS parts が in two
    foreign = _in_other_languages(members)
    texts: dict[PurePosixPath, Prose] = {}
    for path, member in members.items():
        if path in foreign:
            reading.leave_out("files in other languages", member.name)
        elif _SPHINX_SOURCES in path.parts and path.suffix == ".txt":
            reading.leave_out("sources of Sphinx pages", member.name)
        else:
            try:
                prose = _prose(member)
                texts[path] = prose._replace(title=prose.title or split_language(path.stem)[0].replace("_", " "))
            except NoProseError as error:
                reading.damage(error.place, error.cause)
    markers = _language_folders(texts, reading.lang)
    one_shelf = len({marker.parent for marker in markers}) == 1
    found: dict[str, list[tuple[Listing, Prose]]] = {lang: [] for lang in LANGUAGES}
    for path, prose in texts.items():
        marker = next((folder for folder in path.parents if folder in markers), None)
        if lang := _language(labelled(marker.name) if marker else split_language(path.stem)[1], prose, reading.lang):
            category = join_path(_steps(path.parent, marker, one_shelf), members[path].name)
            found[lang].append((Listing(lang, category, str(path), prose.title, ""), prose))
        else:
            reading.leave_out("files in other languages", members[path].name)
    for lang, documents in found.items():
        if documents:
            kind = f"{len(documents):,} document{'s' * (len(documents) > 1)}"
            reading.read.append(Taken(name, kind, languages=(lang,)))
        for (listing, _), prose in zip(documents, without_template([prose for _, prose in documents]), strict=True):
            yield listing._replace(text=prose.text, structure=prose.structure)


def _prose(member: Member) -> Prose:
    with member.open() as stream:
        return read_prose(stream, member.name, member.path.suffix.lower())


def _sample(prose: Prose) -> str:
    return f"{prose.title} {prose.text}"


def _language(named: str | None, prose: Prose, stated: str | None) -> str | None:
    """Only a name and a text that agree outweigh `--lang`, which may be meant for another source of the crawl."""
    if named and (not stated or japanese_or_english(_sample(prose)) == named):
        return named
    return stated or language_of(_sample(prose))


def _language_folders(texts: Mapping[PurePosixPath, Prose], stated: str | None) -> set[PurePosixPath]:
    """The outermost folders that name their files' language. 英語 or jp may be a subject, so the text must agree."""
    agreeing: dict[PurePosixPath, list[bool]] = defaultdict(list)
    for path, prose in texts.items():
        for folder in path.parents:
            if (lang := labelled(folder.name)) and not is_code(folder.name):
                agreeing[folder].append(stated in (None, lang) and japanese_or_english(_sample(prose)) == lang)
    subjects = {folder.parent for folder, votes in agreeing.items() if 2 * sum(votes) <= len(votes)}
    found = {folder for folder in agreeing if folder.parent not in subjects and len(folder.parts) <= NAMING_DEPTH}
    return _outermost(found | _coded_folders(texts))


def _coded_folders(paths: Collection[PurePosixPath]) -> set[PurePosixPath]:
    return {folder for folder in {folder for path in paths for folder in path.parents} if is_code(folder.name)}


def _outermost(folders: set[PurePosixPath]) -> set[PurePosixPath]:
    return {folder for folder in folders if folders.isdisjoint(folder.parents)}


def _steps(folder: PurePosixPath, marker: PurePosixPath | None, one_shelf: bool) -> Sequence[str]:
    """A language's folder starts its tree, unless the languages part only deep down or in several places."""
    if marker is None:
        return folder.parts[1:] or folder.parts
    inside = folder.relative_to(marker)
    for plugin, original in _DOCUSAURUS.items():
        if inside.is_relative_to(plugin):
            return (*marker.parts[1:-2], *(original / inside.relative_to(plugin)).parts)
    outside = () if one_shelf and len(marker.parts) <= NAMING_DEPTH else marker.parts[1:-1]
    return (*outside, *inside.parts) or folder.parts[-1:]


def split_language(stem: str) -> tuple[str, str | None]:
    """`index` and `ja` for `index.ja` or `index_ja-JP`."""
    suffix = _LANGUAGE_SUFFIX.search(stem)
    return (stem[: suffix.start()], labelled(suffix[1])) if suffix else (stem, None)


def _in_other_languages(members: Mapping[PurePosixPath, Member]) -> set[PurePosixPath]:
    """Files under a `de` that stands beside a `ja` or an `en`, and `index.de.md` beside other versions."""
    markers = _outermost(_coded_folders(members))
    shelves = {marker.parent for marker in markers}
    with_english = {marker.parent for marker in markers if labelled(marker.name) == "en"}
    beside = defaultdict(list)
    for path in members:
        for folder in path.parents:
            if folder.parent in shelves and is_other_language(folder.name):
                beside[folder].append(path)
    # Where English has no folder of its own, `it` or `hr` may be one of its subjects.
    found = {
        path
        for folder, paths in beside.items()
        if folder.parent in with_english or not all(_is_english(members[path]) for path in paths)
        for path in paths
    }
    has_suffixes = any(is_code(PurePosixPath(path.stem).suffix[1:]) for path in members)
    originals = {(path.parent, split_language(path.stem)[0]) for path in members}
    for path in members:
        name = re.fullmatch(r"(.+?)([._-])([a-z]{2}(?:[-_][A-Za-z]{2,4})?)", path.stem)
        if (
            name
            and is_other_language(name[3])
            and ((path.parent, name[1]) in originals or (has_suffixes and name[2] == "."))
        ):
            found.add(path)
    return found


def _is_english(member: Member) -> bool:
    try:
        return language_of(_sample(_prose(member))) == "en"
    except NoProseError:
        return False
