"""Rows of cells from delimited text, Markdown and JSON."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, tee

from taiyaku import limits
from taiyaku.errors import TaiyakuError

Row = tuple[int, list[str]]  # the line where it starts, and its cells
OnDamage = Callable[[str, str], None]  # called with the place and the cause, for a record that is then skipped

MARKDOWN_RULE = re.compile(r"(?=.*\|)[ \t|]*+(?::?-+:?[ \t|]*+)++\s*")  # the line below a table's header
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
NO_JSON = re.compile(r"^(?:#|//|```).*", re.MULTILINE)  # a comment, or the fence around pasted code
_LAST_COMMA = re.compile(r",(?= ?\}?$)")  # as hand-written lines have it, before or after the last brace

csv.field_size_limit(limits.MAX_LINE_BYTES)


def refuse(place: str, cause: str) -> None:
    raise TaiyakuError(f"{place}: {cause}")


def refuse_huge(place: str) -> None:
    refuse(place, f"the record has over {limits.MAX_FIELD_CHARS:,} characters")


def ignore(place: str, cause: str) -> None:
    """For a reading whose damage another reading reports."""


def delimited_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """Cells quoted as `csv` does. A stray quote is plain text, and swallows no rows."""
    lines, number, width, reread = iter(lines), 1, 0, 0
    while line := next(lines, ""):
        cells, length = line.removesuffix("\n").split(delimiter), 1
        if '"' in line:
            lines, ahead = tee(lines)
            is_spaced = f'{delimiter} "' in line
            reader = csv.reader(chain([line], ahead), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
            with suppress(csv.Error):
                quoted = next(reader)
                if reader.line_num == 1 or not _are_rows(delimiter.join(quoted).split("\n"), delimiter, width):
                    cells, length = quoted, reader.line_num
            if (reread := reread + reader.line_num - length) > limits.MAX_REREAD_LINES:
                refuse(f"{name}, line {number}", "too many quotes are never closed")
            for _ in range(length - 1):
                next(lines)
        yield number, cells
        number, width = number + length, len(cells)


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether two stray quotes, such as an opening one and that of 24", make several whole rows look like one.

    Text holds few tabs, and a space follows its commas.
    """
    if delimiter == "\t":
        return width > 1 and all(line.count("\t") == width - 1 for line in lines)
    return width > 3 and all(line.count(delimiter) - line.count(f"{delimiter} ") == width - 1 for line in lines)


def markdown_tables(lines: Iterable[str]) -> Iterator[list[Row]]:
    """The rows of each table, with the text that their cells show."""
    from taiyaku.files.prose.markdown import inline_text

    for _, block in groupby(enumerate(lines, 1), lambda line: "|" in line[1]):
        found = list(block)
        if any(MARKDOWN_RULE.fullmatch(line) for _, line in found[1:]):
            bare = ((n, line.strip().removeprefix("|")) for n, line in found if not MARKDOWN_RULE.fullmatch(line))
            yield [(n, [inline_text(cell) for cell in _MARKDOWN_BAR.split(line)]) for n, line in bare]


def cell_text(value: object) -> str:
    """A spreadsheet or JSON value as a CSV file would hold it. A list is the steps of a path, or several paths."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        texts = list(map(str, value))
        value = ("\n" if any(">" in text for text in texts) else " > ").join(texts)
    return str(value).encode("utf-8", "surrogatepass").decode("utf-8", "ignore")  # JSON allows lone surrogates


def json_line_values(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """The value of each line, or None if it is damaged."""
    for number, line in enumerate(lines, 1):
        if not NO_JSON.match(line.strip()) and (text := _LAST_COMMA.sub("", line.strip().removeprefix("\ufeff"))):
            try:
                value = json.loads(text, strict=False)
            except (ValueError, RecursionError):
                value = None
            yield number, value


def json_array_values(text: str, name: str) -> list[tuple[int, object]]:
    """The numbered values of an array. An object that holds one array of objects stands for it."""
    try:
        found = json.loads(NO_JSON.sub("", text), strict=False)
    except (ValueError, RecursionError) as error:
        raise TaiyakuError(f"{name} is damaged JSON: {error}") from None
    if isinstance(found, dict):
        lists = [each for each in found.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        found = lists[0] if len(lists) == 1 else [found]
    return list(enumerate(found, 1))


def json_records(
    values: Iterable[tuple[int, object]], name: str, on_damage: OnDamage
) -> Iterator[tuple[int, dict[str, object]]]:
    """The keys of an inner object are joined to its own, as in title.ja."""
    for number, record in values:
        if not isinstance(record, dict):
            on_damage(f"{name}, line {number}", "not a JSON object")
            continue
        for key in [key for key, value in record.items() if isinstance(value, dict)]:
            record |= {f"{key}.{inner}": value for inner, value in record.pop(key).items()}
        yield number, record
