"""What a stage hands back."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Outcome:
    save: Callable[[sqlite3.Connection], None]  # replaces the stage's tables, in a transaction with no cascades
    summary: dict[str, object]
    notes: list[str] = field(default_factory=list)
