"""The `frames` command."""

import sys
from pathlib import Path

import click

from taiyaku.cli.options import EXISTING_FILE, reads_files
from taiyaku.lexicon.text.frames.clause import KINDS


@click.command()
@click.argument("paths", metavar="[TEXT]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--lang", type=click.Choice(["ja", "en"]), required=True, help="The language of the text.")
@click.option("--db", type=EXISTING_FILE, help="Read this database's documents in place of files.")
@click.option(
    "--features",
    "kinds",
    type=click.Choice(KINDS),
    multiple=True,
    help="What to count: whole frames, their single slots, or the nouns that head arguments. May be repeated.  "
    "[default: head for ja; all three for en]",
)
@click.option("--min-count", type=click.IntRange(1), default=1, show_default=True, help="Leave out rarer rows.")
@reads_files
def frames(paths: tuple[Path, ...], lang: str, db: Path | None, kinds: tuple[str, ...], min_count: int) -> None:
    """Count what each verb takes, for `cluster` and `cocluster`.

    TEXT is a file of raw text or CoNLL-U, or a folder of them. Prints word, feature and count. When only heads are
    counted, verb, noun and case follow, so that `cocluster` reads the same table.

    \b
    Example:
      taiyaku frames novels/ --lang en > features.tsv
      taiyaku frames --db taiyaku.db --lang ja > triples.tsv
    """
    if bool(paths) == bool(db):
        raise click.UsageError("Give either TEXT files or --db.")
    from taiyaku.files.output import write_table
    from taiyaku.pipeline.jobs.frames import frames_table

    write_table(sys.stdout, *frames_table(paths, db, None, lang, kinds, min_count))
