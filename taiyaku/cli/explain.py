"""`taiyaku explain`."""

from pathlib import Path

import click

from taiyaku.cli.options import db_option, printable

SHOWN = 10


@click.command()
@click.argument("word")
@click.option("--url", help="Also explain the choice in this document.")
@db_option
def explain(word: str, url: str | None, db: Path) -> None:
    """Show why a word was translated as it was.

    \b
    Example:
        taiyaku explain 震源 --url https://yure-map.example/
    """
    from taiyaku.db.connection import connect
    from taiyaku.pipeline.results import explain as explaining

    with connect(db) as connection:
        found = explaining.explain(connection, word, url)
    lines = [found.word, "  overall  dictionary  nearby  mined"]
    lines += [
        f"  {s.probability:7.2f}  {s.dictionary:10.2f}  {s.nearby:6.2f}  {s.mined:5.2f}"
        f"  {s.translation} ({s.origin}, sense {s.sense})"
        for s in found.senses[:SHOWN]
    ]
    if found.mates:
        lines.append("In its concepts: " + ", ".join(f"{mate} ({gloss or 'unknown'})" for mate, gloss in found.mates))
    if found.choice:
        lines.append(f"In {url}: {found.choice[0]} ({found.choice[1]:.2f})")
        lines += [f"  {n.share:.2f}  {', '.join(n.uses)} in {n.name}" for n in found.neighbours[:SHOWN]]
    for line in lines:
        click.echo(printable(line))
