"""Progress and notes on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("taiyaku")


def track(items: Iterable[T], label: str, total: int | None = None, unit: str = "") -> Iterable[T]:
    """Yield `items`, with a progress bar if standard error is a terminal and the work takes over a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=f" {unit}", delay=1, leave=False)
