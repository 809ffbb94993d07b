import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import nltk.data
import numpy as np
import pytest
from click.testing import CliRunner

from taiyaku.cli import cli
from taiyaku.parallel import checkpoint

MPIEXEC = Path(sys.executable).with_name("mpiexec")


def write(path, header, rows, **options):
    with Path(path).open("w", newline="", encoding=options.pop("encoding", "utf-8")) as file:
        csv.writer(file, **{"delimiter": "\t", **options}).writerows([header.split(), *rows])


def call(command, fails=False):
    done = CliRunner().invoke(cli, command.split(), catch_exceptions=False)
    assert bool(done.exit_code) == fails, done.output
    return done.stderr if fails else done.stdout


def table(command):
    return list(csv.DictReader(io.StringIO(call(command)), delimiter="\t"))


@pytest.fixture(autouse=True)
def cells(plant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)  # NLTK refuses data that others can write
    counts, truth = plant([8] * 3)
    cells = [(f"語{w:02}", f"f{f}", int(counts[w, f])) for w, f in zip(*counts.nonzero(), strict=True)]
    write("features.tsv", "word feature count", cells)
    write("classes.tsv", "word class", [(f"語{w:02}", "abc"[c]) for w, c in zip(*truth.nonzero(), strict=True)])
    write("labels.tsv", "word class", [("語00", "a"), ("語08", "new-1"), ("stranger", "z"), ("語16", "")])
    yield cells
    os.umask(umask)


def test_cluster_then_score(caplog):
    rows = table("cluster features.tsv --labels labels.tsv --restarts 5")
    assert [row["cluster"] for row in rows] == ["a"] * 8 + ["new-1"] * 8 + ["new-new-1"] * 8
    assert "'stranger'" in caplog.text
    Path("found.tsv").write_text(call("cluster features.tsv --restarts 5"), encoding="utf-8")
    (scores,) = table("score found.tsv classes.tsv --exclude labels.tsv")
    assert (scores["words"], scores["soft_f1"], scores["sense_f1"]) == ("21", "1.0", "1.0")
    assert float(scores["chance_soft_f1"]) < 0.7


def test_a_shuffled_excel_csv_gives_the_same_output(cells):
    write("excel.csv", "Word Feature Count", cells[::-1], delimiter=";", encoding="utf-8-sig")
    assert call("cluster excel.csv --gamma 6 --restarts 5") == call("cluster features.tsv --gamma 6 --restarts 5")


def test_composed_and_decomposed_spellings_are_one_word():
    write("kana.tsv", "word feature", [("急ぐ", "a"), ("急く\u3099", "b")])
    write("known.tsv", "word class", [("急く\u3099", "go")])
    assert table("cluster kana.tsv --labels known.tsv") == [{"word": "急ぐ", "cluster": "go", "weight": "1.0"}]


def test_a_graph_with_levels():
    write("edges.tsv", "source target", [*map(tuple, ["ab", "bc", "ca", "cd", "de", "ef", "fd", "zz"])])
    rows = table("cluster --graph edges.tsv --hard --levels 2")
    assert [row["cluster"][-1] + row["level_2"] for row in rows] == ["11"] * 3 + ["21"] * 3 + ["32"]


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("cluster", "", "either FEATURES or --graph"),
        ("cluster bad.tsv", "word\tfeature\tcount\n", "bad.tsv has no rows"),
        ("cluster bad.tsv", "word\tfeature\tcount\na\tb\t-1\n", "line 2: count is -1"),
        ("cluster bad.tsv", "word\tfeature\tcount\na\tb\t5\na\tc\t\n", "line 3: count is empty"),
        ("cluster features.tsv --labels bad.tsv", "word\tclass\nx\ty\n", "none of the words of bad.tsv"),
        ("cluster features.tsv --method em", "", "EM needs labels"),
        ("cluster --graph bad.tsv --keep 0.1", "", "cannot go with --graph"),
        ("score bad.tsv classes.tsv", "word\tcluster\nx\t1\n", "none of the words of classes.tsv"),
        ("sweep features.tsv classes.tsv --keep 0.1,20", "", "keep is a share"),
        ("sweep features.tsv classes.tsv --gamma 1,x", "", "'x' is not a valid float"),
    ],
)
def test_bad_input_is_named(command, content, cause):
    Path("bad.tsv").write_text(content)
    assert cause in call(command, fails=True)


