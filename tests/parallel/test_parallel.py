import itertools
import operator
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from taiyaku.errors import TaiyakuError
from taiyaku.parallel import checkpoints, meanwhile, resumable, spread, worker_count

JOBS = [sys.executable, str(Path(__file__).with_name("jobs.py"))]
MPIEXEC = str(Path(sys.executable).with_name("mpiexec"))


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "2")


def run(*arguments, ranks=None):
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
    return subprocess.run([*launcher, *JOBS, *map(str, arguments)], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("threads", [False, True])
def test_tasks_are_read_lazily_and_come_back_in_order(threads):
    tasks = itertools.count()
    results = spread(operator.add, 10, tasks, threads=threads)
    assert list(itertools.islice(results, 20)) == list(range(10, 30))
    results.close()
    assert next(tasks) < 40


def test_tasks_run_while_the_block_does(tmp_path):
    def touch(folder, name):
        (folder / name).touch()
        return os.getpid()

    with meanwhile(touch, tmp_path, ["a"], here=True) as results:
        deadline = time.monotonic() + 60
        while not (tmp_path / "a").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        assert (tmp_path / "a").exists()
        assert list(results) != [os.getpid()]


def test_with_one_worker_a_task_runs_only_when_its_result_is_read(monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "1")
    done = []
    with meanwhile(list.append, done, [1, 2]) as results:
        next(results)
    assert done == [1]


def test_a_single_task_runs_inline():
    assert list(spread(lambda shared, task: os.getpid(), None, [0])) == [os.getpid()]


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("darwin", 128)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, workers):
    with monkeypatch.context() as patch:
        patch.setenv("TAIYAKU_WORKERS", "128")
        patch.setattr(sys, "platform", platform)
        found = worker_count()
    assert found == workers


def test_a_bad_worker_count_is_named(monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "many")
    with pytest.raises(TaiyakuError, match="TAIYAKU_WORKERS"):
        list(spread(operator.add, 1, [1, 2]))


@pytest.mark.parametrize("ranks", [None, 1, 3])
def test_nested_chained_and_abandoned_calls_print_once(ranks):
    done = run("sums", ranks=ranks)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[0, 1, 3, 6, 10, 15, 21, 28] 5\n", "")


def test_a_plain_run_uses_processes_and_no_mpi(monkeypatch):
    assert run("workers").stdout == "2 False False\n"
    monkeypatch.setenv("TAIYAKU_WORKERS", "1")
    assert run("workers").stdout == "1 True False\n"


def test_other_ranks_multiply_on_one_thread_as_the_leader_does(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    assert run("blas_threads", ranks=2).stdout == "{1}\n"


def test_a_task_that_needs_this_machine_goes_to_another_rank_on_it():
    assert run("beside", ranks=2).stdout == "False\n"


def test_every_rank_works():
    assert run("workers", ranks=3).stdout == "3 True True\n"


@pytest.mark.parametrize(
    ("job", "ranks", "message"),
    [
        ("fail_away_from", None, "the disk is on fire"),
        ("fail_away_from", 2, "rank 1: the disk is on fire"),
        ("fail_or_hang", 3, "ValueError: a bug"),
        ("die_away_from", None, "a worker process was killed"),
        ("die_away_from", 2, "signal 9"),
    ],
)
def test_one_failure_ends_the_job_with_its_message(job, ranks, message):
    done = run(job, ranks=ranks)
    assert done.returncode != 0
    assert message in done.stderr + done.stdout


def test_workers_die_with_a_killed_leader():
    with subprocess.Popen([*JOBS, "report_and_hang"], stdout=subprocess.PIPE) as leader:
        assert leader.stdout.readline() != leader.stdout.readline()
        leader.kill()
        # The pipe closes only when the last worker is gone.
        assert leader.communicate(timeout=20)[0] == b""


@pytest.mark.skipif(not os.environ.get("TAIYAKU_LARGE_TESTS"), reason="needs 5 GB; set TAIYAKU_LARGE_TESTS=1")
def test_messages_over_2_gb():
    assert run("large", ranks=2).stdout == "[7]\n"


def test_a_killed_job_resumes_on_any_number_of_ranks(tmp_path):
    assert run("resume", tmp_path, 100, 3).stdout.split() == ["100", "101", "102", "103"]
    assert len(list(tmp_path.iterdir())) == 4
    assert run("resume", tmp_path, 200, -1).stdout.split() == [str(n) for n in range(200, 210)]
    for path in tmp_path.glob("*-3.*"):
        path.write_bytes(path.read_bytes()[:5])
    resumed = run("resume", tmp_path, 100, -1, ranks=2)
    assert resumed.stdout.split() == [str(n) for n in range(100, 110)]
    assert not list(tmp_path.iterdir())


def test_finished_tasks_are_not_run_again(tmp_path, caplog):
    def stamps():
        return resumable(stamp, None, range(4), threads=True)

    with pytest.raises(KeyboardInterrupt), checkpoints(tmp_path, interval=0):
        before = list(itertools.islice(stamps(), 2))
        raise KeyboardInterrupt
    with checkpoints(tmp_path):
        assert list(stamps())[:2] == before


def test_only_the_outer_of_nested_calls_saves(tmp_path, monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "1")
    with checkpoints(tmp_path, interval=0):
        assert list(resumable(add_up, 1, [3, 4])) == [6, 10]
        assert len(list(tmp_path.iterdir())) == 2


def add_up(shared, task):
    return sum(resumable(operator.add, shared, range(task)))


def stamp(shared, task):
    return time.perf_counter_ns()


def test_a_folder_that_cannot_be_written_does_not_stop_the_job(tmp_path, caplog):
    (tmp_path / "file").touch()
    with checkpoints(tmp_path / "file" / "below", interval=0):
        assert list(resumable(operator.add, 1, range(3), threads=True)) == [1, 2, 3]
    assert caplog.text.count("without checkpoints") == 1


def test_a_checkpoint_gives_arrays_back_and_runs_no_pickle(tmp_path):
    def job():
        return resumable(arrays, None, range(2), threads=True)

    with pytest.raises(KeyboardInterrupt), checkpoints(tmp_path, interval=0):
        before = list(job())
        raise KeyboardInterrupt
    max(tmp_path.iterdir()).write_bytes(f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.".encode())
    with checkpoints(tmp_path):
        (array, number), _ = job()
    assert (array.dtype, array.tolist(), number) == (np.float32, before[0][0].tolist(), before[0][1])
    assert not (tmp_path / "ran").exists()


def arrays(shared, task):
    return np.random.default_rng().random((2, 3), np.float32), np.int64(task)
