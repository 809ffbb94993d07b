"""Tables with a Japanese and an English column: glossaries and translation memories."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product, zip_longest

from taiyaku import limits
from taiyaku.conventions import LANGUAGES
from taiyaku.files.columns import Columns, Heading, Named, Places, headers_of, numbered, table_words
from taiyaku.files.language_tags import is_other_language
from taiyaku.files.rows import Row
from taiyaku.files.tables import Table
from taiyaku.files.verdicts import Ruling, meaning_of
from taiyaku.spelling import is_japanese

MOSTLY_ROMAJI = 0.85  # an English word seldom is all open syllables
MORE_VARIED = 1.4
MOST_COLUMNS = 40  # among which a pair is looked for
MOST_TITLES = 4  # rows of several cells above a header that does not name both languages
_ENGLISH_WORD = re.compile(r"(?<![\w./:-])[A-Za-z]{2,}(?![\w:]|[.-]\w*\d)")
_KANA_ONLY = re.compile("[ぁ-ヿ ・]+")
_ROMAJI = re.compile(r"(?:(?:[kgsztdnhbpmrfj]{1,2}|[cs]h|t[cs]h?)?[yw]?[aiueoāīūēōâîûêô]|[nm' -])++", re.IGNORECASE)
_LANGUAGE_CODE = re.compile(r"(?:ja|en)(?:[-_]\w{2,4})?", re.IGNORECASE)

Tests = dict[str, Callable[[str], object]]
Column = list[str]  # its filled cells
Kinds = defaultdict[str, set[int]]  # the columns of each

# A cell is of the first kind whose test it passes. In a table of two columns, `noun` and `yes` are terms.
_TERMS: Tests = {"ja": is_japanese, "en": _ENGLISH_WORD.search}
_LABELS: Tests = {
    "languages": _LANGUAGE_CODE.fullmatch,
    "other": lambda cell: cell.isdigit() or cell.lower() in table_words()["values"]["part_of_speech"],
    "status": meaning_of,
}


def pair_columns(roles: Sequence[str], named: Named, alone: bool = False) -> "PairColumns":
    """With the `roles` that the reader takes besides the pair and its verdict."""
    verdict = headers_of("verdict")
    kept = frozenset(["ja", "en", "languages", *verdict, *roles])
    several = ("side", "other", "languages", "status", "forbidden", *(() if alone else ("ja", "en")))
    return PairColumns(headers_of("pairs") | verdict, [["ja", "en"]], named, several, kept=kept, alone=alone)


@dataclass(frozen=True)
class PairColumns(Columns):
    """Where the header does not name both languages, or there is none, the text shows which columns are the pair."""

    kept: frozenset[str] = frozenset()  # the other roles are known only so that they are not taken for a term
    alone: bool = False  # whether a pair that no header names must be all that the table holds

    def heading(self, rows: Sequence[Row]) -> Heading | None:
        heading = super().heading(rows)
        # DeepL's glossaries have no header, and end each row in JA,EN.
        is_deepl = heading and heading.places["ja"][0] in _kinds(rows)["languages"]
        wide = [at for at, (_, cells) in enumerate(rows) if _is_wide(cells)]
        if wide and (is_deepl or not heading):
            titled = [at for at in wide[: MOST_TITLES + 1] if not is_deepl and self._names_terms(rows[at][1])]
            heading = self._by_text(rows, (titled or wide)[0], bool(titled)) or heading
        return heading and heading._replace(places={r: at for r, at in heading.places.items() if r in self.kept})

    def _names_terms(self, cells: list[str]) -> bool:
        """The words of a pair may happen to be headers too, as 説明 and `description` are."""
        by_name = [each for each in self.named if not each[1].isdecimal()]
        places = Columns(self.names, (), by_name, self.several).locate(cells)
        has_several = len([*chain(*places.values())]) > 1 and ("side" in places or len(cells) > 2)
        return has_several or not places.keys().isdisjoint(LANGUAGES)

    def _by_text(self, rows: Sequence[Row], top: int, is_titled: bool) -> Heading | None:
        """The pair is the one Japanese and the one English column that can be terms. `side` settles a tie."""
        first, below = rows[top][1], rows[top + 1 :] or rows[top:]
        # A row such as DVD,DVD does not show which column is which.
        kinds = _kinds([row for row in below if is_japanese("".join(row[1]))] or below)
        if is_titled or not _is_pair(first, kinds):
            start, header, places = top + 1, first, self.locate(first)
        else:
            start, header = top, numbered(len(_columns(rows[top:])))
            places = _roles_by_kind(_columns(rows[top:]), kinds) | self.given(header)
        sides = set(places.get("side", ()))
        free = set(range(len(header))).difference(*places.values()) | sides
        for lang in LANGUAGES:
            own = {at for at in kinds[lang] & free if not _names_third_language(header[at])}
            places.setdefault(lang, list(own & sides or own))
        others = set(chain(*kinds.values())).difference(*places.values())
        is_sure = len(places["ja"]) == len(places["en"]) == 1 and (is_titled or not (self.alone and others))
        return Heading(start, header, places) if is_sure else None


def _is_wide(cells: list[str]) -> bool:
    return sum(map(bool, map(str.strip, cells))) > 1 and not cells[0].startswith("# ")


def _names_third_language(header: str) -> bool:
    return any(map(is_other_language, re.split(r"[][()_:]", header)))


def _columns(rows: Sequence[Row]) -> list[Column]:
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [list(filter(None, (cell.strip()[:300] for cell in column))) for column in columns]


def _kinds(rows: Sequence[Row]) -> Kinds:
    """What most cells of each filled column are. Kana alone, right after Japanese, are its reading."""
    filled = {at: column for at, column in enumerate(_columns(rows)[:MOST_COLUMNS]) if column}
    tests, kinds = _LABELS | _TERMS if len(filled) > 2 else _TERMS, Kinds(set)
    for at, column in filled.items():
        votes = Counter(next((kind for kind, test in tests.items() if test(cell)), "") for cell in column)
        is_reading = at - 1 in kinds["ja"] and all(map(_KANA_ONLY.fullmatch, column))
        kinds["reading" if is_reading else votes.most_common(1)[0][0]].add(at)
    return kinds


def _is_pair(cells: list[str], kinds: Kinds) -> bool:
    """Whether a row has one of each language, in the first column of each. A header has one language."""
    firsts = [min(kinds[lang], default=len(cells)) for lang in LANGUAGES]
    return max(firsts) < len(cells) and is_japanese(cells[firsts[0]]) != is_japanese(cells[firsts[1]])


def _roles_by_kind(columns: Sequence[Column], kinds: Kinds) -> Places:
    """With no header, the first two of text are the sides, unless one may be a subject field or a reading in romaji."""
    texts = sorted(kinds["ja"] | kinds["en"])
    rival = max((len(set(columns[at])) for at in texts[2:]), default=0)
    is_doubtful = any(rival > MORE_VARIED * len(set(columns[at])) or _is_romaji(columns[at]) for at in texts[:2])
    places = {role: sorted(kinds[role]) for role in ("languages", "status", "reading") if kinds[role]}
    return places | {"side": [] if is_doubtful else texts[:2]}


def _is_romaji(column: Column) -> bool:
    return len(list(filter(_ROMAJI.fullmatch, column))) > MOSTLY_ROMAJI * len(column)


def pair_records(table: Table) -> Iterator[tuple[int, dict[str, str], Ruling]]:
    """Each pair that holds or is rejected. One that has its Japanese in the English column is turned round."""
    views = [replace(table, places=places) for places in _pairings(table.places)]
    for line, cells in table.rows():
        rows = [view.record(cells) for view in views]
        if any(map(is_other_language, rows[0]["languages"].split("\n"))):
            table.account.leave_out("rows in other languages", table.place(line))
            continue
        for row in [row for row in rows if row["ja"] and row["en"]] or rows[:1]:
            if row["ja"] and is_japanese(row["en"]) and not is_japanese(row["ja"]):
                row["ja"], row["en"] = row["en"], row["ja"]
            verdict = table.ruling_of(row, cells, line)
            if verdict.holds or verdict.rejected:
                yield line, row, verdict


def _pairings(places: Places) -> Iterator[Places]:
    """A row may have several terms of a language, each with a status to its right. A lone status is the whole row's."""
    terms = sorted(places["ja"] + places["en"])
    for ja, en in islice(product(places["ja"], places["en"]), limits.MAX_ENTRY_FORMS):
        own = {"ja": [ja], "en": [en]}
        for role in ("status", "forbidden"):
            if len(places.get(role, ())) > 1:
                own[role] = [at for at in places[role] if max((t for t in terms if t < at), default=ja) in (ja, en)]
        yield places | own
