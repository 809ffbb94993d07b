"""How much of its input a stage used, wherever a limit made it leave some out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MOST_SHOWN = 0.999  # so that no rounding makes a part look like the whole

_shares: ContextVar[dict[str, float] | None] = ContextVar("shares", default=None)


@contextmanager
def collecting_shares() -> Iterator[dict[str, float]]:
    """Those under 1 that the block notes, by name."""
    token = _shares.set(shares := dict[str, float]())
    try:
        yield shares
    finally:
        _shares.reset(token)


def note_share(name: str, used: float, total: float) -> None:
    """The last note of a name counts. One from a task of `spread` may be lost, so the last must come from outside."""
    if (shares := _shares.get()) is not None:
        shares.pop(name, None)
        if used < total:
            shares[name] = min(round(float(used / total), 3), MOST_SHOWN)
