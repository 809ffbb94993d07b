"""The columns of a table of categories and documents."""

from collections.abc import Sequence
from functools import cache

from taiyaku.conventions import LANGUAGES
from taiyaku.files.columns import Columns, Named, Places, header_language, headers_of, table_words

MOST_LEVELS = 12
_PROSE = ("title", "text", "synonyms", "definition")


def source_columns(named: Named) -> "SourceColumns":
    return SourceColumns(headers_of("source"), [["category"], ["category_name"], ["levels"]], named)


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
            places["levels"] = places.pop("category")
            places.pop("category_name", None)
        elif "category" not in given and set(places.get("category", ())) <= set(levels):
            if len(levels) > 1:
                places = _moved(places, "levels", levels)
            elif levels and not places.keys() & {"category", "category_name"}:
                places["category"] = levels
        if len(codes) > 1 and "code" not in given:
            places = _moved(places, "code", codes)
        return _settled(places, given)


def _moved(places: Places, role: str, columns: list[int]) -> Places:
    return {other: each for other, each in places.items() if each[0] not in columns} | {role: columns}


def _settled(places: Places, given: Places) -> Places:
    """In a table with parents or codes and one column of names, each row is a category and no document."""
    own = {role: places.pop(f"own_{role}") for role in ("parent", "code") if f"own_{role}" in places}
    own = {role: each for role, each in own.items() if role not in given}
    has_name = places.keys() & {"category", "category_name", "levels"}
    is_linked, name = own or places.keys() & {"parent", "code"}, places.pop("own_name", None)
    if is_linked and not has_name and "title" not in given and (name := places.pop("title", name)):
        places["category_name"] = name
    if "category" in places and "category_name" in places:
        linked = "parent" in own | places and "category" not in given
        del places["category" if linked else "category_name"]
    if "title" in places:
        return {role: each for role, each in own.items() if role == "parent" and "category_id" in places} | places
    if "parent" in own | places or ("code" in own | places and "category_name" in places):
        if "text" in places and "text" not in given:
            places.setdefault("definition", places.pop("text"))
        places = {role: each for role, each in places.items() if role != "url" or role in given}
    return places if "text" in places or "url" in places else own | places


def language_views(columns: Columns, header: Sequence[str], lang: str | None) -> dict[str | None, Places]:
    """The columns to read, by the language that their headers name. title_ja beside title_en makes two sides."""

    def named(places: Places) -> set[str]:
        return {role for role, each in places.items() if header_language(header[each[0]])}

    sides = {each: columns.locate(header, each) for each in LANGUAGES}
    places = columns.locate(header)
    if "lang" in places or not named(sides["ja"]) & named(sides["en"]) or any(map(columns.missing, sides.values())):
        tags = {header_language(header[places[role][0]]) for role in named(places)}
        names = places.keys() & {"category", "category_name", "levels"}
        return {tags.pop() if len(tags) == 1 and names <= named(places) else None: places}
    return {
        each: {role: at for role, at in side.items() if role not in _PROSE or role in named(side)}
        for each, side in sides.items()
        if lang in (None, each)
    }
