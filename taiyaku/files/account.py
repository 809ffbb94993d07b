"""What a reader read, and what it left out and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from taiyaku.conventions import LANGUAGES

SHOWN = 10  # lines of one sort in a summary, and names in a line


@dataclass
class Damage:
    """An `OnDamage` that counts, and remembers the first few places."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def __call__(self, place: str, cause: str) -> None:
        self.count += 1
        if len(self.first) < SHOWN:
            self.first.append(f"{place}: {cause}")

    def notes(self) -> list[str]:
        more = [f"Skipped {self.count - SHOWN:,} more damaged records"] if self.count > SHOWN else []
        return [f"Skipped {line}" for line in self.first] + more


class Taken(NamedTuple):
    """A file, a sheet or a folder that was read."""

    name: str
    kind: str  # a phrase such as "documents in categories"
    columns: tuple[tuple[str, str], ...] = ()  # of a table: each role, as `--column` names it, and its header
    languages: tuple[str, ...] = ()  # empty where the format itself says
    language_from: str = ""  # such as "its name"

    def __str__(self) -> str:
        languages = " and ".join(LANGUAGES[lang] for lang in self.languages)
        about = f", in {languages}" * bool(languages) + f" by {self.language_from}" * bool(self.language_from)
        columns = ", ".join(f"{role}={header}" for role, header in self.columns)
        return f"Read {self.name} as {self.kind}{about}" + f": {columns}" * bool(columns)


@dataclass(kw_only=True)
class Account:
    read: list[Taken] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by a phrase that says what and why
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # the first few of each phrase
    damage: Damage = field(default_factory=Damage)
    notes: list[str] = field(default_factory=list)

    def leave_out(self, what: str, name: str) -> None:
        self.left_out[what] += 1
        if len(self.examples[what]) < SHOWN:
            self.examples[what].append(name[:200])

    def losses(self, shown: int = SHOWN) -> list[str]:
        """The lines on damage and on what was left out, with up to `shown` sorts of the latter."""
        sorts = (+self.left_out).most_common()
        lines = [f"Left out {what}: {count:,}{self._named(what, count)}" for what, count in sorts[:shown]]
        if rest := sorts[shown:]:
            lines.append(f"Left out {sum(count for _, count in rest):,} more things, of {len(rest):,} sorts")
        return [_printable(line) for line in self.damage.notes() + self.notes + lines]

    def lines(self, shown: int = SHOWN) -> list[str]:
        """The whole account. Files that were read alike share a line."""
        alike = defaultdict(list)
        for taken in self.read:
            alike[taken[1:]].append(taken)
        read = [
            first._replace(name=first.name + f" and {len(others):,} more" * bool(others))
            for first, *others in alike.values()
        ]
        more = [f"Read files and sheets of {len(read) - shown:,} more sorts"] if len(read) > shown else []
        return [_printable(str(taken)) for taken in read[:shown]] + more + self.losses(3 * shown)

    def _named(self, what: str, count: int) -> str:
        names = self.examples.get(what, [])
        while len(names) > 1 and len("".join(names)) > 160:
            names = names[:-1]
        return f" ({'; '.join(names)}{'; …' * (count > len(names))})" if names else ""


def _printable(line: str) -> str:
    """A user's header or file name must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in line)
