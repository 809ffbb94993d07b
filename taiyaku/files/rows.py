"""Rows of cells from delimited text, Markdown and JSON."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, islice, tee

from taiyaku import limits
from taiyaku.errors import TaiyakuError

Row = tuple[int, list[str]]  # the line where it starts, and its cells
OnDamage = Callable[[str, str], None]  # called with the place and the cause, for a record that is then skipped

MARKDOWN_RULE = re.compile(r"(?=.*\|)[ \t|]*+(?::?-+:?[ \t|]*+)++\s*")  # the line below a table's header
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_NO_JSON = re.compile(r"^(?:```|//).*", re.MULTILINE)

csv.field_size_limit(limits.MAX_LINE_BYTES)


def refuse(place: str, cause: str) -> None:
    raise TaiyakuError(f"{place}: {cause}")


def refuse_huge(place: str) -> None:
    refuse(place, f"the record has over {limits.MAX_FIELD_CHARS:,} characters")


def delimited_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """Cells quoted as `csv` does. A stray quote is plain text, and swallows no rows."""
    number, reread, width = 1, 0, 0
    indented, spaced_quote = (re.compile(f"(?:^|{re.escape(delimiter)}){start}") for start in (" ", ' +"'))
    while True:
        lines, unread = tee(lines)
        reader, first = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True), number
        with suppress(csv.Error):
            for cells in reader:
                own = [next(unread)]
                if more := first + reader.line_num - number - 1:
                    own += islice(unread, more)
                    if _are_rows(own, delimiter, width):
                        unread = chain(own, unread)
                        break
                elif indented.search(own[0]) and not spaced_quote.search(own[0]):
                    cells = next(csv.reader(own, delimiter=delimiter))  # an outline's spaces count
                yield number, cells or [""]
                number, width = number + len(own), len(cells) or width
            else:
                return
        yield number, next(csv.reader(unread, delimiter=delimiter, quoting=csv.QUOTE_NONE))
        lines, number, reread = unread, number + 1, reread + first + reader.line_num - number - 1
        if reread > limits.MAX_REREAD_LINES:
            refuse(f"{name}, line {number - 1}", "too many quotes are never closed")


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


def json_as_lines(text: str, name: str) -> list[str]:
    """An array of objects as JSON Lines. An object that holds one such array stands for it."""
    try:
        found = json.loads(_NO_JSON.sub("", text), strict=False)
        if isinstance(found, dict):
            lists = [each for each in found.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
            found = lists[0] if len(lists) == 1 else [found]
        return [json.dumps(record) for record in found]
    except (ValueError, RecursionError) as error:
        raise TaiyakuError(f"{name} is damaged JSON: {error}") from None


def json_records(lines: Iterable[str], name: str, on_damage: OnDamage) -> Iterator[tuple[int, dict[str, object]]]:
    """The keys of an inner object are joined to its own, as in title.ja."""
    for number, line in enumerate(lines, 1):
        line = line.strip().removeprefix("\ufeff").removesuffix(",")
        if not line or line.startswith(("#", "//", "```")):
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            on_damage(f"{name}, line {number}", "not a JSON object")
            continue
        for key in [key for key, value in record.items() if isinstance(value, dict)]:
            record |= {f"{key}.{inner}": value for inner, value in record.pop(key).items()}
        yield number, record
