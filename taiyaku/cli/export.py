"""`taiyaku export`."""

import sys
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.options import db_option
from taiyaku.progress import log

# Named again here so that `--help` imports none of the work.
EXPORT_NAMES = [
    *("terms", "categories", "unmatched", "placements", "directory", "documents", "sentences", "translations"),
    *("changes", "decisions", "dormant", "consistency"),
]
FORMAT_NAMES = [
    *("tsv", "csv", "xlsx", "jsonl", "tbx", "pairs", "mecab", "sssom", "skos", "alignment", "tmx", "curlie", "site"),
]


@click.command()
@click.argument("what", type=click.Choice(EXPORT_NAMES), metavar="WHAT")
@db_option
@click.option("--all", is_flag=True, help="The best few candidates of every item.")
@click.option("--best", is_flag=True, help="The best candidate of every item, with the doubtful ones marked.")
@click.option("--accepted", is_flag=True, help="Only what a reviewer accepted.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="In place of the usual 0.9.")
@click.option("--category", metavar="PATH", help="Only this category, of either language, and those below it.")
@click.option("--new", is_flag=True, help="Only term pairs that the dictionary lacks.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the N terms that belong most to the field.")
@click.option("--min-frequency", type=click.IntRange(1), metavar="N", help="Only terms that occur N times or more.")
@click.option(
    "--lang",
    type=click.Choice(["ja", "en"]),
    help="The side, for categories and translations (default: ja), placements and unmatched.",
)
@click.option(
    "--into",
    type=click.Choice(["ja", "en"]),
    help="The directory's tree, or the language that sentences are translated into. Default: en.",
)
@click.option("--format", "format_name", type=click.Choice(FORMAT_NAMES), help="Default: by the file's name, or tsv.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
@click.option("--ja-base", metavar="IRI", help="What stands before a Japanese category's id in sssom, skos, alignment.")
@click.option("--en-base", metavar="IRI", help="The same for English categories.")
def export(
    what: str,
    db: Path,
    format_name: str | None,
    output: Path | None,
    ja_base: str | None,
    en_base: str | None,
    **choices: Any,
) -> None:
    """Write results as a table, a termbase, a mapping or a merged directory.

    WHAT is terms, categories, unmatched, placements, directory, documents, sentences, translations, consistency,
    changes, decisions or dormant (the decisions that apply to nothing now).

    An export holds what a reviewer accepted and what has a confidence of 0.9 or more, and never
    what a reviewer rejected. The directory holds every listing, and changes every difference. Consistency lists the
    sentences that translate a term in another way than usual, or than the glossary.

    \b
    Examples:
        taiyaku export terms --category 地球科学 --top 100 -o geology.tbx
        taiyaku export consistency -o to-check.xlsx
        taiyaku export categories --best -o links.xlsx
        taiyaku export directory --into en --format site -o merged
    """
    from taiyaku.db.connection import connect
    from taiyaku.db.exports import Selection
    from taiyaku.pipeline.results import export as writing

    bases = {"ja": ja_base or writing.DEFAULT_BASES["ja"], "en": en_base or writing.DEFAULT_BASES["en"]}
    target = sys.stdout.buffer if output in (None, Path("-")) else output
    selection = Selection(**choices)
    with connect(db) as connection:
        count = writing.export(connection, what, target, selection, format_name, bases)
    if isinstance(target, Path):
        log.info("Wrote %s rows to %s.", f"{count:,}", target)
    has_doubts = what in ("terms", "categories", "placements", "documents", "sentences")
    if not count and has_doubts and not (selection.all or selection.accepted):
        log.info("No row was confident enough; --all gives the doubtful ones too.")
