"""What a user may set for a crawl, and for translate, align and extract."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.terms.kinds import TERM_EVIDENCE

SENSES_IN_CONTEXT = ("clustered", "context")
SENSE_METHODS = (*SENSES_IN_CONTEXT, "first", "all")
# What `without` may name.
ALIGN_EVIDENCE = (
    *("names", "titles", "texts", "names-in-texts", "vectors", "classification", "urls", "encoder"),
    *("tree", "one-to-one", "learning", "title-sounds", "category-links"),
)
EVIDENCE = tuple(dict.fromkeys(ALIGN_EVIDENCE + TERM_EVIDENCE))
_SINGULARS = {"dictionaries": "dictionary", "glossaries": "glossary", "columns": "column"}


def option_name(field: str) -> str:
    """On the command line, without its dashes."""
    return _SINGULARS.get(field, field).replace("_", "-")


@dataclass(frozen=True)
class Choices:
    """Knows which fields were given. Those change what a database has stored, and the others leave it as it is."""

    def __new__(cls, *placed: Any, **named: Any) -> Self:
        choices = super().__new__(cls)
        vars(choices)["_given"] = [field.name for field in fields(cls)[: len(placed)]] + list(named)
        return choices

    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(self)["_given"]}

    def changed(self, **changes: Any) -> Self:
        """Each role of `columns` is a setting of its own, and no columns at all clear them."""
        if columns := changes.get("columns"):
            roles = {role for role, _ in columns}
            changes["columns"] = (*(each for each in vars(self)["columns"] if each[0] not in roles), *columns)
        return replace(self, **changes)


@dataclass(frozen=True)
class CrawlOptions(Choices):
    only_ja: tuple[str, ...] = ()  # subtrees; none means all
    only_en: tuple[str, ...] = ()
    adult: bool = False
    lang: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # our name and the user's
    add: bool = False  # keep even a source of which the new one looks like a later edition
    fetch: bool = False
    refetch: bool = False
    delay: float = 1.0
    allow_private: bool = False
    encoding: str | None = None  # of the files that are not Unicode
    replace: bool = False  # remove what other sources brought in the languages of these
    forget: tuple[str | Path, ...] = ()  # sources to remove

    def __post_init__(self) -> None:
        if self.add and self.replace:
            raise TaiyakuError("--add keeps the earlier sources and --replace removes them: give only one")


@dataclass(frozen=True)
class Settings(Choices):
    dictionaries: tuple[Path, ...] = ()  # none: the built-in JMdict and JMnedict
    glossaries: tuple[Path, ...] = ()
    seed: int = 0
    rounds: int = 1
    encoder: str | None = None
    anchors: tuple[Path, ...] = ()  # tables of a user's own category links
    senses: str = "clustered"
    without: tuple[str, ...] = ()  # kinds of evidence to switch off
    prune: bool = False  # prune as for a large input, whatever the size
    judge: str | None = None  # the URL of an OpenAI-compatible server; never stored
    judge_model: str | None = None  # without `judge`, only its stored answers count
    judge_requests: int = 500  # the most that one run sends
    encoding: str | None = None  # of the dictionaries, glossaries and anchors that are not Unicode
    columns: tuple[tuple[str, str], ...] = ()  # of the glossaries and anchors: a role, and the user's header

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(map(tuple, self.columns)))  # stored as lists
        if self.judge:
            _check_judge_url(self.judge)


def _check_judge_url(url: str) -> None:
    """The messages do not repeat the URL, which may hold a key."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_web = False
    if not is_web:
        raise TaiyakuError("--judge takes a URL such as http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise TaiyakuError("--judge takes a URL with no user, password or query: put the key in TAIYAKU_JUDGE_KEY")
