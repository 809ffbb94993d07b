"""Keeping only the parts of each side that the user asks for."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from taiyaku.directories.sources import odp
from taiyaku.directories.sources.records import EditorLink, Record
from taiyaku.errors import TaiyakuError
from taiyaku.spelling import path_key


@lru_cache(maxsize=4096)
def _key(path: str) -> str:
    """A path that ends in /, however it was typed."""
    return f"{path_key(path)}/".lstrip("/")


class Subtrees:
    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        # World/Japanese may be left off a Japanese path, and Top may be put before any.
        self._prefixes = {
            lang: {
                path: (_key(path), _key(path).removeprefix("top/"), _key(f"{odp.JAPANESE_ROOTS[0]}/{path}"))
                for path in paths
            }
            for lang, paths in wanted.items()
            if paths
        }
        self._found: set[tuple[str, str]] = set()

    def holds(self, lang: str, path: str) -> bool:
        if lang not in self._prefixes:
            return True
        matches = [(lang, typed) for typed, prefixes in self._prefixes[lang].items() if _key(path).startswith(prefixes)]
        self._found.update(matches)
        return bool(matches)

    def leads_to(self, path: str, adult: bool) -> bool:
        """Whether a category of the directory is wanted, or lies above one that is."""
        roots = [root for root in odp.JAPANESE_ROOTS if root.startswith(f"{path}/") and odp.language(root, adult)]
        lang = odp.language(path, adult)
        return any(self.on_the_way("ja", root) for root in roots) or bool(lang and self.on_the_way(lang, path))

    def on_the_way(self, lang: str, path: str) -> bool:
        prefixes = [prefix for each in self._prefixes.get(lang, {}).values() for prefix in each]
        return not prefixes or any(
            prefix.startswith(_key(path)) or _key(path).startswith(prefix) for prefix in prefixes
        )

    def select(self, records: Iterable[Record]) -> Iterable[Record]:
        return filter(self._wants, records) if self._prefixes else records

    def _wants(self, record: Record) -> bool:
        if isinstance(record, EditorLink) and record.kind == "altlang" and not self.holds("en", record.target):
            return False
        return self.holds(record.lang, record.path)

    def check_all_found(self, langs: Iterable[str]) -> None:
        for lang in langs:
            for typed in self._prefixes.get(lang, ()):
                if (lang, typed) not in self._found:
                    raise TaiyakuError(f"--only-{lang} {typed}: the sources have no such category")
