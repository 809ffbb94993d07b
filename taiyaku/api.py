"""taiyaku from Python: run the pipeline, and query and review its database. docs/database.md has examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from taiyaku.db.connection import connect
from taiyaku.db.decisions import Decision
from taiyaku.db.exports import Selection
from taiyaku.db.reading import snapshot
from taiyaku.files.encodings import decoding
from taiyaku.pipeline.results import decide, export, sheets
from taiyaku.pipeline.results.concordance import Concordance, concordance
from taiyaku.pipeline.results.items import Placement, as_items, batches
from taiyaku.pipeline.results.lookup import Lookup, look_up
from taiyaku.pipeline.settings import CrawlOptions, Settings
from taiyaku.pipeline.stages import plan

if TYPE_CHECKING:
    from taiyaku.pipeline.results.classify import Classifiers

Language = Literal["ja", "en"]
StrPath = str | PathLike[str]
What = Literal[
    "terms",
    "categories",
    "unmatched",
    "documents",
    "sentences",
    "translations",
    "decisions",
    "dormant",
    "placements",
    "directory",
    "changes",
    "consistency",
]
Kind = Literal["term", "category", "document", "placement", "sentence"]
Relation = Literal["exact", "broader", "narrower"]


def run(
    *sources: StrPath,
    db: StrPath = "taiyaku.db",
    settings: Settings | None = None,
    crawl_options: CrawlOptions | None = None,
) -> "Database":
    """As `taiyaku run`. The fields that `settings` and `crawl_options` are given change what `db` has stored."""
    from taiyaku.pipeline.stages.run import run as run_stages

    run_stages(Path(db), [fspath(source) for source in sources], settings or Settings(), crawl_options)
    return Database(db)


class Database:
    """The results in one file. Each call has its own connection: threads may share this, and nothing needs closing."""

    def __init__(self, path: StrPath = "taiyaku.db") -> None:
        self.path = Path(path).absolute()
        self._classifiers: tuple[str, Classifiers] | None = None
        with connect(self.path):
            pass

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    def status(self) -> dict[str, str]:
        """Whether each stage is "current", "stale" or "not run"."""
        with connect(self.path) as db, snapshot(db):
            return {stage: state for stage, state, _ in plan.stage_states(db)}

    def lookup(
        self,
        word: str,
        *,
        category: str | None = None,
        min_confidence: float | None = None,
        exact: bool = False,
        limit: int = 10,
    ) -> Lookup:
        """As `taiyaku lookup`."""
        with connect(self.path) as db:
            return look_up(db, word, category=category, min_confidence=min_confidence, exact=exact, limit=limit)

    def concordance(
        self,
        text: str,
        *,
        translation: str | None = None,
        category: str | None = None,
        min_confidence: float | None = None,
        exact: bool = False,
        limit: int = 20,
    ) -> Concordance:
        """As `taiyaku concordance`; `translation` is its `--with`."""
        with connect(self.path) as db:
            return concordance(
                db,
                text,
                translation=translation,
                category=category,
                min_confidence=min_confidence,
                exact=exact,
                limit=limit,
            )

    def classify(
        self,
        items: str | Mapping[str, object] | Iterable[str | Mapping[str, object]],
        *,
        into: Language | None = None,
        lang: Language | None = None,
        all: bool = False,
    ) -> Iterator[Placement]:
        """As `taiyaku classify`, streamed. An item is a text, or a mapping with `title` or `text` and maybe `id`."""
        from taiyaku.pipeline.results.classify import Classifiers, state

        for batch in batches(as_items([items] if isinstance(items, str | Mapping) else items)):
            with connect(self.path) as db, snapshot(db):
                loaded, now = self._classifiers, state(db)
                if loaded is None or loaded[0] != now:
                    loaded = self._classifiers = now, Classifiers(db)
                found = list(loaded[1].classify(db, batch, into, lang, all))
            yield from found

    def rows(self, what: What, selection: Selection | None = None) -> Iterator[dict[str, Any]]:
        """The rows of an export, streamed from one state of the database."""
        with connect(self.path) as db, snapshot(db):
            found = export.select(db, what, selection or Selection())
            for row in found.rows:
                yield dict(zip(found.columns, row, strict=True))

    def export(
        self,
        what: What,
        path: StrPath,
        selection: Selection | None = None,
        *,
        format: str | None = None,
        ja_base: str = export.DEFAULT_BASES["ja"],
        en_base: str = export.DEFAULT_BASES["en"],
    ) -> int:
        """As `taiyaku export`. Returns the number of rows."""
        with connect(self.path) as db:
            return export.export(db, what, Path(path), selection or Selection(), format, {"ja": ja_base, "en": en_base})

    def accept(self, kind: Kind, ja: str, en: str, relation: Relation | None = None) -> None:
        """Accept a pair, whether or not the model proposes it. A category link is exact unless you say otherwise."""
        self.decide([Decision(kind, ja, en, "accepted", relation)])

    def reject(self, kind: Kind, ja: str, en: str) -> None:
        self.decide([Decision(kind, ja, en, "rejected")])

    def dismiss(
        self,
        kind: Kind,
        item: str,
        verdict: Literal["no counterpart", "not a term"] = "no counterpart",
        *,
        lang: Language = "ja",
    ) -> None:
        """Settle a term, category, document or listing without any pair."""
        self.decide([Decision(kind, item, "", verdict) if lang == "ja" else Decision(kind, "", item, verdict)])

    def decide(self, decisions: Iterable[Decision]) -> list[Decision]:
        """Store all the decisions or none. Returns those that would undo them."""
        with connect(self.path) as db:
            return decide.decide(db, decisions)

    def import_decisions(
        self, path: StrPath, *, encoding: str | None = None, columns: Sequence[tuple[str, str]] = ()
    ) -> int:
        """As `taiyaku review --import`. Returns how many decisions were new or changed."""
        with connect(self.path) as db, decoding(encoding):
            return len(decide.store(db, sheets.read_sheet(db, Path(path), columns)))
