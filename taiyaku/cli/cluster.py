"""The `cluster` command."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.options import EXISTING_FILE, reads_files, seed_option
from taiyaku.clustering.options import INVENTORIES, METHODS, PRESETS, SIMILARITIES, Options

checkpoint_option = click.option(
    "--checkpoint",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder where a long job saves its progress, to go on from if it is killed.  [default: your cache]",
)
preset_option = click.option(
    "--preset",
    type=click.Choice(PRESETS),
    help="Fukumoto and Suzuki's method: Dice, the top 20% of pairs, γ = 1, their annealer and 1,000 restarts.",
)
threshold_option = click.option(
    "--threshold",
    type=float,
    metavar="SHARE",
    help="bcos, dice, jaccard: a feature is present from this share of a word's count.  [default: its mean share]",
)
restarts_option = click.option(
    "--restarts",
    type=click.IntRange(1, 10**8),
    metavar="M",
    help="How often to anneal.  [default: 10 to 1,000, by size]",
)
hard_option = click.option("--hard", is_flag=True, help="One cluster a word: the partition of lowest energy.")
min_frequency_option = click.option(
    "--min-frequency",
    type=click.FloatRange(0),
    default=0,
    metavar="N",
    help="Leave out the words whose counts sum to less.",
)


@click.command()
@click.argument("features", type=EXISTING_FILE, required=False)
@click.option("--graph", type=EXISTING_FILE, help="In place of FEATURES, edges: source, target and maybe weight.")
@click.option("--labels", type=EXISTING_FILE, help="Known classes: a table of word and class.")
@click.option(
    "--inventory",
    type=click.Choice(INVENTORIES),
    help="Take further labels from your NLTK data.",
)
@min_frequency_option
@click.option("--method", type=click.Choice(METHODS), default="rb", show_default=True, help="RB, or the EM baseline.")
@preset_option
@click.option(
    "--similarity", type=click.Choice(SIMILARITIES, case_sensitive=False), help="How to compare words.  [default: pmi]"
)
@threshold_option
@click.option("--neighbours", type=int, metavar="K", help="Link each word to its K most similar.  [default: 7]")
@click.option("--keep", type=float, metavar="SHARE", help="Or link this share of all pairs, the most similar.")
@click.option("--gamma", type=float, metavar="G", help="Larger gives smaller clusters.  [default: from the data]")
@restarts_option
@hard_option
@click.option("--levels", type=click.IntRange(1, 20), default=1, metavar="N", help="Cluster the clusters, to N levels.")
@click.option("--clusters", type=int, metavar="K", help="EM: how many in all.  [default: the labels' classes]")
@click.option("--explain", is_flag=True, help="Add why each word is in its cluster: its neighbours and features.")
@click.option(
    "--describe",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the features that hold each cluster together to this file.",
)
@seed_option
@checkpoint_option
@reads_files
def cluster(
    features: Path | None,
    graph: Path | None,
    labels: Path | None,
    inventory: str | None,
    min_frequency: float,
    explain: bool,
    describe: Path | None,
    checkpoint: Path | None,
    **settings: Any,
) -> None:
    """Find word classes, known and new, by semi-supervised RB clustering.

    FEATURES is a table of word, feature and count, such as `frames` prints. Prints word, cluster and weight; a
    polysemous word has several rows. A cluster has the name of its labelled words' class, or else is new-1, new-2...

    \b
    Example:
      taiyaku cluster features.tsv --labels known.tsv > clusters.tsv
      taiyaku cluster features.tsv --min-frequency 20 --explain --describe cohesion.tsv
      taiyaku cluster --graph edges.tsv --hard
      mpiexec -n 8 taiyaku cluster features.tsv --preset paper
    """
    if describe and graph:
        raise click.UsageError("--describe needs FEATURES, so it cannot go with --graph.")
    if describe and describe.exists() and any(path and describe.samefile(path) for path in (features, labels)):
        raise click.UsageError(f"--describe would overwrite {describe}, which is an input.")
    options = Options(**settings)
    from taiyaku.files.output import replacing, write_table
    from taiyaku.parallel import checkpoints
    from taiyaku.pipeline.jobs.cluster import DESCRIPTION_HEADER, find_classes

    with checkpoints(checkpoint):
        found = find_classes(features, graph, options, labels=labels, inventory=inventory, min_frequency=min_frequency)
        header, rows = found.table(explain)
        write_table(sys.stdout, header, ([_joined(cell) for cell in row] for row in rows) if explain else rows)
        if describe:
            with replacing(describe) as stream, io.TextIOWrapper(stream, "utf-8", newline="") as text:
                write_table(text, DESCRIPTION_HEADER, found.description())


def _joined(cell: object) -> object:
    return "; ".join(cell) if isinstance(cell, list) else cell