def test_sweep_prints_every_combination_and_plots_what_varies():
    grid = "--similarity dice,js --keep 0.3 --gamma 0.001,1 --labelled 0,0.5"
    rows = table(f"sweep features.tsv classes.tsv {grid} --draws 2 --restarts 3 --plots plots")
    assert [row["method"] for row in rows] == ["rb"] * 8 + ["em"]
    assert {row["soft_f1"] for row in rows if row["gamma"] == "1.0"} == {"1.0"}
    assert sorted(path.name for path in Path("plots").iterdir()) == ["gamma.svg", "labelled.svg", "similarity.svg"]


def test_labels_from_verbnet(monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    assert "nltk.downloader verbnet3" in call("cluster features.tsv --inventory verbnet", fails=True)
    write("verbs.tsv", "word feature", [("stroll", "pp"), ("amble", "pp"), ("wander", "pp"), ("eat", "np")])
    Path("corpora/verbnet3").mkdir(parents=True)
    Path("corpora/verbnet3/walk-1.2.xml").write_text(
        '<VNCLASS ID="walk-1.2"><MEMBERS><MEMBER name="stroll" wn=""/></MEMBERS><SUBCLASSES>'
        '<VNSUBCLASS ID="walk-1.2-1"><MEMBERS><MEMBER name="amble" wn=""/></MEMBERS></VNSUBCLASS>'
        "</SUBCLASSES></VNCLASS>"
    )
    rows = table("cluster verbs.tsv --inventory verbnet")
    assert [row["cluster"] for row in rows] == ["walk-1.2", "new-1", "walk-1.2", "walk-1.2"]


def test_labels_from_wordnet_give_way_to_the_users_own(monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    folder = Path("corpora/wordnet")
    folder.mkdir(parents=True)
    for part in ("adj", "adv", "noun", "verb"):
        for name in (f"index.{part}", f"data.{part}", f"{part}.exc"):
            (folder / name).touch()
    (folder / "lexnames").write_text("00 verb.motion 2\n")
    (folder / "data.verb").write_text("00000000 00 v 02 stroll 0 amble 0 000 01 + 02 00 | walk slowly\n")
    (folder / "index.verb").write_text("amble v 1 0 1 0 00000000\nstroll v 1 0 1 0 00000000\n")
    write("verbs.tsv", "word feature", [("stroll", "pp"), ("amble", "np"), ("wander", "pp")])
    write("own.tsv", "word class", [("amble", "mine")])
    rows = table("cluster verbs.tsv --inventory wordnet-verbs --labels own.tsv")
    assert [row["cluster"] for row in rows] == ["mine", "verb.motion", "verb.motion"]


@pytest.mark.parametrize("options", ["--restarts 60", "--preset paper --restarts 6"])
def test_output_is_the_same_for_any_number_of_ranks(options):
    counts = np.random.default_rng(0).poisson(1, (1100, 10))
    write("many.tsv", "word feature count", [(w, f, counts[w, f]) for w, f in zip(*counts.nonzero(), strict=True)])
    command = f"cluster many.tsv {options}"
    expected = call(command)
    done = subprocess.run(
        [MPIEXEC, "-n", "3", sys.executable, "-m", "taiyaku", *command.split()], capture_output=True, timeout=300
    )
    assert done.stdout == expected.encode()
    assert done.stderr.count(b"lowest energy") == 1


@pytest.mark.parametrize(
    ("command", "stops"),
    [("cluster features.tsv --restarts 3000", 13), ("sweep features.tsv classes.tsv --draws 1", 2)],
)
def test_an_interrupted_command_resumes_to_the_same_output(command, stops, monkeypatch, caplog):
    expected, save = call(command), checkpoint.Store.save

    def save_then_stop(store, *arguments):
        save(store, *arguments)
        raise KeyboardInterrupt

    command += " --checkpoint saved"
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(checkpoint.Store, "save", save_then_stop)
        for _ in range(stops):  # each run gets one task further
            call(command, fails=True)
    assert len(list(Path("saved").iterdir())) == stops
    with caplog.at_level("INFO", "taiyaku"):
        assert call(command) == expected
    assert "Resuming" in caplog.text
    assert not list(Path("saved").iterdir())


def test_an_error_under_mpiexec_is_one_line():
    command = [MPIEXEC, "-n", "2", sys.executable, "-m", "taiyaku", "cluster", "classes.tsv"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "feature" in done.stderr
