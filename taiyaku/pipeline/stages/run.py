"""Running stages: one writer at a time, and each result saved whole with its record."""

import importlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from taiyaku import __version__
from taiyaku.conventions import CONFIDENT
from taiyaku.db import changes, runs
from taiyaku.db import sources as stored_sources
from taiyaku.db.connection import connect, exists, is_writable
from taiyaku.db.transactions import transaction, without_foreign_keys
from taiyaku.db.translation import confident_new_pairs
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.settings import CrawlOptions, Settings, option_name
from taiyaku.pipeline.stages import crawl as crawling
from taiyaku.pipeline.stages import crawl_plan, first_run, plan
from taiyaku.pipeline.stages.outcome import Outcome
from taiyaku.progress import log
from taiyaku.shares import collecting_shares


def run(path: Path, sources: Sequence[str], settings: Settings, crawl_options: CrawlOptions | None = None) -> list[str]:
    """Bring the database up to date, and return the stages that had to run. What is not given stays as it was."""
    with _writing(path, create=bool(sources)) as db:
        given = settings.given()
        settings = _ask(db, given)
        ran = ["crawl"] if _crawl(db, sources, crawl_options or CrawlOptions(), refresh=True) else []
        plan.require_earlier(db, "translate")
        if steps := plan.steps_left(db, settings):
            _report_kept(settings, given)
            first_run.prepare(settings, run)
        for step in steps:
            _execute(db, step, settings, afresh=False)
            ran.append(step.stage)
        if {"crawl", "align"} <= set(ran) and changes.earlier_edition(db, plan.collection_fingerprint(db)):
            log.info("`taiyaku export changes` lists what is new, gone or different since the crawl before.")
    return ran


def crawl(path: Path, sources: Sequence[str], options: CrawlOptions) -> None:
    """With no sources, and none to forget, read the stored ones that have changed."""
    with _writing(path, create=bool(sources)) as db:
        if not _crawl(db, sources, options, refresh=not (sources or options.forget)):
            log.info("crawl: these sources are in the database already")


def run_stage(path: Path, stage: str, **changes: Any) -> None:
    """Redo one stage, with the stored settings but for `changes`."""
    with _writing(path, create=False) as db:
        plan.require_earlier(db, stage)
        done = runs.read(db)
        if any(done[earlier].version != __version__ for earlier in plan.STAGES[1 : plan.STAGES.index(stage)]):
            raise TaiyakuError(f"{stage} cannot build on the results of another version: run `taiyaku run`")
        settings = _ask(db, changes)
        _report_kept(settings, changes)
        if stage == "translate":
            step = plan.make_step(db, stage, settings, plan.collection_fingerprint(db))
        else:
            before = done[plan.STAGES[plan.STAGES.index(stage) - 1]]
            step = plan.make_step(db, stage, settings, before.fingerprint, before.settings["round"])
        _execute(db, step, settings, afresh=True)


