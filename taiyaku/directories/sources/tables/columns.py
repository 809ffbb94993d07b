"""The columns of a table of categories and documents."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from taiyaku.conventions import LANGUAGES
from taiyaku.files.columns import Columns, Named, Places, headers_of, parse_header, table_words

MOST_LEVELS = 12
# The first of these that a table has names its categories. `own_name` is a header such as `name`, which may not.
NAME_ROLES = ("category", "categories", "category_name", "levels", "own_name")
_PROSE = ("title", "text", "synonyms", "definition")
# The roles that change with what a row is. "" is none.
_IN_A_CATEGORY = {"own_parent": "parent", "own_code": "code", "title": "own_name", "text": "definition", "url": ""}
_IN_A_LISTING = {"own_parent": "", "own_code": "", "own_name": "", "depth": ""}


def source_columns(named: Named) -> "SourceColumns":
    return SourceColumns(headers_of("source"), [[role] for role in NAME_ROLES], named)


class SourceColumns(Columns):
    def locate(self, header: Sequence[str]) -> Places:
        """Besides the roles of the data there is `levels`, and `code` may have a column for each level."""
        places, given = super().locate(header), self.given(header)
        if chosen := given.get("category") or given.get("categories"):
            is_list = "categories" in given or "categories" in _usual_roles(header[chosen[0]])
            role = "levels" if len(chosen) > 1 else "categories" if is_list else "category"
            places = _without(places, *NAME_ROLES) | {role: chosen}
        else:
            places = _with_levels(places, _ladder(header, "name_endings", given))
        if len(codes := _ladder(header, "code_endings", given)) > 1 and "code" not in given:
            places = _moved(places, "code", codes)
        return _with_one_name(_by_kind_of_row(places, given))


def name_header(header: Sequence[str], places: Places) -> str:
    return next(header[places[role][0]] for role in NAME_ROLES if role in places)


def _usual_roles(header: str) -> Places:
    return Columns(headers_of("source"), ()).locate([header])


@cache
def _schemes(endings: str) -> tuple[list[list[str]], Columns]:
    """Each way to name the levels from the top down, and the columns of all those levels."""
    words = table_words()["headers"]["levels"]
    schemes = [
        [each.replace("N", str(depth)) for depth in range(first, MOST_LEVELS)] if isinstance(each, str) else each
        for each in words["names"]
        for first in (0, 1)
    ]
    return schemes, Columns({level: [f"{level} {end}" for end in words[endings]] for level in chain(*schemes)}, ())


def _ladder(header: Sequence[str], endings: str, given: Places) -> list[int]:
    """The columns of the scheme that has the most, without those that the user has named."""
    schemes, columns = _schemes(endings)
    found, taken = columns.locate(header), set(chain(*given.values()))
    ladders = ([found[level][0] for level in scheme if level in found] for scheme in schemes if scheme[0] in found)
    return [at for at in max(ladders, key=len, default=[]) if at not in taken]


def _without(places: Places, *roles: str) -> Places:
    return {role: each for role, each in places.items() if role not in roles}


def _moved(places: Places, role: str, columns: list[int]) -> Places:
    return {other: each for other, each in places.items() if each[0] not in columns} | {role: columns}


def _with_levels(places: Places, levels: list[int]) -> Places:
    """A column of whole paths beside them says the same. One level alone is a column of names."""
    if len(levels) > 1 and set(places.get("category", ())) <= set(levels):
        return _moved(places, "levels", levels)
    return places | {"category": levels} if levels and places.keys().isdisjoint(NAME_ROLES) else places


def _by_kind_of_row(places: Places, given: Places) -> Places:
    """Beside a product, `parent` and `code` are the product's. Beside a category's name, `description` is its own."""
    has_parent, has_code = (not places.keys().isdisjoint([link, f"own_{link}"]) for link in ("parent", "code"))
    if places.keys().isdisjoint(NAME_ROLES[:-1]):
        is_category = (has_parent or has_code) and "title" not in given
    else:
        is_named_by_code = has_code and "category_name" in places
        is_category = "title" not in places and (has_parent or is_named_by_code or not places.keys() & {"text", "url"})
    changes = _IN_A_CATEGORY if is_category else _IN_A_LISTING | {"own_parent": "parent" * ("category_id" in places)}
    changed = [role for role in changes if role in places and role not in given]
    moved = {changes[role]: places[role] for role in changed if changes[role] not in ("", *given)}
    return moved | _without(places, *changed)


def _with_one_name(places: Places) -> Places:
    """Beside a parent, a category's own name is wanted rather than its path. Beside levels, it is the last of them."""
    if "levels" in places or {"parent", "category_name"} <= places.keys():
        return _without(places, "category", "categories", "own_name")
    return _without(places, *[role for role in NAME_ROLES if role in places][1:])


def language_views(columns: Columns, header: Sequence[str]) -> dict[str, Places]:
    """The columns to read, by the language that their headers name, or "". title_ja beside title_en makes two sides."""
    views = {lang: columns.locate(_header_for(lang, header)) for lang in LANGUAGES}
    own = {lang: {role for role, each in views[lang].items() if parse_header(header[each[0]]).lang} for lang in views}
    if not own["ja"] & own["en"] or any("lang" in view or columns.missing(view) for view in views.values()):
        places = columns.locate(header)
        return {parse_header(name_header(header, places)).lang or "": places}
    return {lang: _without(view, *set(_PROSE) - own[lang]) for lang, view in views.items()}


def _header_for(lang: str, header: Sequence[str]) -> list[str]:
    """For ja, without title_en, and without title if there is title_ja."""
    parsed = list(map(parse_header, header))
    keys = {each.key for each in parsed if each.lang == lang}
    return [
        cell if each.lang == lang or not (each.lang or each.key in keys) else ""
        for cell, each in zip(header, parsed, strict=True)
    ]
