"""The `cluster` command."""

from pathlib import Path

import click

checkpoint_option = click.option(
    "--checkpoint",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder where a long job saves its progress, to go on from if it is killed.  [default: your cache]",
)
