"""Whatever ends a run, the database stays sound, and the next run reaches the same result."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from taiyaku.db import decisions
from taiyaku.db.connection import connect

STAGES = ["crawl", "translate", "align", "extract"]
READY = "import taiyaku.parallel, taiyaku.cli.stages; print(flush=True); taiyaku.cli.main()"
# A run that halts in the middle of saving one stage: its results are written, but not committed.
HALTING = """
import sys
from taiyaku.cli import main
from taiyaku.db import runs

stage, record = sys.argv.pop(1), runs.record

def halt(db, run):
    if run.stage == stage:
        print("saving", flush=True)
        sys.stdin.read()
    record(db, run)

runs.record = halt
main()
"""


@contextmanager
def started(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, start_new_session=True, **pipes) as job:
        try:
            yield job
        finally:
            job.kill()


@contextmanager
def saving(stage, *arguments):
    with started("-c", HALTING, stage, *arguments) as job:
        assert job.stdout.readline() == "saving\n", job.stderr.read()
        yield job


def decide(path, ja, en):
    with connect(path) as db:
        decisions.record(db, [decisions.Decision("term", ja, en, "rejected")])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_each_stage_ended_at_a_random_moment(ending, taiyaku, sample, sample_db, tmp_path, results):
    rng, path = random.Random(int(ending)), tmp_path / "ended.db"
    seconds = {
        run["stage"]: run["seconds"] for run in json.loads(taiyaku("status", "--json", "--db", sample_db).stdout)
    }
    for stage in STAGES:
        arguments = [stage, *([sample] if stage == "crawl" else []), "--db", path]
        # Start-up is left out: a signal there would meet Python before it meets taiyaku.
        with started("-c", READY, *arguments) as job:
            job.stdout.readline()
            time.sleep(0.1 + rng.uniform(0, seconds[stage]))
            if job.poll() is None:
                os.killpg(job.pid, ending)
            assert "Traceback" not in job.communicate()[1]
        taiyaku(*arguments)
        results(path)
    assert results(path) == results(sample_db)


def test_a_run_killed_while_saving_goes_on_from_the_last_finished_stage(
    taiyaku, sample, sample_db, tmp_path, results, states
):
    path = tmp_path / "killed.db"
    for finished, stage in enumerate(STAGES):
        with saving(stage, "run", sample, "--db", path) as job:
            job.kill()
        assert states(path) == ["current"] * finished + ["not run"] * (4 - finished)
    assert taiyaku("run", "--db", path).stderr.startswith("extract")
    assert results(path) == results(sample_db)


def test_readers_see_the_last_result_and_a_second_run_is_refused(taiyaku, own_db, results):
    queries = [["lookup", "地震"], ["export", "terms"], ["export", "translations", "--lang", "ja"]]
    before = results(own_db), [taiyaku(*query, "--db", own_db).stdout for query in queries]
    with saving("translate", "translate", "--senses", "first", "--db", own_db) as job:
        assert (results(own_db), [taiyaku(*query, "--db", own_db).stdout for query in queries]) == before
        second = taiyaku("run", "--db", own_db, check=False)
        assert second.returncode == 1
        assert "another taiyaku is working" in second.stderr
        job.communicate("")
        assert job.returncode == 0
    assert results(own_db) != before[0]


def test_decisions_made_during_a_run_are_kept_and_leave_it_stale(own_db, states):
    made = []
    with started("-m", "taiyaku", "run", "--seed", 1, "--db", own_db) as job:
        while job.poll() is None:
            made.append(f"word {len(made):04}")
            decide(own_db, "地震", made[-1])
            time.sleep(0.1)
        assert job.returncode == 0, job.stderr.read()
    with connect(own_db) as db:
        assert [decision.en for decision in decisions.read(db, "term")] == made
    assert states(own_db)[1:] == ["stale"] * 3


@pytest.mark.parametrize("stage", STAGES[1:])
def test_a_full_disk_is_one_line_and_loses_nothing(stage, taiyaku, own_db, results):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    before = results(own_db)
    failed = taiyaku(stage, "--seed", 1, "--db", own_db, check=False, preexec_fn=fill_disk)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "disk" in failed.stderr
    assert results(own_db) == before
    assert taiyaku("run", "--clear", "seed", "--db", own_db).stderr == "Every stage is current.\n"
