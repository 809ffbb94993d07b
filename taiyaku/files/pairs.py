"""Tables with a Japanese and an English column: glossaries and translation memories."""

import re
from collections import Counter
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
        wide = [at for at, (_, cells) in enumerate(rows) if _is_wide(cells)]
        if not heading and wide:
            titled = [at for at in wide[: MOST_TITLES + 1] if self._names_terms(rows[at][1])]
            heading = self._by_text(rows, (titled or wide)[0], bool(titled))
        elif heading and all(map(_is_language, _columns(rows[heading.start - 1 :])[heading.places["ja"][0]])):
            heading = self._by_text(rows, wide[0], False) or heading  # DeepL's glossaries end each row in JA,EN
        return heading and heading._replace(places={r: at for r, at in heading.places.items() if r in self.kept})

    def _names_terms(self, cells: list[str]) -> bool:
        """One word of a first pair may happen to be a header too, so `word` or 用語 needs another beside it."""
        by_name = [each for each in self.named if not each[1].isdecimal()]
        places = Columns(self.names, (), by_name, self.several).locate(cells)
        return bool(places.keys() & LANGUAGES) or ("side" in places and len([*chain(*places.values())]) > 1)

    def _by_text(self, rows: Sequence[Row], top: int, is_titled: bool) -> Heading | None:
        """The pair is the one Japanese and the one English column that can be terms."""
        # A row such as DVD,DVD does not show which column is which.
        below = [row for row in rows[top + 1 :] if is_japanese("".join(row[1]))]
        first, columns = rows[top][1], _columns(below or [rows[top]])
        kinds = _kinds(columns)
        free = [at for at, kind in enumerate(kinds[: len(first)]) if kind in LANGUAGES]
        leftmost = {kinds[at]: first[at] for at in reversed(free)}
        if is_titled or len(set(map(is_japanese, leftmost.values()))) < 2:  # it is no pair, so it is a header
            heading = Heading(top + 1, first, self.locate(first))
            no_terms = set(chain(*(heading.places[role] for role in heading.places.keys() - {"side"})))
            free = [at for at in free if at not in no_terms and not _names_third_language(first[at])]
        else:
            columns = _columns(rows[top:])
            heading = Heading(top, header := numbered(len(columns)), _labels(kinds) | self.given(header))
            free = free if _may_be_no_terms(columns, kinds) or heading.places.keys() & LANGUAGES else free[:2]
        places = heading.places
        for lang in LANGUAGES:
            own = [at for at in free if kinds[at] == lang]
            places[lang] = places.get(lang) or [at for at in own if at in places.get("side", ())] or own
        has_more = sum(map(bool, columns)) > len(set(chain(*places.values())))
        is_sure = len(places["ja"]) == len(places["en"]) == 1 and (is_titled or not (self.alone and has_more))
        return heading if is_sure else None


def _is_wide(cells: list[str]) -> bool:
    return sum(map(bool, map(str.strip, cells))) > 1 and not cells[0].startswith("# ")


def _is_language(cell: str) -> bool:
    return bool(_LANGUAGE_CODE.fullmatch(cell)) or is_other_language(cell)


def _names_third_language(header: str) -> bool:
    return any(map(is_other_language, re.split(r"[][()_:]", header)))


def _columns(rows: Sequence[Row]) -> list[Column]:
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [list(filter(None, (cell.strip()[:300] for cell in column))) for column in columns]


def _kinds(columns: Sequence[Column]) -> list[str]:
    """What most cells of each column are. Kana alone, right after Japanese, are its reading."""
    tests = _LABELS | _TERMS if sum(map(bool, columns)) > 2 else _TERMS
    kinds: list[str] = []
    for column in columns[:MOST_COLUMNS]:
        votes = Counter(next((kind for kind, test in tests.items() if test(cell)), "") for cell in column)
        kind = max(votes, key=votes.__getitem__, default="")
        kinds.append("reading" if kinds[-1:] == [kind] == ["ja"] and all(map(_KANA_ONLY.fullmatch, column)) else kind)
    return kinds


def _labels(kinds: Sequence[str]) -> Places:
    roles = {"languages", "status", "reading"}.intersection(kinds)
    return {role: [at for at, kind in enumerate(kinds) if kind == role] for role in sorted(roles)}


def _may_be_no_terms(columns: Sequence[Column], kinds: Sequence[str]) -> bool:
    """Whether one of the first two of text may be a subject that many terms share, or a reading in romaji."""
    texts = [column for column, kind in zip(columns, kinds, strict=False) if kind in LANGUAGES]
    rival = max(map(len, map(set, texts[2:])), default=0)
    return bool(rival) and any(rival > MORE_VARIED * len(set(column)) or _is_romaji(column) for column in texts[:2])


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
