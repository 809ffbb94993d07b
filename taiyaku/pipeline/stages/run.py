"""Running stages: one writer at a time, and each result saved whole with its record."""

import importlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from taiyaku.conventions import CONFIDENT
from taiyaku.db import changes, runs
from taiyaku.db.connection import connect, exists, transaction
from taiyaku.db.translation import confident_new_pairs
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages import crawl as crawling
from taiyaku.pipeline.stages import plan
from taiyaku.pipeline.stages.crawl import CrawlOptions
from taiyaku.progress import log


def run(path: Path, sources: Sequence[str], settings: Settings, crawl_options: CrawlOptions | None = None) -> list[str]:
    """Bring the database up to date, and return the stages that had to run."""
    with _writing(path, create=bool(sources)) as db:
        ran = ["crawl"] if sources and _crawl(db, sources, crawl_options or CrawlOptions()) else []
        plan.require_earlier(db, "translate")
        for step in plan.steps_left(db, settings):
            _execute(db, step, settings)
            ran.append(step.stage)
        if {"crawl", "align"} <= set(ran) and changes.earlier_edition(db, plan.collection_fingerprint(db)):
            log.info("`taiyaku export changes` lists what is new, gone or different since the crawl before.")
    return ran


def crawl(path: Path, sources: Sequence[str], options: CrawlOptions) -> None:
    with _writing(path, create=True) as db:
        if not _crawl(db, sources, options):
            log.info("crawl: these sources are in the database already")


def run_stage(path: Path, stage: str, **changes: Any) -> None:
    """Redo one stage, with the stored settings but for `changes`."""
    with _writing(path, create=False) as db:
        plan.require_earlier(db, stage)
        settings, done = plan.last_settings(db, **changes), runs.read(db)
        if stage == "translate":
            step = plan.make_step(db, stage, settings, plan.collection_fingerprint(db))
        else:
            before = done[plan.STAGES[plan.STAGES.index(stage) - 1]]
            step = plan.make_step(db, stage, settings, before.fingerprint, before.settings["round"])
        _execute(db, step, settings)


@contextmanager
def _writing(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    if exists(path) or not create:
        # A file that is refused gets no lock file beside it.
        with connect(path):
            pass
    # The system frees this lock however the process ends.
    lock = FileLock(f"{path.resolve()}-lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise TaiyakuError(f"another taiyaku is working on {path}; wait for it to finish") from None
    try:
        with connect(path, create=True) as db:
            yield db
    finally:
        lock.release()


def _crawl(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions) -> bool:
    """Whether the sources had to be read."""
    files, last = crawling.fingerprint(sources, options), runs.read(db).get("crawl")
    if files and last and (last.settings["files"], last.basis) == (files, plan.digest(runs.collection_state(db))):
        return False
    started = time.perf_counter()
    # A crawl removes the results of what it removes, so they are noted first.
    if not plan.first_missing(db, "extract"):
        with transaction(db):
            changes.remember(db, plan.collection_fingerprint(db))
    summary = crawling.crawl(db, sources, options)
    state = plan.digest(runs.collection_state(db))
    fingerprint = last.fingerprint if last and last.basis == state else plan.digest(last and last.fingerprint, state)
    settings = {"sources": list(sources), "files": files}
    record = runs.Run("crawl", settings, fingerprint, state, round(time.perf_counter() - started, 2), summary)
    with transaction(db):
        runs.record(db, record)
        changes.keep_earlier_edition(db, plan.collection_fingerprint(db))
    _report(record)
    return True


def _execute(db: sqlite3.Connection, step: plan.Step, settings: Settings) -> None:
    started = time.perf_counter()
    stage = importlib.import_module(f"taiyaku.pipeline.stages.{step.stage}")
    from threadpoolctl import threadpool_limits

    mined = [confident_new_pairs(db, CONFIDENT)] if step.stage == "translate" and step.round > 1 else []
    # BLAS sums in another order on more threads, and a result must not depend on the cores.
    with threadpool_limits(1, user_api="blas"):
        outcome = stage.compute(db, settings, *mined)
    stored = plan.stored_form(settings, step.stage) | {"round": step.round}
    with transaction(db):
        outcome.save(db)
        seconds = round(time.perf_counter() - started, 2)
        record = runs.Run(step.stage, stored, step.fingerprint, step.basis, seconds, outcome.summary)
        runs.record(db, record)
    _report(record, outcome.notes)


def _report(run: runs.Run, notes: Sequence[str] = ()) -> None:
    later_round = f", round {run.settings['round']}" if run.settings.get("round", 1) > 1 else ""
    log.info("%s%s (%.1f s): %s", run.stage, later_round, run.seconds, run.describe())
    for note in notes:
        log.info("  %s", note)
