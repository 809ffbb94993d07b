"""Every command, query and program in these pages runs on the bundled sample."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE_COMMAND = "taiyaku review --open\n"


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)
    assert found
    return found


@pytest.fixture
def folder(tmp_path, sample, own_db):
    """As the project's folder. The sample has been run already, which spares each page its first run."""
    own_db.rename(tmp_path / "taiyaku.db")
    (tmp_path / "taiyaku").mkdir()
    (tmp_path / "taiyaku/sample").symlink_to(sample)
    return tmp_path


def follow(page, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    place = {"cwd": folder, "env": os.environ | {"PATH": path, "BROWSER": "true"}, "encoding": "utf-8"}
    for block in blocks(page, "sh"):
        if block == PAGE_COMMAND:
            with subprocess.Popen(block.split(), stdout=subprocess.PIPE, **place) as server:
                address = server.stdout.readline()
                server.terminate()
            assert address.startswith("http://127.0.0.1:")
        else:
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", block], capture_output=True, **place)
            assert done.returncode == 0, done.stderr
            assert "Nothing found" not in done.stdout


@pytest.mark.parametrize(
    ("page", "handed_over", "content"),
    [
        ("terminologist.md", "earth-science.tbx", "<term>volcanic ash forecast</term>"),
        ("researcher.md", "paper.tsv", "explain\ttell"),
    ],
)
def test_walk_through(folder, page, handed_over, content):
    follow(page, folder)
    assert content in (folder / handed_over).read_text(encoding="utf-8")


def test_catalogue_walk_through(folder):
    follow("catalogue.md", folder)
    expected = {
        "links.csv": ["アート/落語,Arts,broader,1.0"],
        "merged/directory-data/tree.js": ['"Rakugo","落語"'],
        "placed.tsv": [
            "N1\tScience/Earth_Sciences/Geology/Volcanoes",
            "N2\tWorld/Japanese/家庭/飲み物/コーヒー",
            "nowhere",
        ],
        "changes.csv": ["https://crater.example/,Science/Earth_Sciences/Geology/Volcanoes,new,placement"],
    }
    for name, parts in expected.items():
        content = (folder / name).read_text(encoding="utf-8")
        assert [part for part in parts if part not in content] == [], content


@pytest.mark.parametrize("page", ["results.md", "review.md"])
def test_commands(folder, page):
    follow(page, folder)


@pytest.mark.parametrize(
    ("page", "printed"), [("database.md", "ashfall forecast"), ("clustering.md", "argue tell edges")]
)
def test_python(folder, page, printed):
    (folder / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert printed in done.stdout


def test_queries(sample_db):
    with closing(sqlite3.connect(sample_db)) as db:
        for query in blocks("database.md", "sql"):
            assert db.execute(query).fetchall(), query


def test_every_table_and_view_is_documented(template):
    with closing(sqlite3.connect(template)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")]
    page = (DOCS / "database.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in page and not name.startswith("sqlite_")] == []
