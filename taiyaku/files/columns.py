"""Which row of a table is its header, and which role each column has. The names are in table_words.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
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


@lru_cache(maxsize=4096)
def _parse(header: str) -> tuple[str, str, str | None]:
    """A header's key with its note in brackets and without, and the language that it names."""
    text, lang = split_tag(_CAMEL.sub(" ", unicodedata.normalize("NFKC", header)).casefold())
    return _NOT_IN_KEY.sub("", text), _NOT_IN_KEY.sub("", _NOTE.sub("", text)), lang


def header_language(header: str) -> str | None:
    return _parse(header[:200])[2]


class Heading(NamedTuple):
    start: int  # the first row of data, among the rows that were searched
    header: list[str]
    places: Places

    @property
    def is_guessed(self) -> bool:
        return self.header == numbered(len(self.header))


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

    @cached_property
    def _known(self) -> dict[tuple[str, str | None], list[tuple[int, str]]]:
        known = defaultdict(list)
        for role, names in self.names.items():
            for rank, name in enumerate(names):
                key, _, lang = _parse(name)
                known[key, lang].append((rank, role))
        return dict(known)

    def given(self, header: Sequence[str]) -> Places:
        keys, places = [word_key(cell) for cell in header], dict[str, list[int]]()
        for role, name in self.named:
            if role not in self.names:
                continue
            if not name:
                places[role] = []
            elif is_column_number(name):
                places.setdefault(role, []).extend([int(name) - 1] * (int(name) <= len(header)))
            elif word_key(name) in keys:
                places.setdefault(role, []).append(keys.index(word_key(name)))
        return places

    def locate(self, header: Sequence[str], lang: str | None = None) -> Places:
        """What the user named comes first. With `lang`, headers that name the other language are passed over."""
        header = header[: limits.MAX_COLUMNS]
        places = self.given(header) if self.named else {}
        fits = []
        for place, cell in enumerate(header):
            key, bare, tag = _parse(cell[:200])
            if (tag or key) and (not lang or tag in (None, lang)):
                forms = dict.fromkeys([(key, tag), (key, None), (bare, tag), (bare, None)])
                for form in forms:
                    fits += [
                        ((form[0] != key, (form[1] or lang) != tag, rank), place, role)
                        for rank, role in self._known.get(form, ())
                        if role not in places
                    ]
        taken = {place for found in places.values() for place in found}
        for _, place, role in sorted(fits):
            if place not in taken and (role not in places or role in self.several):
                places.setdefault(role, []).append(place)
                taken.add(place)
        return {role: found for role, found in places.items() if found}

    def missing(self, places: Collection[str]) -> list[str]:
        return min(([role for role in roles if role not in places] for roles in self.needs), key=len)

    def heading(self, rows: Sequence[Row]) -> Heading | None:
        """The header is the row that has the most roles. A table whose columns are named by number may have none."""
        found = [Heading(start, cells, self.locate(cells)) for start, (_, cells) in enumerate(rows, 1)]
        best = max((each for each in found if not self.missing(each.places)), key=_roles, default=None)
        by_number = any(is_column_number(name) and role in self.names for role, name in self.named)
        if best and by_number and not Columns(self.names, ()).locate(best.header):
            return best._replace(start=best.start - 1, header=numbered(len(best.header)))
        return best

    def complaint(self, rows: Sequence[Row]) -> str:
        """Why `rows` have no heading."""
        filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
        if not any(filled):
            return "is empty"
        nearest = max(filled, key=lambda cells: (len(self.locate(cells)), min(len(cells), 2)))
        missing, named = self.missing(self.locate(nearest)), dict(self.named)
        wanted = " or ".join(named.get(role) or role for role in missing)
        shown = "".join(filter(str.isprintable, ", ".join(nearest)[:200]))
        return f"has no column named {wanted}; its header seems to be: {shown}" + self.advice(missing)

    def advice(self, missing: list[str]) -> str:
        return f"; name it with {' '.join(f'--column {role}=HEADER' for role in missing)}" if missing else ""


def _roles(heading: Heading) -> int:
    return len(heading.places)
