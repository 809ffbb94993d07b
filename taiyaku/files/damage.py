"""Counting the records that a reader skips."""

from dataclasses import dataclass, field

SHOWN = 10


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
