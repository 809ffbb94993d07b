"""Tables with a Japanese and an English column: glossaries and translation memories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from taiyaku.files.columns import Columns, Heading, Named, Places, headers_of, numbered, table_words, word_key
from taiyaku.files.language_tags import is_other_language, labelled
from taiyaku.files.rows import Row
from taiyaku.files.tables import Table
from taiyaku.files.verdicts import Ruling, meaning_of
from taiyaku.spelling import is_japanese

CLEAR_MAJORITY = 0.6
MOSTLY_ROMAJI = 0.85  # an English word seldom is all open syllables
MORE_VARIED = 1.4
MOST_COLUMNS = 40  # among which a pair is looked for
_ENGLISH_WORD = re.compile(r"(?<![\w./:-])[A-Za-z]{2,}(?![\w:]|[.-]\w*\d)")
_KANA_ONLY = re.compile("[ぁ-ヿ ・]+")
_ROMAJI = re.compile(r"(?:(?:[kgsztdnhbpmrfj]{1,2}|[cs]h|t[cs]h?)?[yw]?[aiueoāīūēōâîûêô]|[nm' -])++")
_LANGUAGE_CODE = re.compile(r"[A-Za-z]{2}(?:[-_]\w{2,4})?")


def pair_columns(roles: Sequence[str], named: Named, alone: bool = False) -> "PairColumns":
    """With the `roles` that the reader takes besides the pair and its verdict."""
    verdict = headers_of("verdict")
    kept = {"ja", "en", "languages", *verdict, *roles}
    several = ("side", "other", "languages", "status", "forbidden", *(() if alone else ("ja", "en")))
    return PairColumns(headers_of("pairs") | verdict, [["ja", "en"]], named, several, frozenset(kept), alone)


@dataclass(frozen=True)
class PairColumns(Columns):
    """Where the header does not name both languages, or there is none, the text shows which columns are the pair."""

    kept: frozenset[str] = frozenset()
    alone: bool = False  # whether a pair that no header names must be the table's only text

    def heading(self, rows: Sequence[Row]) -> Heading | None:
        heading = super().heading(rows)
        # DeepL's glossaries have no header, and end each row in JA,EN.
        if not heading or all(_are_codes(_column(rows[heading.start - 1 :], at)) for at in heading.places["ja"]):
            heading = self._by_text(rows) or heading
        return heading and heading._replace(places={r: at for r, at in heading.places.items() if r in self.kept})

    def _by_text(self, rows: Sequence[Row]) -> Heading | None:
        wide = [start for start, (_, cells) in enumerate(rows) if _is_wide(cells)]
        if not wide:
            return None
        known = {start: self._named_roles(rows[start][1]) for start in wide[:5]}
        top = max(known, key=lambda start: min(sum(map(len, known[start].values())), 2))
        if sum(map(len, known[top].values())) < 2:
            top = wide[0]
        header, below = rows[top][1], [rows[start] for start in wide if start > top]
        width = max(len(cells) for _, cells in [rows[top], *below])
        if below and (pair := self._pair(below, width, known[top], header)) and _names(header, known[top], pair):
            return Heading(top + 1, header + [""] * (width - len(header)), known[top] | pair)
        below = [rows[start] for start in wide]
        if len(below) == 1 and sum(bool("".join(cells).strip()) for _, cells in rows[top:]) > 2:
            return None  # a header above a column of names
        places = self.given(numbered(width)) | _by_values(below, width)
        pair = self._pair(below, width, places, None)
        if not pair or (len(below) > 1 and _names(header, known[top], pair) and not places.keys() & {"ja", "en"}):
            return None
        return Heading(wide[0], numbered(width), places | pair)

    def _named_roles(self, cells: list[str]) -> Places:
        return {} if sum(map(_are_codes, zip(cells))) > 1 and len(cells) > 3 else self.locate(cells)

    def _pair(self, rows: Sequence[Row], width: int, places: Places, header: list[str] | None) -> Places | None:
        """Columns whose header says more come first. With no header, the first two of text are the pair."""
        role = {at: role for role, each in (_by_values(rows, width) | places).items() for at in each}
        free = [
            at
            for at in range(min(width, MOST_COLUMNS))
            if role.get(at) in (None, "ja", "en", "side")
            and any(is_japanese(cell) or _ENGLISH_WORD.search(cell) for cell in _column(rows, at))
            and not (header and at < len(header) and any(map(is_other_language, re.split(r"[][()_:]", header[at]))))
        ]
        told = {at: {"ja": 2, "en": 2, "side": 1}.get(role.get(at, ""), 0) for at in free}
        if header is None:
            free, variety = sorted(free, key=lambda at: -told[at]), {at: len(set(_column(rows, at))) for at in free}
            # One of them may be a label, such as a subject field, that many terms share.
            if any(
                variety[at] > MORE_VARIED * variety[first] for at in free[2:] for first in free[:2] if not told[first]
            ):
                return None
            # Romaji before more text may be the reading, or the English of a word such as sushi.
            if free[2:] and any(not told[at] and _are_romanised(_column(rows, at)) for at in free[:2]):
                return None
            free = free[:2]
        fitting = [pair for pair in permutations(free, 2) if _fits(rows, *pair)]
        most = max((told[ja] + told[en] for ja, en in fitting), default=0)
        best = [(ja, en) for ja, en in fitting if told[ja] + told[en] == most]
        if len(best) != 1:
            return None
        others = set(range(width)) - set(best[0]) - set(role)
        if self.alone and most < 2 and any(_column(rows, at) for at in others):
            return None
        return {"ja": [best[0][0]], "en": [best[0][1]]}


def _is_wide(cells: list[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) > 1 and not cells[0].startswith("# ")


def _column(rows: Sequence[Row], at: int) -> list[str]:
    return [cell for _, cells in rows if at < len(cells) and (cell := cells[at].strip()[:300])]


def _are_codes(cells: Sequence[str]) -> bool:
    return all(_LANGUAGE_CODE.fullmatch(cell) and (labelled(cell) or is_other_language(cell)) for cell in cells)


def _by_values(rows: Sequence[Row], width: int) -> Places:
    """The columns whose values show what they are. The first two can only be taken for labels if more follow."""
    places: Places = {}
    parts_of_speech = set(map(word_key, table_words()["values"]["part_of_speech"]))
    for at in range(1, min(width, MOST_COLUMNS)):
        cells = _column(rows, at)
        if not cells or not any(_column(rows, later) for later in range(2, min(width, MOST_COLUMNS))):
            continue
        if at > 1 and _are_codes(cells) and any(map(labelled, cells)):
            places.setdefault("languages", []).append(at)
        elif 2 * sum(word_key(cell) in parts_of_speech for cell in cells) > len(cells):
            places.setdefault("other", []).append(at)
        elif at > 1 and 2 * sum(bool(meaning_of(cell)) and not cell.isdigit() for cell in cells) > len(cells):
            places.setdefault("status", []).append(at)
        elif all(map(_KANA_ONLY.fullmatch, cells)) and any(map(is_japanese, _column(rows, at - 1))):
            places.setdefault("reading", [at])
    return places


def _are_romanised(cells: Sequence[str]) -> bool:
    return sum(bool(_ROMAJI.fullmatch(cell.lower())) for cell in cells) > MOSTLY_ROMAJI * len(cells)


def _fits(rows: Sequence[Row], ja: int, en: int) -> bool:
    """Whether most rows have one of each language there, and no fewer in this order than in the other."""
    pairs = [(cells[ja], cells[en]) for _, cells in rows if max(ja, en) < len(cells)]
    pairs = [pair for pair in pairs if all(map(str.strip, pair)) and pair[0] != pair[1]]
    ordered, swapped = sum(_is_pair(*pair) for pair in pairs), sum(_is_pair(*pair[::-1]) for pair in pairs)
    return ordered + swapped > CLEAR_MAJORITY * len(pairs) and (ordered, en) > (swapped, ja)


def _is_pair(ja: str, en: str) -> bool:
    return is_japanese(ja) and not is_japanese(en) and bool(_ENGLISH_WORD.search(en))


def _names(cells: list[str], known: Places, pair: Places) -> bool:
    """Whether a first row names the columns, rather than being a pair itself."""
    ja, en = ((cells[at] if at < len(cells) else "") for at in (*pair["ja"], *pair["en"]))
    return sum(map(len, known.values())) > 1 or is_japanese(ja) == is_japanese(en)


def pair_records(table: Table) -> Iterator[tuple[int, dict[str, str], Ruling]]:
    """Each row that holds or is rejected. One that has its Japanese in the English column is turned round."""
    for line, row, verdict in table.ruled_records():
        if any(map(is_other_language, row["languages"].split("\n"))):
            table.account.leave_out("rows in other languages", table.place(line))
            continue
        if row["ja"] and is_japanese(row["en"]) and not is_japanese(row["ja"]):
            row["ja"], row["en"] = row["en"], row["ja"]
        yield line, row, verdict
