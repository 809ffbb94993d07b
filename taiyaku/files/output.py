"""Writing tables, and replacing a file in one step."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

DECIMALS = 4
# Apostrophes that are already there count too, so that `unguard` can always undo `guard`.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def write_table(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = "\t") -> None:
    """TSV with a header, quoted as `csv` does. Floats get four decimals, and None is an empty cell."""
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([round(cell, DECIMALS) if isinstance(cell, float) else cell for cell in row] for row in rows)


def guard(cell: object) -> object:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
