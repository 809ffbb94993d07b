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


# What `--column` may name in each kind of table.
VERDICT_ROLES = ("decision", "correction", "status", "forbidden", "fuzzy")
SOURCE_ROLES = (
    *("lang", "category", "categories", "category_id", "parent", "code"),
    *("url", "id", "title", "text", "synonyms", "definition"),
)
GLOSSARY_ROLES = ("ja", "en", "reading", *VERDICT_ROLES)
LINK_ROLES = ("ja", "en", "ja_id", "en_id", "relation", *VERDICT_ROLES)


def column_option(*roles: str, more_help: str = "") -> Callable:
    """`--column NAME=HEADER`, which a command receives as the pairs `columns`."""
    names = ", ".join(dict.fromkeys(roles))

    def parse(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        parts = [value.partition("=") for value in values]
        for value, (ours, equals, _) in zip(values, parts, strict=True):
            if ours.strip().lower() not in roles or not equals:
                raise click.BadParameter(f"{value!r} is not NAME=HEADER, where NAME is one of {names}")
        return tuple((ours.strip().lower(), theirs.strip()) for ours, _, theirs in parts)

    help = f"Where a table has one of {names}. HEADER may be a column's number, or empty for none. {more_help}".strip()
    return click.option("--column", "columns", metavar="NAME=HEADER", multiple=True, callback=parse, help=help)
