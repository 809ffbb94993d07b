import csv
import io
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from taiyaku.parallel import meanwhile
from taiyaku.pipeline.stages import first_run
from taiyaku.pipeline.stages.run import run


def stages_run(done):
    return re.findall(r"^(crawl|translate|align|extract)(?:, round \d+)? \(", done.stderr, re.MULTILINE)


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))


def test_the_sample_gives_links_and_new_pairs(taiyaku, sample_db):
    links = {
        (r["ja"].split("/")[-1], r["en"].split("/")[-1])
        for r in table(taiyaku("export", "categories", "--db", sample_db))
    }
    assert {("地震", "Earthquakes"), ("火山", "Volcanoes")} <= links
    assert len(table(taiyaku("export", "terms", "--new", "--db", sample_db))) >= 5


def test_a_second_run_does_nothing(taiyaku, sample, own_db, states):
    assert taiyaku("run", sample, "--db", own_db).stderr == "Every stage is current.\n"
    assert states(own_db) == ["current"] * 4


def test_a_changed_setting_redoes_only_what_depends_on_it(taiyaku, own_db, tmp_path, states):
    anchors = tmp_path / "anchors.csv"
    anchors.write_text("ja,en\nWorld/Japanese/科学,Science\n", encoding="utf-8")
    assert stages_run(taiyaku("run", "--anchors", anchors, "--db", own_db))[:2] == ["align", "extract"]
    assert states(own_db) == ["current"] * 4
    anchors.write_text("ja,en\n", encoding="utf-8")
    assert states(own_db)[2:] == ["stale", "stale"]


def test_a_changed_source_makes_every_stage_stale(taiyaku, sample, tmp_path, own_db, states):
    changed = Path(shutil.copytree(sample, tmp_path / "sample"))
    listings = changed / "rdf-Top-c.tsv"
    listings.write_text("".join(listings.read_text(encoding="utf-8").splitlines(True)[1:]), encoding="utf-8")
    for source in (changed, sample):
        taiyaku("crawl", source, "--replace", "--db", own_db)
        assert states(own_db) == ["current", "stale", "stale", "stale"]
    assert "run `taiyaku translate` first" in taiyaku("align", "--db", own_db, check=False).stderr


def test_stages_one_by_one_say_what_comes_first_and_agree_with_run(taiyaku, sample, sample_db, tmp_path, results):
    path = tmp_path / "steps.db"
    assert "taiyaku crawl SOURCE" in taiyaku("translate", "--db", path, check=False).stderr
    assert not path.exists()
    taiyaku("crawl", sample, "--db", path)
    for stage in ("translate", "align"):
        early = taiyaku("extract", "--db", path, check=False)
        assert (early.returncode, early.stderr.count("\n")) == (1, 1)
        assert f"run `taiyaku {stage}` first" in early.stderr
        taiyaku(stage, "--db", path, env=os.environ | {"TAIYAKU_WORKERS": "1"})
    taiyaku("extract", "--db", path)
    assert stages_run(taiyaku("run", "--db", path)) == []
    assert results(path) == results(sample_db)


def test_a_later_round_translates_with_the_mined_pairs(taiyaku, own_db, states):
    assert stages_run(taiyaku("run", "--rounds", 2, "--db", own_db)) == ["translate", "align", "extract"]
    with closing(sqlite3.connect(own_db)) as db:
        assert db.execute("SELECT count(*) FROM translations WHERE origin = 'mined'").fetchone()[0] > 0
    assert stages_run(taiyaku("run", "--db", own_db)) == []
    assert states(own_db) == ["current"] * 4


def test_a_stage_that_is_redone_leaves_no_row_without_its_parent(taiyaku, own_db):
    for stage in ("extract", "translate", "align"):
        taiyaku(stage, "--seed", "1", "--db", own_db)
        with closing(sqlite3.connect(own_db)) as db:
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []


def test_the_run_that_compiles_the_code_reaches_every_stage_and_leaves_nothing(capfd, monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "2")

    def run_and_count(path, sources, settings):
        stages = run(path, sources, settings)
        with closing(sqlite3.connect(path)) as db:
            os.write(1, f"{path} {stages[-1]} {db.execute('SELECT count(*) FROM terms').fetchone()[0]}".encode())

    with meanwhile(first_run.run_sample, run_and_count, [None], here=True) as results:
        list(results)
    printed = capfd.readouterr()
    path, stage, terms = printed.out.split()
    assert (Path(path).exists(), stage, int(terms) > 100, printed.err) == (False, "extract", True, "")


def test_mpi_ranks_give_the_same_result(sample, sample_db, tmp_path, results):
    mpiexec = Path(sys.executable).with_name("mpiexec")
    command = [mpiexec, "-n", "3", sys.executable, "-m", "taiyaku", "run", sample, "--db", tmp_path / "mpi.db"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=900)
    assert stages_run(done) == ["crawl", "translate", "align", "extract"]
    assert results(tmp_path / "mpi.db") == results(sample_db)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "upgrade taiyaku"),
        ("PRAGMA application_id = 0", "not a taiyaku"),
        (None, "not a taiyaku"),
    ],
)
def test_a_newer_or_foreign_file_is_refused_untouched(taiyaku, sample, own_db, change, message):
    if change:
        with closing(sqlite3.connect(own_db)) as db:
            db.execute(change)
    else:
        own_db.write_text("word,count\n" * 100)
    before = own_db.read_bytes()
    for command in (["run", sample], ["status"], ["lookup", "地震"], ["export", "terms"]):
        refused = taiyaku(*command, "--db", own_db, check=False)
        assert refused.returncode == 1
        assert message in refused.stderr
    assert own_db.read_bytes() == before
    assert list(own_db.parent.iterdir()) == [own_db]
