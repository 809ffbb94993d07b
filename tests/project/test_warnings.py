import os
import subprocess
import sys

import pytest

NOISY_LIBRARY = """
import logging, warnings
from taiyaku.cli import cli, main
from taiyaku.progress import log

def noise():
    warnings.warn("from a library", FutureWarning)
    logging.getLogger("library").warning("from a library")
    log.warning("our own")

cli.callback = noise
main()
"""


@pytest.mark.parametrize(("asked", "shown"), [("", 0), ("default", 2)])
def test_a_librarys_warnings_are_shown_only_if_asked_for(asked, shown):
    command, environment = [sys.executable, "-c", NOISY_LIBRARY, "dictionary"], os.environ | {"PYTHONWARNINGS": asked}
    lines = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr.splitlines()
    assert sum(line.endswith("from a library") for line in lines) == shown
    assert lines.count("our own") == 1