@contextmanager
def _writing(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    if exists(path) or not create:
        # A file that is refused gets no lock file beside it.
        with connect(path):
            if not is_writable(path):
                raise TaiyakuError(f"{path} or its folder is read-only: work on a copy")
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


def _ask(db: sqlite3.Connection, given: dict[str, Any]) -> Settings:
    """Store the settings before any work, so that a run that is cut off goes on with them."""
    before, settings = plan.asked_settings(db), plan.asked_settings(db, **given)
    plan.check_settings(settings)
    were, values = (plan.stored_form(each, plan.STORED_SETTINGS) for each in (before, settings))
    if values != were:
        with transaction(db):
            runs.ask(db, values)
    for name in plan.FILE_SETTINGS:
        if dropped := [file for file in were[name] if file not in values[name]]:
            log.info("No longer used as --%s: %s", option_name(name), ", ".join(dropped))
    return settings


def _report_kept(settings: Settings, given: dict[str, Any]) -> None:
    kept = []
    for name in plan.STORED_SETTINGS:
        if name not in given and (value := getattr(settings, name)) not in (getattr(Settings, name), ""):
            for each in value if isinstance(value, tuple) else [value]:
                text = "=".join(each) if isinstance(each, tuple) else each
                kept.append(f"--{option_name(name)}" + f" {text}" * (each is not True))
    if kept:
        log.info("Still in force, until --clear names them: %s", " ".join(kept))


def _crawl(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions, refresh: bool) -> bool:
    """Whether there was anything to do. A crawl that is cut off is taken up again, but not one that fails."""
    try:
        sources, options = crawl_plan.resumed(db, sources, options)
        orders = crawl_plan.orders(db, sources, options, refresh)
        is_recorded = plan.crawl_is_recorded(db) or not runs.collection_state(db)
        if is_recorded and not (orders or options.forget or options.fetch or options.refetch):
            _note_crawl(db, None)
            return False
        _note_crawl(db, crawl_plan.under_way(db, sources, options))
        _crawl_and_record(db, orders, options)
    except (TaiyakuError, OSError):
        with suppress(sqlite3.Error):
            _note_crawl(db, None)
        raise
    return True


def _note_crawl(db: sqlite3.Connection, note: dict[str, Any] | None) -> None:
    if runs.asked(db).get("crawl") != note:
        with transaction(db):
            runs.ask(db, {"crawl": note})


def _crawl_and_record(db: sqlite3.Connection, orders: Sequence[crawl_plan.Order], options: CrawlOptions) -> None:
    last = runs.read(db).get("crawl")
    started = time.perf_counter()
    # A crawl removes the results of what it removes, so they are noted first.
    if not plan.first_missing(db, "extract"):
        with transaction(db):
            changes.remember(db, plan.collection_fingerprint(db))
    summary = crawling.crawl(db, orders, options)
    state = plan.digest(runs.collection_state(db))
    fingerprint = last.fingerprint if last and last.basis == state else plan.digest(last and last.fingerprint, state)
    settings = {"sources": list(stored_sources.read(db))}
    record = runs.Run("crawl", settings, fingerprint, state, round(time.perf_counter() - started, 2), summary)
    with transaction(db):
        runs.record(db, record)
        changes.keep_earlier_edition(db, plan.collection_fingerprint(db))
    _report(record)


def _compute(db: sqlite3.Connection, step: plan.Step, settings: Settings, module: str) -> Outcome | None:
    stage = importlib.import_module(f"taiyaku.pipeline.stages.{module}")
    from threadpoolctl import threadpool_limits

    mined = [confident_new_pairs(db, CONFIDENT)] if step.stage == "translate" and step.round > 1 else []
    # BLAS sums in another order on more threads, and a result must not depend on the cores.
    with threadpool_limits(1, user_api="blas"):
        return stage.compute(db, settings, *mined)


def _execute(db: sqlite3.Connection, step: plan.Step, settings: Settings, afresh: bool) -> None:
    started = time.perf_counter()
    with collecting_shares() as shares:
        outcome = _compute(db, step, settings, "amend") if step.stage == "extract" and not afresh else None
        outcome = outcome or _compute(db, step, settings, step.stage)
    assert outcome
    summary = outcome.summary | {f"share of {name}": share for name, share in sorted(shares.items())}
    stored = plan.stored_form(settings, plan.SETTINGS_OF[step.stage]) | {"round": step.round, "decisions": step.decided}
    with without_foreign_keys(db), transaction(db):
        outcome.save(db)
        if step.stage == "translate":  # even the same translation again removes extract's revision of it
            runs.outdate(db, "extract")
        seconds = round(time.perf_counter() - started, 2)
        record = runs.Run(step.stage, stored, step.fingerprint, step.basis, seconds, summary)
        runs.record(db, record)
    _report(record, outcome.notes)


def _report(run: runs.Run, notes: Sequence[str] = ()) -> None:
    later_round = f", round {run.settings['round']}" if run.settings.get("round", 1) > 1 else ""
    log.info("%s%s (%.1f s): %s", run.stage, later_round, run.seconds, run.describe())
    for note in notes:
        log.info("  %s", note)
