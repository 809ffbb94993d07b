import csv
import gzip
import io
import sqlite3

import pytest
from click.testing import CliRunner

from taiyaku.cli import cli
from taiyaku.pipeline.jobs import frames

JAPANESE = "猫が魚を食べた。犬が肉を食べた。\n猫が魚を食う。犬が肉を食う。\n雨が降る。\n"
ENGLISH_TREE = """She she PRON 2 nsubj
gave give VERB 0 root
up up ADP 2 compound:prt
jobs job NOUN 2 obj
for for ADP 6 case
love love NOUN 2 obl"""
JAPANESE_TREE = """本 本 NOUN 3 obj
を を ADP 1 case
紹介 紹介 VERB 6 advcl
し 為る AUX 3 aux
私 私 PRON 6 nsubj
褒め 褒める VERB 0 root
られる られる AUX 6 aux
が が ADP 5 case"""


def conllu(tree):
    rows = enumerate(map(str.split, tree.splitlines()), 1)
    return "# a comment\n" + "".join(
        f"{n}\t{w}\t{lem}\t{pos}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, lem, pos, h, r) in rows
    )


def call(*args):
    return CliRunner().invoke(cli, list(map(str, args)))


def table(*args):
    result = call(*args)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_japanese_output_feeds_cluster_and_cocluster(tmp_path):
    printed = saved(tmp_path / "f.tsv", call("frames", saved(tmp_path / "a.txt", JAPANESE), "--lang", "ja").stdout)
    rows = table("cocluster", printed, "--without", "glosses")
    assert {row["word"] + row["case"] for row in rows} == {"食べる", "食う", "猫が", "犬が", "魚を", "肉を"}
    assert {row["word"] for row in table("cluster", printed)} == {"食べる", "食う", "降る"}


def test_encoding_packing_and_folders_do_not_matter(tmp_path):
    (tmp_path / "in").mkdir()
    saved(tmp_path / "in" / "b.gz", gzip.compress(JAPANESE.replace("\n", "\r\n").encode("cp932")))
    saved(tmp_path / "in" / ".hidden", JAPANESE)
    clean = table("frames", saved(tmp_path / "a.txt", JAPANESE), "--lang", "ja")
    assert table("frames", tmp_path / "in", "--lang", "ja") == clean


def test_batches_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_CHARACTERS", 200)
    path = saved(tmp_path / "a.txt", "They gave up\nthe plan.\n" * 50)
    rows = table("frames", path, "--lang", "en", "--features", "frame")
    assert rows == [{"word": "give", "feature": "frame:prt(up)+np", "count": "50"}]


def test_english_conllu_is_known_by_its_content(tmp_path):
    path = saved(tmp_path / "trees.txt", conllu(ENGLISH_TREE))
    rows = table("frames", path, "--lang", "en", "--features", "frame", "--features", "head")
    wanted = ["frame:prt(up)+np+pp(for)", "head:for=love", "head:obj=job", "head:subj=she"]
    assert [(row["word"], row["feature"]) for row in rows] == [("give", feature) for feature in wanted]


def test_japanese_conllu_keeps_the_active_voice(tmp_path):
    rows = table("frames", saved(tmp_path / "a.conllu", conllu(JAPANESE_TREE)), "--lang", "ja")
    assert [(row["verb"], row["noun"], row["case"]) for row in rows] == [("紹介する", "本", "を")]


@pytest.mark.parametrize(("lang", "verb"), [("ja", "解説する"), ("en", "explain")])
def test_a_database(sample, tmp_path, lang, verb):
    db = tmp_path / "a.db"
    assert call("crawl", sample, "--db", db).exit_code == 0
    assert verb in {row["word"] for row in table("frames", "--db", db, "--lang", lang, "--min-count", 2)}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conllu", "1\tword\n", "line 1: word 1 has too few columns"),
        ("a.conllu", "1\tword" + "\t_" * 8, "parse the text first"),
        ("a.conllu", conllu(ENGLISH_TREE) * 2, ": expected word 7"),
        ("a.txt", JAPANESE, "is the input English?"),
        ("a.txt", "", "found no verb"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, name, content, cause):
    result = call("frames", saved(tmp_path / name, content), "--lang", "en")
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_database_given_as_text_is_refused(tmp_path):
    db = sqlite3.connect(tmp_path / "a.db")
    db.execute("CREATE TABLE t (x)")
    db.close()
    assert "use --db" in call("frames", tmp_path / "a.db", "--lang", "en").stderr


def test_a_folder_of_pages_is_read_as_prose(tmp_path):
    (tmp_path / "a.html").write_text('<p title="犬が肉を食う">猫が<b>魚</b>を食べた。</p>', encoding="utf-8")
    (tmp_path / "a.png").write_bytes(b"\x89PNG" + bytes(500))
    counts = frames.count_files([tmp_path], "ja", ("head",))
    assert [verb for verb, _ in counts] == ["食べる"] * 2
