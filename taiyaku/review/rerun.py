"""`taiyaku run`, started from the page in a process of its own."""

import sqlite3
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.stages import plan

MOST_LINES = 200


class Rerun:
    def __init__(self, path: Path, afterwards: Callable[[], None]) -> None:
        self._path, self._afterwards, self._lock = path, afterwards, threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._reader = threading.Thread()
        self._lines: deque[str] = deque(maxlen=MOST_LINES)
        self._started = self._ended = 0.0
        self._was_stopped = False

    def start(self) -> None:
        with self._lock:
            if self._reader.is_alive():
                raise TaiyakuError("a run is under way already")
            self._lines.clear()
            self._started, self._was_stopped = time.monotonic(), False
            # With -P, a folder called taiyaku in the working directory is not imported in place of this package.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "taiyaku", "run", f"--db={self._path}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            self._reader = threading.Thread(target=self._read, args=[self._process], daemon=True)
            self._reader.start()

    def _read(self, process: "subprocess.Popen[str]") -> None:
        with process:
            for line in process.stdout or ():
                self._lines.append(line.rstrip())
        if not process.returncode:
            self._afterwards()
        self._ended = time.monotonic()

    def stop(self) -> None:
        """A stage that is cut off leaves its earlier result."""
        if self._process and self._reader.is_alive():
            self._was_stopped = True
            self._process.terminate()
            self._process.wait()

    def progress(self, db: sqlite3.Connection) -> dict[str, Any]:
        """With each stage's state, and the seconds that it took last."""
        if not self._process:
            state = "idle"
        elif self._reader.is_alive():
            state = "running"
        else:
            state = "stopped" if self._was_stopped else "failed" if self._process.returncode else "finished"
        return {
            "state": state,
            "seconds": round((time.monotonic() if state == "running" else self._ended) - self._started),
            "lines": list(self._lines),
            "stages": [
                {"name": stage, "state": own, "seconds": run and run.seconds}
                for stage, own, run in plan.stage_states(db)
            ],
        }
