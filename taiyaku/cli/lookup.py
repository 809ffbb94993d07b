"""`taiyaku lookup`."""

import io
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taiyaku.cli.options import db_option, printable
from taiyaku.db.concepts import ConceptEntry, spelt_out

if TYPE_CHECKING:
    from taiyaku.db.entries import Entry, Translation
    from taiyaku.pipeline.results.lookup import Lookup

SHOWN_SENSES = 8
SHOWN_CHARS = 160
LEAST_FOR_AN_EXAMPLE = 0.5  # the confidence of any translation but the best


def _around(text: str, word: str) -> str:
    start = max(0, min(text.lower().find(word.lower()) - SHOWN_CHARS // 2, len(text) - SHOWN_CHARS))
    return "…" * (start > 0) + printable(text[start : start + SHOWN_CHARS]) + "…" * (start + SHOWN_CHARS < len(text))


def _line(number: str, found: "Translation") -> str:
    notes = [f"sense {found.sense}"] if found.sense and found.origin == "dictionary" else []
    notes += [{"mined": "new"}.get(found.origin, found.origin)] if found.origin != "dictionary" else []
    notes += ["accepted"] if found.status == "accepted" else []
    notes += found.categories[:2]
    aside = click.style(printable(f"  {', '.join(notes)}"), dim=True) if notes else ""
    return f"    {number}{printable(found.text)}{aside}"


def _entry(entry: "Entry") -> Iterator[str]:
    """The only number shown is a confidence, which only what the documents bear out has."""
    reading = f" [{entry.reading}]" if entry.reading and entry.reading != entry.word else ""
    yield click.style(printable(entry.word), bold=True) + printable(reading)
    ruled = [each for each in entry.dictionary if each.origin == "glossary" and each.confidence is None]
    groups = {
        "in your glossary": ruled,
        "in the documents": entry.in_use(),
        "in the dictionary": [each for each in entry.dictionary if each.confidence is None and each not in ruled],
        "guessed": entry.guessed,
    }
    for title, found in groups.items():
        if found:
            yield f"  {title}"
        for place, each in enumerate(found[:SHOWN_SENSES]):
            yield _line("" if each.confidence is None else f"{each.confidence:.2f}  ", each)
            ja, en = (entry.word, each.text) if entry.lang == "ja" else (each.text, entry.word)
            for example in each.examples[: place == 0 or (each.confidence or 0) >= LEAST_FOR_AN_EXAMPLE]:
                yield f"          > {_around(example.ja, ja)}"
                yield f"          > {_around(example.en, en)}"
        if len(found) > SHOWN_SENSES:
            yield f"    and {len(found) - SHOWN_SENSES} more, which --json gives"
    yield from _concepts(entry.concepts)


def _concepts(concepts: list[ConceptEntry]) -> Iterator[str]:
    """A word's only pair is no news."""
    if sum(len(concept.ja) + len(concept.en) for concept in concepts) > 2:
        yield "  concepts, the preferred terms first"
        for concept in concepts:
            where = click.style(printable(f"  {', '.join(concept.categories[:2])}"), dim=True)
            yield printable(f"    {spelt_out(concept.ja, concept.en)}") + where


def _best(entry: "Entry") -> str:
    if used := entry.in_use():
        return f"{used[0].text} ({used[0].confidence:.2f})"
    return f"{entry.dictionary[0].text} (dictionary)" if entry.dictionary else f"{entry.guessed[0].text} (guessed)"


def _lines(result: "Lookup") -> Iterator[str]:
    partial = [entry for entry in result.entries if entry.match in ("prefix", "substring")]
    for entry in result.entries:
        if entry not in partial:
            yield from _entry(entry)
    if partial:
        yield click.style(f"Words with {printable(result.query)}", bold=True)
    for entry in partial:
        yield printable(f"  {entry.word}  {_best(entry)}")
    for category in result.categories:
        yield click.style(f"Category {printable(category.path)}", bold=True)
        for link in category.counterparts:
            yield printable(f"    {link.confidence:.2f}  {link.path}  {link.relation}, {link.status}")
        if not category.counterparts:
            yield "    no counterpart"
    if not result.entries and not result.categories:
        hint = f" Did you mean: {', '.join(result.suggestions)}?" if result.suggestions else ""
        yield printable(f"Nothing found for {result.query}.{hint}")


@click.command()
@click.argument("word", nargs=-1)
@db_option
@click.option("--category", metavar="PATH", help="Only translations found in this category or below it.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Only results this confident.")
@click.option("--exact", is_flag=True, help="Leave out words that only contain WORD.")
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="Words to show.")
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each query.")
def lookup(word: tuple[str, ...], db: Path, as_json: bool, **choices: Any) -> None:
    """Show the translations of a word, or the counterpart of a category.

    WORD is Japanese or English: a word in any form or spelling, a reading, a part of a word, or a category's name or
    path. Without WORD, or with -, each line of standard input is looked up.

    \b
    Examples:
        taiyaku lookup 降灰予報
        taiyaku lookup storm surge --min-confidence 0.5
        taiyaku lookup --exact --json < words.txt
    """
    from taiyaku.db.connection import connect
    from taiyaku.pipeline.results.lookup import look_up

    if not word and sys.stdin.isatty():
        raise click.UsageError("give a WORD, or a list of words on standard input")
    with connect(db) as connection:
        for place, query in enumerate(_listed() if word in ((), ("-",)) else [" ".join(word)]):
            result = look_up(connection, query, **choices)
            if as_json:
                click.echo(json.dumps(asdict(result), ensure_ascii=False))
            else:
                click.echo("\n" * (place > 0) + "\n".join(_lines(result)))


def _listed() -> Iterator[str]:
    from taiyaku.files.streams import as_text

    yield from filter(None, map(str.strip, as_text(io.BytesIO(sys.stdin.buffer.read()), "standard input")))
