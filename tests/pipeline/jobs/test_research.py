"""The Python functions give what the commands print."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import taiyaku as api
from taiyaku.cli import cli
from taiyaku.files.output import write_table

KINDS = {"go": ["walk", "run", "hike", "swim"], "tell": ["say", "claim", "admit", "argue"]}
TYPICAL = {"go": "pp", "tell": "that"}
FEATURES = [
    row
    for kind, verbs in KINDS.items()
    for number, verb in enumerate(verbs)
    for row in [(verb, TYPICAL[kind], 30 + number), (verb, "subj", 30), (verb, f"only-{verb}", 2)]
] + [("amble", "pp", 2)]
CLASSES = [(verb, kind) for kind, verbs in KINDS.items() for verb in verbs]
TRIPLES = [
    (verb, noun, "を", 3)
    for verbs, nouns in [("煮る 焼く 蒸す", "魚 肉 芋"), ("読む 書く 訳す", "本 詩 手紙")]
    for verb in verbs.split()
    for noun in nouns.split()
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, header, rows in [
        ("features.tsv", "word feature count", FEATURES),
        ("classes.tsv", "word class", CLASSES),
        ("known.tsv", "word class", CLASSES[:1]),
        ("triples.tsv", "verb noun case count", TRIPLES),
    ]:
        Path(name).write_text(as_text([dict(zip(header.split(), row, strict=True)) for row in rows]), "utf-8")


def as_text(rows):
    text = io.StringIO()
    cells = [["; ".join(cell) if isinstance(cell, list) else cell for cell in row.values()] for row in rows]
    write_table(text, list(rows[0]), cells)
    return text.getvalue()


def printed(command, code=0):
    done = CliRunner().invoke(cli, command.split(), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.stderr if code else done.stdout


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"restarts": 5, "levels": 2}, "--restarts 5 --levels 2"),
        ({"method": "em", "clusters": 2, "seed": 3, "explain": True}, "--method em --clusters 2 --seed 3 --explain"),
        ({"preset": "paper", "restarts": 9, "min_frequency": 5}, "--preset paper --restarts 9 --min-frequency 5"),
    ],
)
def test_cluster_takes_paths_tuples_dictionaries_and_data_frames(options, flags):
    expected = printed(f"cluster features.tsv --labels known.tsv {flags}")
    frame = pd.DataFrame(FEATURES, columns=["Word", "Feature", "Count"])
    numpy_counts = ((word, feature, np.int64(count)) for word, feature, count in FEATURES)
    for given in ["features.tsv", Path("features.tsv"), numpy_counts, frame, frame.to_dict("records")]:
        assert as_text(api.cluster(given, labels=CLASSES[:1], **options)) == expected


def test_the_other_jobs():
    Path("text.txt").write_text("猫が魚を食べた。", "cp932")
    expected = printed("frames text.txt --lang ja")
    assert as_text(api.frames("text.txt", lang="ja", encoding="cp932")) == expected
    assert as_text(api.frames(texts=["猫が魚を食べた。"], lang="ja")) == expected
    assert as_text(api.cocluster(TRIPLES, without="glosses")) == printed("cocluster triples.tsv --without glosses")
    swept = api.sweep(FEATURES, CLASSES, gamma=[1, 2], labelled=0.3, draws=2, restarts=3)
    assert [row["gamma"] for row in swept] == [1, 2, None]
    flags = "--gamma 1,2 --labelled 0.3 --draws 2 --restarts 3"
    scores = [
        row["soft_f1"]
        for row in csv.DictReader(io.StringIO(printed(f"sweep features.tsv classes.tsv {flags}")), delimiter="\t")
    ]
    assert [round(row["soft_f1"], 4) for row in swept] == list(map(float, scores))
    found = api.cluster(FEATURES, labels=[], restarts=5)
    Path("found.tsv").write_text(as_text(found), "utf-8")
    scored = api.score(found, CLASSES, exclude=CLASSES[:1])
    assert as_text([{"file": "found.tsv"} | scored]) == printed("score found.tsv classes.tsv --exclude known.tsv")
    assert {type(cell) for row in [scored, *found, *swept] for cell in row.values()} <= {str, int, float, type(None)}


def test_a_rare_word_is_left_out_and_counted(caplog):
    assert "amble" in {row["word"] for row in api.cluster(FEATURES, min_frequency=2, restarts=5)}
    with caplog.at_level("INFO", "taiyaku"):
        found = api.cluster(FEATURES, min_frequency=3, restarts=5)
    assert "Left out: 1 of 9 words" in caplog.text
    assert found == api.cluster(FEATURES[:-1], restarts=5)


def test_explanations_name_what_only_the_cluster_shares():
    found = api.cluster([*FEATURES[:-1], ("rain", "it", 5)], labels=CLASSES[:1], restarts=5, explain=True)
    rows = {row["word"]: row for row in found}
    assert [rows[word]["reason"] for word in ("walk", "run", "rain")] == ["label", "edges", "alone"]
    assert (rows["run"]["features"], rows["run"]["edge_share"]) == (["pp"], pytest.approx(1))
    assert sorted(rows["run"]["neighbours"]) == ["hike", "swim", "walk"]
    assert [(row["cluster"], row["feature"], row["members"], row["others"]) for row in found.description] == [
        ("go", "pp", 4, 0),
        ("new-1", "that", 4, 0),
    ]
    assert found.facts["edges"] == 12


def test_the_command_describes_clusters_in_a_file_that_is_no_input():
    printed("cluster features.tsv --restarts 5 --describe about.tsv")
    assert Path("about.tsv").read_text("utf-8") == as_text(api.cluster(FEATURES, restarts=5, explain=True).description)
    assert "overwrite" in printed("cluster features.tsv --describe ./features.tsv", code=2)


def test_a_graph_is_explained_by_its_edges():
    found = api.cluster(graph=[*map(tuple, ["ab", "bc", "ca", "cd", "de", "ef", "fd"])], hard=True, explain=True)
    assert (found[2]["neighbours"], found[2]["edge_share"]) == (["a", "b"], pytest.approx(2 / 3))
    assert found.description == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.cluster([("a", "f", 1), ("b", "f", -1)]), "^features, line 2: count is -1"),
        (lambda: api.cluster([("a", "f", 1), ("b", "f", float("nan"))]), "line 2: count is empty"),
        (lambda: api.cluster(["walk"]), "features, row 1: neither"),
        (lambda: api.cluster([{"verb": "walk"}]), "^features has no column"),
        (lambda: api.cluster([]), "features has no rows"),
        (lambda: api.cluster("absent.tsv"), "absent.tsv"),
        (lambda: api.cluster(FEATURES, min_frequency=99), "the highest is 65"),
        (lambda: api.cluster(FEATURES, inventory="framenet"), "inventory must be"),
        (lambda: api.cluster(graph=[("a", "b")], min_frequency=2), "needs FEATURES"),
        (lambda: api.cocluster(TRIPLES, method="other"), "method must be"),
        (lambda: api.cocluster(TRIPLES, without="kanji"), "without takes"),
        (lambda: api.sweep(FEATURES, CLASSES, labelled=10), "labelled is a share"),
        (lambda: api.sweep(FEATURES, CLASSES, method="kmeans"), "method must be"),
        (lambda: api.frames(lang="ja"), "give one of"),
        (lambda: api.frames(texts=["x"], lang="de"), "lang must be"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(api.TaiyakuError, match=cause):
        call()
