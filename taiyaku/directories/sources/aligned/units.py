"""Translation units as records: a document on each side, with one URL."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from taiyaku import limits
from taiyaku.directories.sources.documents import split_language
from taiyaku.directories.sources.records import Listing, Reading, join_path, short_hash
from taiyaku.files.language_tags import labelled
from taiyaku.files.rows import refuse_huge
from taiyaku.spelling import path_steps

# Why a unit is left out.
FUZZY, UNTRANSLATED, OBSOLETE = "fuzzy units", "untranslated units", "obsolete units"
FOREIGN = "units in other languages"

_JAPANESE_ACCESS_KEY = re.compile(r" ?[(（][_&~][A-Za-z0-9][)）]")
_ACCESS_KEY_MARK = re.compile(r"[_&~](?=[A-Za-z0-9])(?!\w+;)")
_NO_SUBJECT = {"lc_messages", "locale", "locales", "po"}


class GivenUnit(NamedTuple):
    ja: str = ""
    en: str = ""
    id: str = ""
    category: str = ""  # steps joined by / or >
    left_out: str = ""


def language(tag: str) -> str | None:
    """ja or en for a tag such as ja-Jpan-JP, en_US.UTF-8 or en@quot."""
    return labelled(re.split(r"[-_.@]", tag.strip())[0])


def oriented(source: str, target: str, languages: tuple[str | None, str | None], id: str = "") -> GivenUnit:
    if set(languages) != {"ja", "en"}:
        return GivenUnit(left_out=FOREIGN)
    return GivenUnit(source, target, id) if languages[0] == "ja" else GivenUnit(target, source, id)


def unit_records(units: Iterable[GivenUnit], name: str, path: PurePosixPath, reading: Reading) -> Iterator[Listing]:
    """`path` starts the URLs, and names the category of units that have none."""
    subject, seen = _subject(path), set[str]()
    for unit in units:
        ja, en = unit.ja.strip(), unit.en.strip()
        if unit.left_out or not ja or not en or ja == en:
            reading.left_out[unit.left_out or UNTRANSLATED] += 1
            continue
        if len(ja) + len(en) > limits.MAX_FIELD_CHARS:
            refuse_huge(name)
        own = unit.id if unit.id and unit.id.lower() not in seen else short_hash(f"{ja}|{en}")
        if own.lower() in seen:
            reading.left_out["repeated units"] += 1
            continue
        seen.add(own.lower())
        category = join_path(path_steps(unit.category), name) or join_path([subject], name)
        for lang, given, text in zip(("ja", "en"), (ja, en), _without_access_keys(ja, en), strict=True):
            yield Listing(lang, category, f"{path}#{own}", "", text, "unit" if text == given else f"unit\n{given}")


def _subject(path: PurePosixPath) -> str:
    """editor for editor.ja.tmx, editor/po/ja.po and ja/LC_MESSAGES/editor.mo."""
    stem = split_language(PurePosixPath(path.name.removesuffix(".gz")).stem)[0]
    names = [stem, *reversed(path.parent.parts)]
    return next((name for name in names if not labelled(name) and name.lower() not in _NO_SUBJECT), stem)


def _without_access_keys(ja: str, en: str) -> tuple[str, str]:
    """開く and Open for 開く(_O) and _Open, since the marks would cut words in two."""
    bare = _JAPANESE_ACCESS_KEY.sub("", ja)
    marks = _ACCESS_KEY_MARK.findall(en)
    return bare or ja, _ACCESS_KEY_MARK.sub("", en) if len(marks) == 1 and marks[0] not in bare else en
