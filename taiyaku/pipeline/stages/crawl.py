"""The crawl stage: sources in, categories and documents out. Readers are imported only when there is work."""

import sqlite3
from collections.abc import Sequence

from taiyaku.db import decisions, runs
from taiyaku.db.transactions import transaction
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.pipeline.stages.crawl_plan import Order
from taiyaku.progress import log


def crawl(db: sqlite3.Connection, orders: Sequence[Order], options: CrawlOptions) -> dict[str, object]:
    """Read the sources into the database, all or nothing, and then fetch the listed sites if that is asked for."""
    from taiyaku.pipeline.stages.intake import Intake

    intake = Intake(orders, options)
    with transaction(db):
        notes = intake.store(db)
        runs.ask(db, {"crawl": None})
    intake.finish()
    for note in intake.account() + notes:
        log.warning(note)
    summary = sizes(db) | intake.summary()
    if dormant := decisions.dormant_count(db):
        summary["dormant decisions"] = dormant
        log.warning("Decisions that apply to nothing now: %s; `taiyaku export dormant` lists them", f"{dormant:,}")
    if options.fetch or options.refetch:
        from taiyaku.pipeline.stages.fetching import fetch_listed_sites

        summary |= fetch_listed_sites(db, options.delay, options.allow_private, options.refetch)
    return summary


def sizes(db: sqlite3.Connection) -> dict[str, object]:
    from taiyaku.db import collection

    summary: dict[str, object] = {}
    synonyms = collection.synonym_counts(db)
    for lang, (categories, documents) in collection.sizes(db).items():
        summary |= {f"{lang} categories": categories, f"{lang} documents": documents}
        if lang in synonyms:
            summary[f"{lang} synonyms"] = synonyms[lang]
    return summary
