"""What a user may set for translate, align and extract."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.terms.kinds import TERM_EVIDENCE

SENSE_METHODS = ("clustered", "context", "first", "all")
# What `without` may name.
ALIGN_EVIDENCE = (
    *("names", "titles", "texts", "names-in-texts", "vectors", "classification", "urls", "encoder"),
    *("tree", "one-to-one", "learning", "title-sounds", "category-links"),
)
EVIDENCE = tuple(dict.fromkeys(ALIGN_EVIDENCE + TERM_EVIDENCE))


@dataclass(frozen=True)
class Settings:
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
            if not self.judge_model:
                raise TaiyakuError("--judge needs --judge-model NAME")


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
