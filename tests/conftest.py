import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import taiyaku as package

pytest_plugins = [
    "tests.fixtures.browser",
    "tests.fixtures.shop",
    "tests.fixtures.made_database",
    "tests.fixtures.sources",
]


@pytest.fixture(scope="session")
def sample():
    return Path(package.__file__).with_name("sample")


@pytest.fixture(scope="session")
def taiyaku():
    """Runs the command. Unless `check` is false, a failure fails the test."""

    def call(*args, check=True, unprivileged=False, **options):
        command = [sys.executable, "-m", "taiyaku", *map(str, args)]
        if unprivileged and os.geteuid() == 0:  # whom permissions would not hold back
            command = ["setpriv", "--bounding-set=-dac_override", *command]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    return call


@pytest.fixture(scope="session")
def sample_db(taiyaku, sample, tmp_path_factory):
    """The bundled sample after a whole run. Shared, so only for reading."""
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    taiyaku("run", sample, "--db", path)
    return path


@pytest.fixture
def own_db(sample_db, tmp_path):
    return Path(shutil.copy(sample_db, tmp_path / "own.db"))
