"""What several commands share."""

import functools
import re
from collections.abc import Callable
from pathlib import Path

import click

from taiyaku.files.encodings import decoding

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="taiyaku.db",
    show_default=True,
    help="The database.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)


encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of the files that are not Unicode, such as cp932.  [default: detected]"
)


def reads_files(command: Callable) -> Callable:
    """Gives a command `--encoding`, for every file that it reads."""

    @encoding_option
    @functools.wraps(command)
    def decoded(*args: object, encoding: str | None, **values: object) -> None:
        with decoding(encoding):
            command(*args, **values)

    return decoded


def printable(text: str) -> str:
    """A listing's text must not steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", " ", text)


def column_option(names: tuple[str, ...], repeatable: str = "", more_help: str = "") -> Callable:
    """`--column NAME=HEADER`, which a command receives as the pairs `columns`."""

    def parse(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        pairs = tuple(
            (ours.strip().lower(), theirs.strip()) for ours, _, theirs in (value.partition("=") for value in values)
        )
        for value, (ours, theirs) in zip(values, pairs, strict=True):
            if ours not in names or not theirs:
                raise click.BadParameter(f"{value!r} is not NAME=HEADER, where NAME is one of {', '.join(names)}")
            if ours != repeatable and sum(ours == other for other, _ in pairs) > 1:
                raise click.BadParameter(f"{ours} is named twice")
        return pairs

    help = f"Where a table has one of {', '.join(names)}. {more_help}".strip()
    return click.option("--column", "columns", metavar="NAME=HEADER", multiple=True, callback=parse, help=help)
