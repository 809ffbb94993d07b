"""`taiyaku concordance`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.options import db_option, printable


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--with", "translation", metavar="TEXT", help="Only pairs that have this on the other side.")
@click.option("--category", metavar="PATH", help="Only this category and those below it.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="Of a pair.  [default: 0.5]")
@click.option("--exact", is_flag=True, help="No inflected forms.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most pairs to show.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@db_option
def concordance(words: tuple[str, ...], as_json: bool, db: Path, **options: Any) -> None:
    """Show a word or phrase of either language in its sentences, with their translations.

    \b
    Examples:
        taiyaku concordance 震源
        taiyaku concordance "layer mask" --with レイヤーマスク
    """
    from taiyaku.db.connection import connect
    from taiyaku.lexicon.memory.patterns import search_pattern
    from taiyaku.pipeline.results import concordance as searching

    text = " ".join(words)
    with connect(db) as connection:
        found = searching.concordance(connection, text, **options)
    if as_json:
        click.echo(json.dumps(asdict(found), ensure_ascii=False))
    if not found.lines:
        raise click.ClickException(f"no sentence has {text!r}")
    pattern = search_pattern(text, options["exact"])
    for line in [] if as_json else found.lines:
        for sentence in filter(None, (line.ja, line.en)):
            click.echo(pattern.sub(lambda match: click.style(match[0], bold=True), printable(sentence)))
        sureness = "no counterpart" if line.confidence is None else f"{line.confidence:.2f}"
        places = dict.fromkeys(filter(None, (line.ja_url, line.en_url)))
        notes = [sureness, *places, *[f"and {line.count - 1:,} more"] * (line.count > 1)]
        click.secho(f"    {printable('  '.join(notes))}\n", dim=True)
    if found.total > len(found.lines):
        click.echo(f"{len(found.lines):,} of {found.total:,} pairs; --limit shows more", err=True)
