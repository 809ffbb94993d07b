"""The columns of a table of categories and documents."""

from collections.abc import Sequence
from functools import cache

from taiyaku.conventions import LANGUAGES
from taiyaku.files.columns import Columns, Named, Places, header_language, headers_of, table_words

MOST_LEVELS = 12
NAME_ROLES = ("category", "categories", "category_name", "levels")  # a table needs one
_PROSE = ("title", "text", "synonyms", "definition")


def source_columns(named: Named) -> "SourceColumns":
    return SourceColumns(headers_of("source"), [[role] for role in NAME_ROLES], named)


@cache
def _schemes() -> list[list[str]]:
    """Each way to name the levels, from the top down."""
    return [
        [each.replace("N", str(depth)) for depth in range(first, MOST_LEVELS)] if isinstance(each, str) else each
        for each in table_words()["headers"]["levels"]["names"]
        for first in (0, 1)
    ]


@cache
def _level_columns(endings: str) -> Columns:
    ends = table_words()["headers"]["levels"][endings]
    return Columns({level: [f"{level} {end}" for end in ends] for scheme in _schemes() for level in scheme}, ())


def _levels(header: Sequence[str], endings: str, lang: str | None) -> list[int]:
    found = _level_columns(endings).locate(header, lang)
    ladders = ([found[level][0] for level in scheme if level in found] for scheme in _schemes() if scheme[0] in found)
    return max(ladders, key=len, default=[])


class SourceColumns(Columns):
    def locate(self, header: Sequence[str], lang: str | None = None) -> Places:
        """Besides the roles that a user can name there is `levels`, and `code` may have a column for each level."""
        places, given = super().locate(header, lang), self.given(header)
        taken = {at for each in given.values() for at in each}
        levels, codes = (
            [at for at in _levels(header, endings, lang) if at not in taken]
            for endings in ("name_endings", "code_endings")
        )
        if len(given.get("category", ())) > 1:
            places = _only(places, "levels", places.pop("category"))
        elif role := next((role for role in ("category", "categories") if given.get(role)), None):
            is_plural = "categories" in _usual().locate([header[at] for at in given[role]])
            places = _only(places, "categories" if is_plural else role, given[role])
        elif len(levels) > 1 and set(places.get("category", ())) <= set(levels):
            places = _moved(places, "levels", levels)
        elif levels and places.keys().isdisjoint(NAME_ROLES):
            places["category"] = levels
        if len(codes) > 1 and "code" not in given:
            places = _moved(places, "code", codes)
        return _settled(places, given)


@cache
def _usual() -> Columns:
    return Columns(headers_of("source"), ())


def is_usual(header: str, role: str) -> bool:
    """Whether a header has this role in any table."""
    return role in _usual().locate([header])


def _moved(places: Places, role: str, columns: list[int]) -> Places:
    return {other: each for other, each in places.items() if each[0] not in columns} | {role: columns}


def _only(places: Places, role: str, columns: list[int]) -> Places:
    """With no other column for the category's name."""
    return {other: each for other, each in places.items() if other not in NAME_ROLES} | {role: columns}


def _settled(places: Places, given: Places) -> Places:
    """In a table with parents, codes or depths and one column of names, each row is a category and no document."""
    own = {role: places.pop(f"own_{role}") for role in ("parent", "code", "depth", "name") if f"own_{role}" in places}
    name = own.pop("name", None)
    links = {role: each for role, each in own.items() if role not in given} | {
        role: places[role] for role in ("parent", "code") if role in places
    }
    is_nameless = places.keys().isdisjoint(NAME_ROLES) and "title" not in given
    if links.keys() - {"depth"} and is_nameless and (name := places.pop("title", name)):
        places["category_name"] = name
    order = ("category_name", "category") if "parent" in links else ("category", "categories", "category_name")
    if "levels" not in places and (role := next((role for role in order if role in places), None)):
        places = _only(places, role, places[role])
    if "title" in places:
        return places | {role: each for role, each in links.items() if role == "parent" and "category_id" in places}
    if "parent" in links or ("code" in links and "category_name" in places):
        if "text" in places and "text" not in given:
            places.setdefault("definition", places.pop("text"))
        places = {role: each for role, each in places.items() if role != "url" or role in given}
    if links.keys() > {"depth"} or "levels" in places:
        links.pop("depth", None)
    return places if "text" in places or "url" in places else places | links


def language_views(columns: Columns, header: Sequence[str], lang: str | None) -> dict[str | None, Places]:
    """The columns to read, by the language that their headers name. title_ja beside title_en makes two sides."""

    def named(places: Places) -> set[str]:
        return {role for role, each in places.items() if header_language(header[each[0]])}

    sides = {each: columns.locate(header, each) for each in LANGUAGES}
    places = columns.locate(header)
    if "lang" in places or not named(sides["ja"]) & named(sides["en"]) or any(map(columns.missing, sides.values())):
        tags = {header_language(header[places[role][0]]) for role in named(places)}
        names = places.keys() & set(NAME_ROLES)
        return {tags.pop() if len(tags) == 1 and names <= named(places) else None: places}
    return {
        each: {role: at for role, at in side.items() if role not in _PROSE or role in named(side)}
        for each, side in sides.items()
        if lang in (None, each)
    }
