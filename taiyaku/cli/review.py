"""`taiyaku review`."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from taiyaku.cli.options import EXISTING_FILE, column_option, db_option, reads_files
from taiyaku.progress import log


@click.command()
@db_option
@click.option("--import", "sheet", type=EXISTING_FILE, help="Take the decisions in a spreadsheet, and serve no page.")
@column_option("ja", "en", "decision", "correction", "relation", "kind")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--open", "open_browser", is_flag=True, help="Open the page in your browser.")
@reads_files
def review(db: Path, sheet: Path | None, columns: tuple[tuple[str, str], ...], port: int, open_browser: bool) -> None:
    """Accept, reject and correct results, on a local page or from a spreadsheet.

    Decisions are in force in lookups and exports at once, outlive every recrawl and rerun, and steer the next run.

    \b
    Examples:
        taiyaku review --open
        taiyaku review --import terms.xlsx
    """
    from taiyaku.db.connection import connect

    with connect(db) as connection:
        if sheet:
            from taiyaku.files.account import Account
            from taiyaku.pipeline.results.decide import store
            from taiyaku.pipeline.results.sheets import read_sheet

            found = read_sheet(connection, sheet, columns, account := Account())
            for line in account.lines():
                log.info(line)
            changed = store(connection, found)
            counts = Counter(
                f"{each.kind} pairs {each.verdict}" if each.ja and each.en else f"{each.kind} items {each.verdict}"
                for each in found
            )
            tally = ", ".join(f"{what} {count:,}" for what, count in sorted(counts.items()))
            if found:
                click.echo(f"{sheet}: {tally}; new or changed {len(changed):,}")
            else:
                click.echo(f"{sheet}: no row has anything in its decision or correction column.")
            return
    _serve(db, port, open_browser=open_browser)


def _serve(db: Path, port: int, *, open_browser: bool) -> None:
    import tempfile
    import threading
    import webbrowser

    from taiyaku.review.server import ReviewServer

    with ReviewServer(db, port) as server, tempfile.TemporaryDirectory() as private, suppress(KeyboardInterrupt):
        click.echo(server.url)
        log.info("Whoever has this address can decide. Each decision is saved at once. Ctrl-C ends the review.")
        if open_browser:
            # Other accounts can read a browser's command line, so the secret is handed over in a file.
            way_in = Path(private, "review.html")
            way_in.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={server.url}">', "ascii")
            threading.Thread(target=webbrowser.open, args=[way_in.as_uri()], daemon=True).start()
        server.serve_forever()
