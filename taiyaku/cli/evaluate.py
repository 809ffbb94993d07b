"""`taiyaku evaluate`."""

import sys
from pathlib import Path

import click

from taiyaku.cli.options import EXISTING_FILE, LINK_ROLES, column_option, db_option, reads_files, seed_option


@click.command()
@click.argument("reference", type=EXISTING_FILE, required=False)
@db_option
@click.option("--errors", is_flag=True, help="List the wrong links in place of the figures.")
@click.option(
    "--folds",
    type=click.IntRange(1, 20),
    default=2,
    show_default=True,
    help="Without REFERENCE, hold back one in this many altlang links at a time.",
)
@column_option(*LINK_ROLES)
@seed_option
@reads_files
def evaluate(
    reference: Path | None, db: Path, errors: bool, folds: int, columns: tuple[tuple[str, str], ...], seed: int
) -> None:
    """Score the category links.

    REFERENCE is a table of right links: ja, en, and optionally relation. Without it, the editors' altlang links of a
    DMOZ source are held back in turn. The database is not changed.

    \b
    Example:
        taiyaku evaluate checked-links.tsv --db shop.db
    """
    from taiyaku.directories.alignment.scoring import Figure, figures
    from taiyaku.files.output import write_table
    from taiyaku.pipeline.results.evaluate import ERROR_COLUMNS, against_editors, against_reference

    result = against_reference(db, reference, columns) if reference else against_editors(db, folds, seed)
    if errors:
        write_table(sys.stdout, ERROR_COLUMNS, result.errors())
    else:
        write_table(sys.stdout, Figure._fields, figures(result.answers))
