"""The `score` and `sweep` commands."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.cluster import (
    checkpoint_option,
    hard_option,
    min_frequency_option,
    preset_option,
    restarts_option,
    threshold_option,
)
from taiyaku.cli.options import EXISTING_FILE, reads_files, seed_option
from taiyaku.clustering.options import METHODS, SIMILARITIES, Options


def list_option(name: str, kind: click.ParamType, description: str, default: str | None = None) -> Callable[..., Any]:
    """An option whose values are given with commas between them, or by repeating it."""

    def split(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[Any]:
        return list(dict.fromkeys(kind(item.strip(), option, context) for text in given for item in text.split(",")))

    defaults = [default] if default else []
    return click.option(
        name,
        multiple=True,
        callback=split,
        default=defaults,
        show_default=bool(default),
        metavar="A,B,...",
        help=description,
    )


@click.command()
@click.argument("clusters", type=EXISTING_FILE, nargs=-1, required=True)
@click.argument("classes", type=EXISTING_FILE)
@click.option("--exclude", type=EXISTING_FILE, help="Leave out this table's words, such as those given as labels.")
@reads_files
def score(clusters: tuple[Path, ...], classes: Path, exclude: Path | None) -> None:
    """Score clusters against your own classes.

    Each of CLUSTERS is a table of word and cluster, and CLASSES one of word and class. Prints a row for each, with
    what the same clusters would score by chance. Only the words of CLASSES count.

    \b
    Example:
      taiyaku score rb.tsv em.tsv classes.tsv --exclude known.tsv
    """
    from taiyaku.files.output import write_table
    from taiyaku.pipeline.jobs.score import HEADER, score_rows

    write_table(sys.stdout, HEADER, score_rows(clusters, classes, exclude))


@click.command()
@click.argument("features", type=EXISTING_FILE)
@click.argument("classes", type=EXISTING_FILE)
@list_option("--method", click.Choice(METHODS), "Methods to compare.", "rb,em")
@list_option("--similarity", click.Choice(SIMILARITIES, case_sensitive=False), f"Any of {', '.join(SIMILARITIES)}.")
@list_option("--keep", click.FLOAT, "Shares of all pairs to link.")
@list_option("--neighbours", click.INT, "Or numbers of neighbours to link.")
@list_option("--gamma", click.FLOAT, "Values of γ.")
@list_option("--labelled", click.FloatRange(0, 1), "Shares of the words whose classes are given as labels.", "0.1")
@click.option("--draws", type=click.IntRange(1), default=10, show_default=True, help="Random sets of labels to try.")
@click.option(
    "--plots", type=click.Path(file_okay=False, path_type=Path), help="Draw each varied setting into this folder."
)
@min_frequency_option
@preset_option
@threshold_option
@restarts_option
@hard_option
@seed_option
@checkpoint_option
@reads_files
def sweep(
    features: Path,
    classes: Path,
    draws: int,
    min_frequency: float,
    plots: Path | None,
    checkpoint: Path | None,
    **given: Any,
) -> None:
    """Cluster under every combination of some settings, and score each.

    Clusters the words of CLASSES by their FEATURES, with a random share of them labelled. Prints a row for each
    combination, with mean scores over the draws. A setting that is left out has its default in `cluster`.

    \b
    Example:
      taiyaku sweep features.tsv classes.tsv --labelled 0.05,0.1,0.2 --plots plots
      taiyaku sweep features.tsv classes.tsv --preset paper --similarity dice,js --gamma 0.8,1,1.2
    """
    grid = {name: values for name, values in given.items() if isinstance(values, list)}
    base = Options(**{name: value for name, value in given.items() if name not in grid})
    from taiyaku.files.output import write_table
    from taiyaku.parallel import checkpoints
    from taiyaku.pipeline.jobs.sweep import HEADER, sweep_rows
    from taiyaku.progress import log

    if plots:  # before the long work, since either can fail
        from taiyaku.pipeline.jobs.sweep_plots import plot_sweep

        plots.mkdir(parents=True, exist_ok=True)
    with checkpoints(checkpoint):
        rows = sweep_rows(features, classes, base, grid, draws, min_frequency)
        write_table(sys.stdout, HEADER, [list(row.values()) for row in rows])
    if plots:
        drawn = plot_sweep(rows, plots)
        log.info("Drew %s", ", ".join(map(str, drawn)) or "nothing: give a setting two values or more")
