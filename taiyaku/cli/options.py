"""Options that several commands share."""

from pathlib import Path

import click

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
