"""What local workers and MPI ranks have in common."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Future

Submit = Callable[[Any], "Future[Any]"]

_this_thread = threading.local()


def become_worker() -> None:
    """From now on this thread runs its own calls of `spread` inline: the cores are already busy."""
    _this_thread.is_worker = True


def is_worker() -> bool:
    return getattr(_this_thread, "is_worker", False)
