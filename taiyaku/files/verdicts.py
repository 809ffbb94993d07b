"""What a row's own decision, correction and status say of it."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from taiyaku.files.account import Account
from taiyaku.files.columns import table_words, word_key
from taiyaku.files.rows import refuse

UNSETTLED = "rows that are doubtful or await review"
_FOR_THE_PAIR = {"synonym": "accepted", "no counterpart": "rejected", "not a term": "rejected"}


class Ruling(NamedTuple):
    holds: bool  # whether the row, as it is written, is to be taken as true
    rejected: bool  # a row that is merely unsettled neither holds nor is rejected
    correction: str = ""


@cache
def _meanings() -> dict[str, str]:
    return {word_key(word): meaning for meaning, words in table_words()["verdicts"].items() for word in words}


def verdict_of(word: str) -> str | None:
    """One of the verdicts of table_words.toml."""
    return _meanings().get(word_key(word))


def meaning_of(word: str) -> str | None:
    """For the row's own pair: accepted, rejected, cleared, usable or open."""
    verdict = verdict_of(word)
    return verdict and _FOR_THE_PAIR.get(verdict, verdict)


@lru_cache(maxsize=1024)
def status_of(text: str) -> str | None:
    """A status may say more, as deprecatedTerm-admn-sts and 使用禁止（旧称） do."""
    key = word_key(text)
    starts = (key[:end] for end in range(len(key), 0, -1))
    telling = (start for start in starts if start == key or len(start) > (3 if start.isascii() else 1))
    return meaning_of(text.partition("(")[0].partition("（")[0]) or next(filter(None, map(meaning_of, telling)), None)


def _is_set(row: Mapping[str, str], flag: str, place: str) -> bool:
    """For a column such as `forbidden`, where a cross means yes."""
    keys = [word_key(cell) for cell in row[flag].split("\n")]
    if unknown := [key for key in keys if key not in ("", "x", "not", flag) and not meaning_of(key)]:
        refuse(place, f"{flag} is {unknown[0][:40]!r}, not yes or no; --column {flag}= ignores that column")
    return any(key not in ("", "no", "n", "false", "0", "いいえ") for key in keys)


@lru_cache(maxsize=1024)
def _warns_off(cell: str) -> bool:
    weak = map(word_key, table_words()["values"]["plain_no"])
    return len(cell) < 40 and meaning_of(cell) == "rejected" and word_key(cell) not in weak


def ruling(row: Mapping[str, str], unread: Iterable[str], place: str, account: Account) -> Ruling:
    """Of a row with the roles of `headers_of("verdict")`. A decision counts before the status.

    `unread` are the row's other cells, one of which may be a status under a header that is not known.
    """
    decision, correction = row["decision"], row["correction"]
    statuses = {status_of(cell): cell for cell in row["status"].split("\n") if cell}
    decided = meaning_of(decision) if decision else None
    if decision and not decided:
        refuse(place, f"the decision is {decision[:40]!r}; write accept or reject, or leave it empty")
    if decided in ("accepted", "usable"):
        return Ruling(True, False, correction)
    if correction or decided == "rejected" or "rejected" in statuses or _is_set(row, "forbidden", place):
        return Ruling(False, True, correction)
    if decided == "open" or "open" in statuses or _is_set(row, "fuzzy", place):
        account.leave_out(UNSETTLED, place)
    elif None in statuses:
        account.leave_out(f"rows with the unknown status {statuses[None][:20]!r} (--column status= takes them)", place)
    elif mark := next((part for cell in unread for part in cell[:200].split(";") if _warns_off(part)), None):
        account.leave_out(f"rows marked {mark!r} in a column that is not read (--column status=HEADER reads it)", place)
    else:
        return Ruling(True, False)
    return Ruling(False, False)
