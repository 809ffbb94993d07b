"""The commands that fill a database, and the one that says how far they have come."""

import json
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from taiyaku.cli.crawl_options import crawl_options
from taiyaku.cli.lasting import clear_option, given
from taiyaku.cli.options import (
    EXISTING_FILE,
    GLOSSARY_ROLES,
    LINK_ROLES,
    SOURCE_ROLES,
    column_option,
    db_option,
    encoding_option,
    printable,
    seed_option,
)
from taiyaku.pipeline.settings import EVIDENCE, SENSE_METHODS, CrawlOptions, Settings
from taiyaku.pipeline.stages.crawl_plan import kept_options
from taiyaku.pipeline.stages.plan import STORED_SETTINGS
from taiyaku.progress import log

MOST_ROUNDS = 20


def _files_option(flag: str, name: str, help: str) -> Callable:
    return click.option(flag, name, type=EXISTING_FILE, multiple=True, help=f"{help} May be repeated.")


_OPTIONS = {
    "dictionaries": _files_option(
        "--dictionary", "dictionaries", "An EDICT or JMdict file to use in place of the built-in dictionaries."
    ),
    "glossaries": _files_option(
        "--glossary", "glossaries", "A table or TBX file of terms that win over the dictionary."
    ),
    "senses": click.option(
        "--senses",
        type=click.Choice(SENSE_METHODS),
        default=Settings.senses,
        show_default=True,
        help="How senses are chosen.",
    ),
    "anchors": _files_option(
        "--anchors", "anchors", "A table of your own category links: ja, en, and optionally relation."
    ),
    "encoder": click.option(
        "--encoder", metavar="MODEL", help="A multilingual sentence encoder (hub name or folder) to add as evidence."
    ),
    "without": click.option(
        "--without",
        type=click.Choice(EVIDENCE),
        metavar="EVIDENCE",
        multiple=True,
        help=f"Switch off one of: {', '.join(EVIDENCE)}.",
    ),
    "prune": click.option("--prune", is_flag=True, help="Prune as for a large directory, whatever the size."),
    "judge": click.option(
        "--judge",
        metavar="URL",
        help="Send doubtful categories, and some sure ones as a test, to this OpenAI-compatible server. "
        "Its key is read from TAIYAKU_JUDGE_KEY. The URL is never kept for a later run.",
    ),
    "judge_model": click.option(
        "--judge-model",
        metavar="NAME",
        help="The judge's model. Without --judge, only its stored answers count; '' leaves them out.",
    ),
    "judge_requests": click.option(
        "--judge-requests",
        type=click.IntRange(0),
        metavar="N",
        default=Settings.judge_requests,
        show_default=True,
        help="The most questions that this run sends to the judge; 0 only counts them.",
    ),
    "rounds": click.option(
        "--rounds",
        type=click.IntRange(1, MOST_ROUNDS),
        default=Settings.rounds,
        show_default=True,
        help="Passes; each later one translates with the confident pairs of the one before.",
    ),
    "seed": seed_option,
    "encoding": encoding_option,
    "columns": column_option(*GLOSSARY_ROLES, *LINK_ROLES),
}


def _settings_options(*names: str) -> Callable:
    def decorate(command: Callable) -> Callable:
        for name in reversed(names):
            command = _OPTIONS[name](command)
        return db_option(command)

    return decorate


