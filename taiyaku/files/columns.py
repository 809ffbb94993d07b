"""Which row of a table is its header, and which role each column has. The names are in table_words.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from taiyaku import limits
from taiyaku.conventions import LANGUAGES
from taiyaku.files.language_tags import split_tag
from taiyaku.files.rows import Row

Named = Sequence[tuple[str, str]]  # what `--column` gives: a role, and a header, a column's number, or "" for none
Places = dict[str, list[int]]  # the columns of each role

_NOT_IN_KEY = re.compile(r"[\s_\-'’\"`*#:.,/!?()\[\]【】\x00-\x1f\u200b\ufeff]+")
# Category (ID) is no category, and 商品名（カナ） no title.
_NOTE = re.compile(r"[(\[【](?!id\b|code\b|コード|カナ|かな)[^()\[\]【】]*[)\]】]")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z][a-z])")


@cache
def table_words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("table_words.toml").read_text(encoding="utf-8"))


def headers_of(*kinds: str) -> dict[str, list[str]]:
    """The roles of these sections of the data, with their headers."""
    found: dict[str, list[str]] = defaultdict(list)
    for kind in kinds:
        for role, names in table_words()["headers"][kind].items():
            for lang in LANGUAGES:
                found[role.replace("LANG", lang)] += [name.replace("LANG", lang) for name in names]
    return {role: list(dict.fromkeys(names)) for role, names in found.items()}


def word_key(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:200]).casefold()
    return _NOT_IN_KEY.sub("", text) or text.strip()


class Header(NamedTuple):
    key: str
    bare: str  # the key without a note in brackets
    lang: str | None  # the language that it names, which is in neither key


@lru_cache(maxsize=4096)
def parse_header(cell: str) -> Header:
    text, lang = split_tag(_CAMEL.sub(" ", unicodedata.normalize("NFKC", cell[:200])).casefold())
    return Header(_NOT_IN_KEY.sub("", text), _NOT_IN_KEY.sub("", _NOTE.sub("", text)), lang)


class Heading(NamedTuple):
    start: int  # the first row of data, among the rows that were searched
    header: list[str]
    places: Places


def is_column_number(name: str) -> bool:
    """A longer number is a header, such as a year."""
    return bool(re.fullmatch("[1-9][0-9]{0,2}", name))


def numbered(width: int) -> list[str]:
    """The header of a table that has none."""
    return [f"column {number + 1}" for number in range(width)]


@dataclass(frozen=True)
class Columns:
    """What one kind of table holds."""

    names: Mapping[str, Sequence[str]]  # each role's headers, the best first
    needs: Sequence[Sequence[str]]  # a table must have all the roles of one of these
    named: Named = ()  # each counts for the tables that have its header
    several: Collection[str] = ()  # roles that take every column that fits, not just the best
    has_option: bool = True  # whether the command takes `--column`

    @cached_property
    def _known(self) -> dict[tuple[str, str | None], list[tuple[int, str]]]:
        known = defaultdict(list)
        for role, names in self.names.items():
            for rank, name in enumerate(map(parse_header, names)):
                known[name.key, name.lang].append((rank, role))
        return dict(known)

    def given(self, header: Sequence[str]) -> Places:
        """The columns that the user names. A role that is switched off has none."""
        places: Places = {}
        for role, name in self.named:
            if role in self.names and not name:
                places[role] = []
            elif role in self.names and (at := _place_of(name, header)) is not None:
                places.setdefault(role, []).append(at)
        return places

    def locate(self, header: Sequence[str]) -> Places:
        """What the user named comes first, then exact headers, then those that add a language or a note."""
        header, fits = header[: limits.MAX_COLUMNS], []
        for at, (key, bare, lang) in enumerate(map(parse_header, header)):
            for looseness, form in enumerate([(key, lang), (key, None), (bare, lang), (bare, None)]):
                fits += [(looseness, rank, at, role) for rank, role in self._known.get(form, ())]
        places = self.given(header)
        taken, settled = set(chain(*places.values())), set(places)
        for *_, at, role in sorted(fits):
            if at not in taken and role not in settled:
                places.setdefault(role, []).append(at)
                taken.add(at)
                if role not in self.several:
                    settled.add(role)
        return {role: found for role, found in places.items() if found}

    def missing(self, places: Collection[str]) -> list[str]:
        return min(([role for role in roles if role not in places] for roles in self.needs), key=len)

    def heading(self, rows: Sequence[Row]) -> Heading | None:
        """The header is the row that has the most roles. A table whose columns are named by number may have none."""
        found = [Heading(start, cells, self.locate(cells)) for start, (_, cells) in enumerate(rows, 1)]
        complete = [each for each in found if not self.missing(each.places)]
        best = max(complete, key=lambda each: len(each.places), default=None)
        by_number = any(is_column_number(name) and role in self.names for role, name in self.named)
        if best and by_number and not Columns(self.names, ()).locate(best.header):
            return Heading(best.start - 1, numbered(len(best.header)), best.places)
        return best

    def complaint(self, rows: Sequence[Row]) -> str:
        """Why `rows` have no heading."""
        filled = [list(filter(None, map(str.strip, cells))) for _, cells in rows]
        if not any(filled):
            return "is empty"
        nearest = max(filled, key=lambda cells: (len(self.locate(cells)), min(len(cells), 2)))
        missing, named = self.missing(self.locate(nearest)), dict(self.named)
        wanted = " or ".join(named.get(role) or role for role in missing)
        shown = "".join(filter(str.isprintable, ", ".join(nearest)[:200]))
        advice = f"; name it with {' '.join(f'--column {role}=HEADER' for role in missing)}" if self.has_option else ""
        return f"has no column named {wanted}; its header seems to be: {shown}{advice}"


def _place_of(name: str, header: Sequence[str]) -> int | None:
    if is_column_number(name):
        return int(name) - 1 if int(name) <= len(header) else None
    keys = list(map(word_key, header))
    return keys.index(word_key(name)) if word_key(name) in keys else None
