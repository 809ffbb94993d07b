"""The judge in whole runs, on the model-written trees of the accuracy gate."""

import csv
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from taiyaku import Database, Selection, Settings, TaiyakuError
from taiyaku.db import runs
from taiyaku.db.connection import connect
from taiyaku.directories.alignment.judge.server import RETRIES
from taiyaku.pipeline.results.evaluate import against_reference
from taiyaku.pipeline.stages import run
from taiyaku.pipeline.stages.judging import MOST_FAILURES_IN_A_ROW
from tests.fixtures.judge import ChatServer, completion, refusal

CITY = Path(__file__).parents[2] / "project" / "city"
KEY = "made-up-key-1234"


def read(name):
    with (CITY / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def write(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return str(path)


NAMES = list(dict.fromkeys((lang, category) for lang, category, _ in read("services.tsv")))
RIGHT = defaultdict(set)
for ja, en, *_ in read("links.tsv"):
    RIGHT[ja.replace(">", "/")].add(en.replace(">", "/"))


def knowing(chat):
    right = RIGHT[chat.question["category"]["path"]]
    return next((each["label"] for each in chat.question["candidates"] if each["path"] in right), "none")


@pytest.fixture(scope="module")
def unjudged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("city")
    run.run(folder / "city.db", [write(folder / "names.tsv", NAMES)], Settings())
    return folder / "city.db"


@pytest.fixture
def db(unjudged, tmp_path):
    return Path(shutil.copy(unjudged, tmp_path))


@pytest.fixture
def remote():
    with ChatServer(knowing) as server:
        yield server


@pytest.fixture
def settings(remote):
    return Settings(judge=remote.url, judge_model="small")


def align(db, remote, **changes):
    """The number of requests."""
    before = len(remote.chats)
    run.run_stage(db, "align", **{"judge": remote.url, "judge_model": "small"} | changes)
    return len(remote.chats) - before


def links(db):
    with connect(db) as connection:
        query = "SELECT ja, en, confidence, status, evidence FROM links ORDER BY ja, rank"
        return connection.execute(query).fetchall()


def report(db):
    with connect(db) as connection:
        return runs.read(connection)["align"].summary["judge"]


def right_links(db):
    return sum(bool(answer.matches()) for answer in against_reference(db, CITY / "links.tsv").answers)


def repeats(remote):
    return len(remote.chats) - len({str(chat.body) for chat in remote.chats})


def test_a_good_judge_helps_as_evidence_and_decides_nothing(db, unjudged, remote, caplog):
    caplog.set_level("INFO", "taiyaku")
    told_first = []
    remote.answer = lambda chat: told_first.append("judge: up to" in caplog.text) or knowing(chat)
    sent = align(db, remote)
    assert f"judge: up to {sent} requests" in caplog.text
    assert all(told_first)
    assert right_links(db) > right_links(unjudged)
    assert {status for *_, status, evidence in links(db) if "judge" in json.loads(evidence)} == {
        "confident",
        "doubtful",
    }
    assert list(Database(db).rows("decisions", Selection())) == []


@pytest.mark.parametrize("answer", ["A", "none", "Z", completion("I would rather not say")])
def test_a_bad_judge_changes_nothing_and_is_asked_only_the_tests(db, unjudged, remote, answer):
    remote.answer = lambda chat: answer
    assert align(db, remote) == report(db)["offered"] + report(db)["withheld"] > 0
    assert links(db) == links(unjudged)
    assert align(db, remote) == 0


def test_nothing_is_paid_for_twice(db, remote, settings, tmp_path):
    run.run(db, [], settings)
    sent, first = len(remote.chats), links(db)
    assert run.run(db, [], settings) == []
    assert (align(db, remote), links(db)) == (0, first)

    doubtful = [(ja, en) for ja, en, _, status, _ in first if status == "doubtful" and en in RIGHT[ja]]
    for pair in doubtful[:3]:
        Database(db).accept("category", *pair)
    run.run(db, [write(tmp_path / "names.tsv", [*NAMES, ("en", "Zoo")])], settings)
    assert len(remote.chats) - sent < sent / 4
    assert align(db, remote, judge_model="other") > sent / 2


def test_a_capped_run_is_continued(db, unjudged, remote, settings, tmp_path):
    assert align(db, remote, judge_requests=0) == 0
    wanted = report(db)["unanswered"]
    assert run.run(db, [], replace(settings, judge_requests=wanted - 5)) == ["align", "extract"]
    assert len(remote.chats) == wanted - 5
    assert set(Database(db).status().values()) == {"current"}
    assert align(db, remote) == 5
    assert Database(db).status()["extract"] == "stale"
    at_once = Path(shutil.copy(unjudged, tmp_path / "at-once.db"))
    align(at_once, remote)
    assert links(db) == links(at_once)


def test_the_cap_holds_over_all_rounds(db, remote, settings):
    for total in (7, 14):
        run.run(db, [], replace(settings, judge_requests=7, rounds=2))
        assert len(remote.chats) == total
        assert set(Database(db).status().values()) == {"current"}


def test_failures_are_not_answers(db, remote, settings):
    remote.answer = lambda chat: knowing(chat) if len(remote.chats) <= 5 else refusal(503)
    run.run(db, [], settings)
    assert len(remote.chats) == 5 + MOST_FAILURES_IN_A_ROW * (1 + RETRIES)
    del remote.chats[5:]
    remote.answer, left = knowing, report(db)["unanswered"]
    run.run(db, [], settings)
    assert (len(remote.chats), report(db)["unanswered"], repeats(remote)) == (5 + left, 0, 0)


def test_a_killed_run_keeps_its_answers(db, remote):
    command = [sys.executable, "-m", "taiyaku", "align", "--db", db, "--judge", remote.url, "--judge-model", "small"]
    remote.answer = lambda chat: (len(remote.chats) == 9 and process.kill()) or knowing(chat)
    with subprocess.Popen(command) as process:
        assert process.wait() < 0
    align(db, remote)
    assert repeats(remote) == 1  # the one that was under way


def test_only_a_command_that_names_the_server_sends_anything(taiyaku, db, remote):
    env = os.environ | {"TAIYAKU_JUDGE_KEY": KEY}
    remote.answer = lambda chat: completion(KEY) if len(remote.chats) == 1 else knowing(chat)
    said = taiyaku("run", "--db", db, "--judge", remote.url, "--judge-model", "small", "--judge-requests", 90, env=env)
    assert remote.chats[0].headers["authorization"] == f"Bearer {KEY}"
    remote.chats.clear()
    Database(db).accept("category", *links(db)[0][:2])
    taiyaku("run", "--db", db, env=env)
    assert report(db)["unanswered"]
    assert any("judge" in evidence for *_, evidence in links(db))
    status = taiyaku("status", "--db", db, "--json", env=env).stdout
    assert remote.chats == []
    stored = b"".join(path.read_bytes() for path in db.parent.iterdir())
    assert KEY not in said.stderr + status
    assert KEY.encode() not in stored
    assert remote.url.encode() not in stored
    run.run_stage(db, "align", judge_model="")
    assert not any("judge" in evidence for *_, evidence in links(db))


def test_a_wrong_key_stops_at_the_first_request(db, unjudged, remote):
    remote.answer = lambda chat: refusal(401)
    with pytest.raises(TaiyakuError, match="TAIYAKU_JUDGE_KEY"):
        align(db, remote)
    assert (len(remote.chats), links(db)) == (1, links(unjudged))


def test_with_too_few_sure_links_it_says_so(tmp_path, remote, settings, caplog):
    caplog.set_level("INFO", "taiyaku")
    rows = [NAMES[0], ("ja", "パン"), ("ja", "縁日"), ("en", "Bread"), ("en", "Sports")]
    run.run(tmp_path / "small.db", [write(tmp_path / "small.tsv", rows)], settings)
    assert "testing it takes 10 sure links" in caplog.text
    assert remote.chats == []


@pytest.mark.parametrize(
    "url", [f"https://me:{KEY}@judge.test/v1", f"https://judge.test/v1?key={KEY}", KEY, f"http://me:{KEY}/v1"]
)
def test_a_url_that_may_hold_a_key_is_refused_unrepeated(url):
    with pytest.raises(TaiyakuError, match="--judge takes a URL") as caught:
        Settings(judge=url, judge_model="small")
    assert KEY not in str(caught.value)


def test_a_server_needs_a_model(tmp_path):
    with pytest.raises(TaiyakuError, match="--judge-model"):
        run.run(tmp_path / "new.db", ["names.tsv"], Settings(judge="http://judge.test/v1"))