def _end_at_once_on_ctrl_c() -> None:
    """A stage may be cut off anywhere. Python's own handler would wait for compiled code, or be lost inside it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@_settings_options(*(name for name in _OPTIONS if not hasattr(CrawlOptions, name)))
@crawl_options
@clear_option([*STORED_SETTINGS, *kept_options(CrawlOptions())])
def run(sources: tuple[str, ...], db: Path, crawl_settings: CrawlOptions, **values: Any) -> None:
    """Crawl, translate, align and extract, skipping what is current.

    Sources and options stay in the database. Without a SOURCE it reads again the files that have changed, and options
    for reading apply to all of them. An option lasts until you give it anew, or name it with --clear.

    \b
    Example:
        taiyaku run curlie-rdf-all.tar.gz --glossary house-terms.csv
    """
    _end_at_once_on_ctrl_c()
    from taiyaku.pipeline.stages import run as running

    values["encoding"] = crawl_settings.encoding
    if columns := tuple(each for each in crawl_settings.columns if each[0] not in SOURCE_ROLES):
        values["columns"] = columns
    settings = Settings(**given(values, Settings))
    if not running.run(db, sources, settings, crawl_settings):
        log.info("Every stage is current.")


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@db_option
@click.option("--dry-run", is_flag=True, help="Show what would be read, left out and replaced, and change nothing.")
@crawl_options
@clear_option(kept_options(CrawlOptions()))
def crawl(sources: tuple[str, ...], db: Path, dry_run: bool, crawl_settings: CrawlOptions) -> None:
    """Read categories and documents from dumps, tables, folders or pages.

    A source joins those that the database has, and keeps the options that it was read with. Without a SOURCE, the
    files that have changed are read again.

    \b
    Examples:
        taiyaku crawl curlie-rdf-all.tar.gz
        taiyaku crawl february.xlsx --forget january.xlsx --dry-run
    """
    _end_at_once_on_ctrl_c()
    if dry_run:
        from taiyaku.pipeline.stages.preview import preview

        for line in preview(db, sources, crawl_settings):
            click.echo(printable(line))
        return
    from taiyaku.pipeline.stages import run as running

    running.crawl(db, sources, crawl_settings)


def _run_stage(stage: str, db: Path, values: dict[str, Any]) -> None:
    _end_at_once_on_ctrl_c()
    from taiyaku.pipeline.stages.run import run_stage

    run_stage(db, stage, **given(values, Settings))


@click.command()
@_settings_options("dictionaries", "glossaries", "senses", "seed", "encoding", "columns")
@clear_option(STORED_SETTINGS)
def translate(db: Path, **values: Any) -> None:
    """Find words, and choose a translation for each occurrence.

    Options that you leave out keep their values from the last run.

    \b
    Example:
        taiyaku translate --dictionary edict2.gz --dictionary enamdict.gz
    """
    _run_stage("translate", db, values)


@click.command()
@_settings_options(
    "anchors", "encoder", "without", "prune", "judge", "judge_model", "judge_requests", "seed", "encoding", "columns"
)
@clear_option(STORED_SETTINGS)
def align(db: Path, **values: Any) -> None:
    """Link categories, and pair documents.

    Options that you leave out keep their values from the last run, but for --judge and --judge-requests.

    \b
    Example:
        taiyaku align --anchors known-links.csv
    """
    _run_stage("align", db, values)


@click.command()
@_settings_options("encoder", "without", "prune", "seed")
@clear_option(STORED_SETTINGS)
def extract(db: Path, **values: Any) -> None:
    """Rank translation pairs from the paired documents.

    Options that you leave out keep their values from the last run.

    \b
    Example:
        taiyaku extract --encoder sentence-transformers/LaBSE
    """
    _run_stage("extract", db, values)


@click.command()
@db_option
@click.option("--json", "as_json", is_flag=True, help="Print each stage's whole record as JSON.")
def status(db: Path, as_json: bool) -> None:
    """Show which stages are current, what each found, and the sources.

    \b
    Example:
        taiyaku status --db shop.db
    """
    from taiyaku.db.connection import connect
    from taiyaku.db.decisions import dormant_count
    from taiyaku.pipeline.stages.crawl_plan import source_states
    from taiyaku.pipeline.stages.plan import stage_states

    with connect(db) as connection:
        states, sources, dormant = stage_states(connection), source_states(connection), dormant_count(connection)
    if as_json:
        records = [
            (record._asdict() if record else {"stage": stage}) | {"state": state} for stage, state, record in states
        ]
        records[0] |= {"sources": sources, "dormant_decisions": dormant}
        click.echo(json.dumps(records, ensure_ascii=False, indent=2))
        return
    for stage, state, record in states:
        details = f"{record.finished_at}  {record.describe()}" if record else ""
        click.echo(f"{stage:10} {state:8} {details}".rstrip())
    for name, state in sources.items():
        log.info("Source %s%s", printable(name), f" ({state})" * (state in ("changed", "missing")))
    if dormant:
        log.info("Decisions that apply to nothing now: %s; `taiyaku export dormant` lists them.", f"{dormant:,}")
    if any(state != "current" for _, state, _ in states):
        log.info("`taiyaku run` brings it up to date.")
