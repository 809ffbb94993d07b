"""The `cluster` command."""

import sys
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.options import EXISTING_FILE, reads_files, seed_option
from taiyaku.clustering.options import METHODS, PRESETS, SIMILARITIES, Options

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

_FEATURE_OPTIONS = ("similarity", "threshold", "keep", "neighbours")
_RB_OPTIONS = (*_FEATURE_OPTIONS, "gamma", "restarts")


@click.command()
@click.argument("features", type=EXISTING_FILE, required=False)
@click.option("--graph", type=EXISTING_FILE, help="In place of FEATURES, edges: source, target and maybe weight.")
@click.option("--labels", type=EXISTING_FILE, help="Known classes: a table of word and class.")
@click.option(
    "--inventory",
    type=click.Choice(["verbnet", "wordnet-verbs", "wordnet-nouns"]),
    help="Take further labels from your NLTK data.",
)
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
@seed_option
@checkpoint_option
@reads_files
def cluster(
    features: Path | None,
    graph: Path | None,
    labels: Path | None,
    inventory: str | None,
    checkpoint: Path | None,
    **settings: Any,
) -> None:
    """Find word classes, known and new, by semi-supervised RB clustering.

    FEATURES is a table of word, feature and count, such as `frames` prints. Prints word, cluster and weight; a
    polysemous word has several rows. A cluster has the name of its labelled words' class, or else is new-1, new-2...

    \b
    Example:
      taiyaku cluster features.tsv --labels known.tsv > clusters.tsv
      taiyaku cluster --graph edges.tsv --hard
      mpiexec -n 8 taiyaku cluster features.tsv --preset paper
    """
    source = features or graph
    if not source or (features and graph):
        raise click.UsageError("Give either FEATURES or --graph.")
    if graph and settings["method"] == "em":
        raise click.UsageError("EM needs FEATURES, not --graph.")
    if graph and (given := [name for name in _FEATURE_OPTIONS if settings[name] is not None]):
        raise click.UsageError(f"--{given[0]} builds a graph from FEATURES, so it cannot go with --graph.")
    options = Options(**settings)
    from taiyaku.files.output import write_table
    from taiyaku.parallel import checkpoints
    from taiyaku.pipeline.jobs.cluster import cluster_table
    from taiyaku.progress import log

    if options.method == "em" and (given := [name for name in _RB_OPTIONS if settings[name] is not None]):
        log.warning("EM has no use for --%s", ", --".join(given))
    with checkpoints(checkpoint):
        header, rows = cluster_table(source, options, graph=bool(graph), labels=labels, inventory=inventory)
        write_table(sys.stdout, header, rows)
