import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from taiyaku.cli import cli

HEADER = "verb\tnoun\tcase\tcount\n"
ROWS = [
    f"{verb}\t{noun}\tを\t2\n"
    for verbs, nouns in [(["飲む", "啜る"], ["茶", "汁"]), (["読む", "書く"], ["本", "詩", "手紙"])]
    for verb in verbs
    for noun in nouns
]


def call(tmp_path, content, *options):
    path = tmp_path / "triples.tsv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return CliRunner().invoke(cli, ["cocluster", str(path), *map(str, options)])


def test_prints_verbs_then_nouns_with_their_case(tmp_path):
    printed = call(tmp_path, HEADER + "".join(ROWS), "--without", "glosses").stdout.splitlines()
    assert printed[:4] == ["cluster\tkind\tword\tcase", "1\tverb\t書く\t", "1\tverb\t読む\t", "1\tnoun\t手紙\tを"]
    assert len(printed) == 10


def test_the_order_and_format_of_rows_do_not_matter(tmp_path):
    clean = call(tmp_path, HEADER + "".join(ROWS), "--method", "takeuchi").stdout
    from_excel = ("My triples\n\n" + HEADER.title() + "".join(ROWS[::-1])).replace("\t", ";").encode("cp932")
    assert "読む" in clean
    assert call(tmp_path, from_excel, "--method", "takeuchi").stdout == clean


def test_glosses_join_synonyms(tmp_path):
    dictionary = tmp_path / "edict"
    meanings = {"かう": "buy", "あがなう": "buy", "うる": "sell", "ひさぐ": "sell", "ねる": "sleep", "ふす": "sleep"}
    dictionary.write_text("".join(f"{ja} /(v5u) to {en}/\n" for ja, en in meanings.items()), encoding="utf-8")
    rows = "".join(f"{verb}\t町\tで\t1\n" for verb in meanings)
    printed = call(tmp_path, HEADER + rows, "--dictionary", dictionary).stdout
    clusters = {row[2]: row[0] for row in map(str.split, printed.splitlines())}
    assert clusters["かう"] == clusters["あがなう"] != clusters["うる"] == clusters["ひさぐ"]


def test_known_pairs(tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("verb,partner\n飲む,読む\n飲む,走る\n", encoding="utf-8")
    printed = call(tmp_path, HEADER + "".join(ROWS), "--without", "glosses", "--pairs", pairs).stdout
    rows = [line.split("\t") for line in printed.splitlines()]
    assert {row[0] for row in rows if row[2] == "飲む"} & {row[0] for row in rows if row[2] == "読む"}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (HEADER, [], "has no triples"),
        (HEADER + "a\tb\tc\t-1\n", [], "line 2: count is negative"),
        ("word\tfeature\tcount\na\tb\t1\n", [], "no column named verb"),
        (HEADER + ROWS[0], ["--discount", "0.2"], "--discount needs --method takeuchi"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, content, options, cause):
    result = call(tmp_path, content, *options)
    assert result.exit_code != 0
    assert cause in result.stderr


@pytest.mark.parametrize("method", ["neighbours", "takeuchi"])
def test_ranks_print_the_same_bytes_once(tmp_path, method):
    draw = random.Random(0)
    rows = (f"v{verb}\tn{verb // 5 + draw.randrange(8)}\tobj\t1\n" for verb in range(2500) for _ in range(5))
    alone = call(tmp_path, HEADER + "".join(rows), "--method", method).stdout_bytes
    command = [sys.executable, "-m", "taiyaku", "cocluster", tmp_path / "triples.tsv", "--method", method]
    mpiexec = Path(sys.executable).with_name("mpiexec")
    assert alone.count(b"\n") > 1000
    assert subprocess.run([mpiexec, "-n", "3", *command], capture_output=True, check=True, timeout=300).stdout == alone
