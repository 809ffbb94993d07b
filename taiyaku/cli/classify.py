"""`taiyaku classify`."""

import sys
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import cast

import click

from taiyaku.cli.options import column_option, db_option, reads_files


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@db_option
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    metavar="ITEMS",
    help="A table with the columns id, and title or text. Or a .txt file with an item on each line.",
)
@column_option("id", "title", "text", "lang")
@click.option("--into", type=click.Choice(["ja", "en"]), help="The tree. Default: that of the other language.")
@click.option("--lang", type=click.Choice(["ja", "en"]), help="The items' language. Default: told from each item.")
@click.option("--all", "every", is_flag=True, help="The best five places of every item.")
@click.option("--format", "format_name", type=click.Choice(["tsv", "csv", "jsonl"]), default="tsv", show_default=True)
@reads_files
def classify(
    texts: tuple[str, ...],
    db: Path,
    file: Path | None,
    columns: tuple[tuple[str, str], ...],
    into: str | None,
    lang: str | None,
    every: bool,
    format_name: str,
) -> None:
    """Place new text in either tree, and say why.

    With neither TEXT nor --file, it answers each line of standard input as it comes, or reads a table from there. An
    item that fits no category has the status `nowhere`.

    \b
    Examples:
        taiyaku classify 火山の噴火を監視する研究所
        taiyaku classify --file new-products.xlsx --into en > placed.tsv
    """
    from taiyaku.db.connection import connect
    from taiyaku.db.reading import snapshot
    from taiyaku.files.formats.common import Export
    from taiyaku.pipeline.results import items
    from taiyaku.pipeline.results.classify import Classifiers
    from taiyaku.pipeline.results.export import FORMATS

    if texts and file:
        raise click.UsageError("give either TEXT or --file")
    if texts:
        batches = items.batches(items.as_items(texts))
    elif file and file != Path("-"):
        batches = items.batches(items.read_file(file, dict(columns)))
    else:
        batches = items.read_stream(cast(BufferedIOBase, sys.stdin.buffer), dict(columns))

    def rows(batches: Iterable[list[items.Item]]) -> Iterator[items.Placement]:
        for batch in batches:
            yield from classifiers.classify(connection, batch, into, lang, every)
            sys.stdout.buffer.flush()

    with connect(db) as connection, snapshot(connection):
        classifiers = Classifiers(connection)
        answers = rows(chain([next(batches, [])], batches))  # a file that is refused gets no header
        FORMATS[format_name].write(
            sys.stdout.buffer, Export("classify", list(items.Placement._fields), answers, [], {})
        )
