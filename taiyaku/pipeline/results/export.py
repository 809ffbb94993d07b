"""Writing a selection of the results in one of the export formats."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from taiyaku.db import changes, exports, runs
from taiyaku.db.reading import snapshot
from taiyaku.directories.merging.curlie_layout import write_curlie
from taiyaku.directories.merging.site import write_site
from taiyaku.errors import TaiyakuError
from taiyaku.files.formats import mappings, tabular, terminology
from taiyaku.files.formats.common import Export
from taiyaku.files.output import replacing
from taiyaku.pipeline.results.overwriting import check_target
from taiyaku.pipeline.stages import plan
from taiyaku.progress import log

DEFAULT_BASES = {"ja": "urn:taiyaku:ja:", "en": "urn:taiyaku:en:"}
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*')
EXPORT_NAMES = [*exports.EXPORTS, "directory", "consistency"]
_STAGE_OF = {what: stage for what, (stage, _) in exports.EXPORTS.items()} | {
    "directory": "align",
    "consistency": "extract",
}


class Format(NamedTuple):
    write: Callable[[Any, Export], None]  # to a binary stream
    suffix: str | None  # of a file name that chooses this format
    only_for: str | None = None
    holds_credits: bool = False
    is_text: bool = True
    is_folder: bool = False  # `write` then takes its path


FORMATS = {
    "sssom": Format(mappings.write_sssom, ".sssom.tsv", "categories", holds_credits=True),
    "tsv": Format(tabular.write_tsv, ".tsv"),
    "csv": Format(tabular.write_csv, ".csv"),
    "xlsx": Format(tabular.write_xlsx, ".xlsx", holds_credits=True, is_text=False),
    "jsonl": Format(tabular.write_jsonl, ".jsonl"),
    "tbx": Format(terminology.write_tbx, ".tbx", "terms", holds_credits=True),
    "pairs": Format(terminology.write_pairs, None, "terms"),
    "mecab": Format(terminology.write_mecab, None, "terms"),
    "skos": Format(mappings.write_skos, ".ttl", "categories", holds_credits=True),
    "alignment": Format(mappings.write_alignment, ".rdf", "categories", holds_credits=True),
    "tmx": Format(terminology.write_tmx, ".tmx", "sentences", holds_credits=True),
    "curlie": Format(write_curlie, ".tar.gz", "directory", holds_credits=True, is_text=False),
    "site": Format(write_site, None, "directory", holds_credits=True, is_folder=True),
}


def _choose(what: str, name: str | None, target: Path | BinaryIO) -> Format:
    if name is None:
        file_name = target.name.lower() if isinstance(target, Path) else ""
        name = next((name for name, each in FORMATS.items() if each.suffix and file_name.endswith(each.suffix)), "tsv")
    fitting = [name for name, each in FORMATS.items() if each.only_for in (None, what)]
    if name not in fitting:
        raise TaiyakuError(f"{what} cannot be written as {name}; choose from {', '.join(fitting)}")
    if FORMATS[name].is_folder and (not isinstance(target, Path) or target.is_file()):
        raise TaiyakuError(f"a {name} is a folder: name one with --output")
    if not FORMATS[name].is_folder and isinstance(target, Path) and target.is_dir():
        raise TaiyakuError(f"{target} is a folder: name a file" + ", or give --format site" * (what == "directory"))
    if not FORMATS[name].is_text and not isinstance(target, Path) and target.isatty():
        raise TaiyakuError(f"{name} is not for a terminal: name a file with --output")
    return FORMATS[name]


def _check_bases(bases: dict[str, str]) -> None:
    for base in bases.values():
        if not _IRI.fullmatch(base):
            raise TaiyakuError(f"{base!r} is not the start of an IRI, such as https://shop.example/category/")
    if bases["ja"] == bases["en"]:
        raise TaiyakuError("the two languages need different bases, or their categories' IRIs could be the same")


def select(
    db: sqlite3.Connection, what: str, selection: exports.Selection, bases: dict[str, str] = DEFAULT_BASES
) -> Export:
    """An export's content, streamed. Call it inside a `snapshot`."""
    if what not in EXPORT_NAMES:
        raise TaiyakuError(f"there is no export {what!r}; choose from {', '.join(EXPORT_NAMES)}")
    credits = [] if what in ("decisions", "dormant") else exports.credits(db)
    if what == "terms" and (run := runs.read(db).get("extract")) and (edition := run.summary.get("new against")):
        credits.append(f"A pair is new if it is not in {edition}, nor in a glossary.")
    if what == "directory":
        from taiyaku.pipeline.results.directory.categories import merged_categories
        from taiyaku.pipeline.results.directory.merge import Merge
        from taiyaku.pipeline.results.directory.rows import Row, merged_rows

        scope, merge = exports.check(db, what, selection), Merge(db, selection.into or "en")
        rows = merged_rows(merge, scope)
        return Export(what, list(Row._fields), rows, credits, bases, merge.into, merged_categories(merge))
    if what == "consistency":
        from taiyaku.pipeline.results.consistency import Finding, report

        exports.check(db, what, selection)
        return Export(what, list(Finding._fields), report(db, selection), credits, bases)
    earlier = None
    if what == "changes":
        plan.require_earlier(db, "extract", asker="a list of changes")
        earlier = changes.earlier_edition(db, plan.collection_fingerprint(db))
    return Export(what, *exports.select(db, what, selection, earlier), credits, bases, selection.into)


def export(
    db: sqlite3.Connection,
    what: str,
    target: Path | BinaryIO,
    selection: exports.Selection,
    format_name: str | None = None,
    bases: dict[str, str] = DEFAULT_BASES,
    keep: Callable[[dict[str, Any]], bool] | None = None,
) -> int:
    """Write the rows, or those to `keep`, and return their number.

    Credit that the format has no place for goes beside the file.
    """
    chosen = _choose(what, format_name, target)
    _check_bases(bases)
    count = 0

    def counted() -> Iterator[exports.Row]:
        nonlocal count
        for row in found.rows:
            if not keep or keep(dict(zip(found.columns, row, strict=True))):
                count += 1
                yield row

    with snapshot(db):
        found = select(db, what, selection, bases)
        if isinstance(target, Path):
            check_target(db, target, found.columns)
        stage = _STAGE_OF[what]
        if stage and plan.is_stale(db, stage):
            log.info("%s last ran before the latest change of input or decisions; `taiyaku run` redoes it.", stage)
        content, credits = found._replace(rows=counted()), found.credits
        if isinstance(target, Path) and not chosen.is_folder:
            with replacing(target) as stream:
                chosen.write(stream, content)
        else:
            chosen.write(target, content)
    if credits and not chosen.holds_credits:
        if isinstance(target, Path) and target.is_file() and not target.is_symlink():
            beside = target.with_name(f"{target.name}.credits.txt")
            beside.write_text("".join(f"{credit}\n" for credit in credits), encoding="utf-8")
            log.info("Pass on %s with it: it holds the credit that the sources ask for.", beside)
        else:
            log.info("Credit: %s", " ".join(credits))
    return count
