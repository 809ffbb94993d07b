"""What a crawl would do. It is the crawl itself, on a temporary copy of the database."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from taiyaku.conventions import LANGUAGES
from taiyaku.db import collection, decisions, sources, versions
from taiyaku.db.connection import connect, exists, temporary_copy
from taiyaku.db.transactions import transaction
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.pipeline.stages import crawl_plan
from taiyaku.pipeline.stages.intake import Intake
from taiyaku.pipeline.stages.replacing import UnclearEditionError

TOPS, CHILDREN, LISTINGS = 10, 5, 3
WIDTH = 100


def preview(path: Path, named: Sequence[str], options: CrawlOptions) -> Iterator[str]:
    """The lines of a report. Only the cache is written to, if a source has to be fetched."""
    with connect(path, untouched=True) if exists(path) or not named else closing(versions.empty_database()) as stored:
        named, options = crawl_plan.resumed(stored, named, options)
        refresh = not (named or options.forget)
        orders = crawl_plan.named(stored, named, options)
        orders = crawl_plan.orders(stored, named, options, refresh) or orders
        db = temporary_copy(stored)
    with closing(db):
        before, intake = collection.sizes(db), Intake(orders, options)
        refusal = None
        with transaction(db):
            try:
                effects = intake.store(db)
            except UnclearEditionError as error:  # what was read helps to answer it
                effects, refusal = [], error
        yield from intake.account() or ["No source has changed"] * (not orders)
        ids = [source.id for name, source in sources.read(db).items() if name in {order.name for order in orders}]
        for lang in LANGUAGES:
            yield from _side(db, ids, lang)
        if refusal:
            raise TaiyakuError(f"the crawl would stop: {refusal}")
        yield from ("", "The crawl would leave", *_totals(db, before))
        if effects:
            yield from ("", "It would report", *(f"  {effect}" for effect in effects))


def _side(db: sqlite3.Connection, ids: list[int], lang: str) -> Iterator[str]:
    sample = sources.sample(db, ids, lang, LISTINGS)
    if not sample.paths:
        return
    children: dict[str, list[str]] = {}
    for path, parent in sample.paths:
        children.setdefault(parent or "", []).append(path)
    yield from ("", f"{LANGUAGES[lang]}: categories {len(sample.paths):,}, listings {sample.total:,}")
    for top in children[""][:TOPS]:
        names = [path.removeprefix(f"{top}/") for path in children.get(top, [])]
        below = " | ".join(names[:CHILDREN]) + f" and {len(names) - CHILDREN:,} more" * (len(names) > CHILDREN)
        yield f"  {top}" + f" > {below}" * bool(names)
    if len(children[""]) > TOPS:
        yield f"  and {len(children['']) - TOPS:,} more at the top"
    for path, url, title, text in sample.listings:
        yield from ("", f"  {_cut(title) or '(no title)'}", f"    in {path}, as {_cut(url)}")
        yield from [f"    {_cut(text)}"] * bool(text)


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= WIDTH else f"{text[: WIDTH - 1]}…"


def _totals(db: sqlite3.Connection, before: dict[str, tuple[int, int]]) -> Iterator[str]:
    for lang, counts in collection.sizes(db).items():
        figures = (
            f"{what} {now:,}" + f" (now {was:,})" * (0 < was != now)
            for what, now, was in zip(("categories", "listings"), counts, before[lang], strict=True)
        )
        yield f"  {LANGUAGES[lang]}: {', '.join(figures)}"
    if dormant := decisions.dormant_count(db):
        yield f"  Decisions that apply to nothing: {dormant:,}"
