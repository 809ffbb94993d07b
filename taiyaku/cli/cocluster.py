"""The `cocluster` command."""

import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from taiyaku.cli.cluster import checkpoint_option
from taiyaku.cli.options import EXISTING_FILE, reads_files

_METHOD_OF = {"tightness": "neighbours", "without": "neighbours", "discount": "takeuchi", "max_links": "takeuchi"}


@click.command()
@click.argument("triples", type=EXISTING_FILE)
@click.option(
    "--method",
    type=click.Choice(["neighbours", "takeuchi"]),
    default="neighbours",
    show_default=True,
    help="Grow each verb's cluster from its most similar verbs, or prune it by Aizawa's δI as Takeuchi does.",
)
@click.option("--pairs", type=EXISTING_FILE, help="Verbs that belong together: a table of verb and partner.")
@click.option(
    "--max-verbs", type=click.IntRange(2, 1000), help="The most verbs in a cluster.  [default: 10; takeuchi: 50]"
)
@click.option(
    "--tightness",
    type=click.FloatRange(0, 10),
    default=0.6,
    show_default=True,
    help="neighbours: higher gives fewer, purer clusters.",
)
@click.option(
    "--without",
    type=click.Choice(["spelling", "glosses"]),
    multiple=True,
    help="neighbours: ignore this evidence about Japanese words. May be repeated.",
)
@click.option(
    "--dictionary",
    "dictionaries",
    type=EXISTING_FILE,
    multiple=True,
    help="neighbours: take glosses from this file in place of the built-in JMdict. May be repeated.",
)
@click.option(
    "--discount",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.5,
    show_default=True,
    help="takeuchi: Aizawa's δ. Smaller gives fewer, smaller clusters.",
)
@click.option(
    "--max-links",
    type=click.IntRange(1),
    help="takeuchi: drop words with more links.  [default: the top 0.5% of each side, if over 50]",
)
@checkpoint_option
@reads_files
def cocluster(
    triples: Path,
    pairs: Path | None,
    without: tuple[str, ...],
    dictionaries: tuple[Path, ...],
    checkpoint: Path | None,
    **options: Any,
) -> None:
    """Find overlapping groups of verbs, each with the nouns that they share.

    TRIPLES is a table of verb, noun, case and count, such as `frames` prints. Prints cluster, kind (verb or noun),
    word and case, the strongest cluster first.

    \b
    Example:
      taiyaku cocluster triples.tsv > clusters.tsv
      mpiexec -n 8 taiyaku cocluster triples.tsv --method takeuchi --discount 0.3
    """
    for name, method in _METHOD_OF.items():
        if (
            method != options["method"]
            and click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT
        ):
            raise click.UsageError(f"--{name.replace('_', '-')} needs --method {method}.")
    from taiyaku.clustering.cocluster.clusters import CoclusterOptions
    from taiyaku.files.output import write_table
    from taiyaku.parallel import checkpoints
    from taiyaku.pipeline.jobs.cocluster import HEADER, cocluster_rows
    from taiyaku.pipeline.settings import Settings

    with checkpoints(checkpoint):
        rows = cocluster_rows(triples, CoclusterOptions(**options), pairs, without, Settings(dictionaries=dictionaries))
    write_table(sys.stdout, HEADER, rows)
