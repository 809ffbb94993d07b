"""Which rows each export holds."""

import csv
import io
import sqlite3
from contextlib import closing

import pytest

from taiyaku import Selection, TaiyakuError
from taiyaku.cli.export import EXPORT_NAMES, FORMAT_NAMES
from taiyaku.db.exports import EXPORTS
from taiyaku.pipeline.results.export import FORMATS


def pairs(made, what, **choices):
    return [tuple(row.values())[:2] for row in made.rows(what, Selection(**choices))]


@pytest.mark.parametrize(
    ("what", "columns"),
    [
        ("categories", "ja en relation confidence ja_id en_id"),
        ("documents", "ja en confidence"),
        ("terms", "ja en confidence reading category ja_example en_example"),
        ("translations", "url word translation confidence"),
    ],
)
def test_the_command_prints_tsv_with_the_promised_columns(taiyaku, made, what, columns):
    done = taiyaku("export", what, "--db", made.path)
    header, *rows = csv.reader(io.StringIO(done.stdout), delimiter="\t")
    assert " ".join(header).startswith(columns)
    assert len(rows) == len(pairs(made, what)) > 0
    assert "A & B, CC BY 3.0" in done.stderr


def test_only_trusted_rows_unless_more_are_asked_for(made):
    trusted = [("地震", "earthquake"), ("奥嵯峨", "Okusaga"), ("降灰予報", "ashfall forecast")]
    assert pairs(made, "terms") == trusted
    assert pairs(made, "terms", new=True) == trusted[1:]
    assert pairs(made, "terms", min_confidence=0.98) == trusted[:1]
    assert [len(pairs(made, "terms", **{option: True})) for option in ("best", "all")] == [6, 8]
    assert [len(pairs(made, what, all=True)) - len(pairs(made, what)) for what in ("documents", "sentences")] == [1, 1]


def test_best_marks_the_doubtful_links(made):
    rows = [row for row in made.rows("categories", Selection(best=True)) if row["ja"].startswith("科学/")]
    assert [(row["ja"], row["en"], row["status"]) for row in rows] == [
        ("科学/地震", "Science/Earthquakes", "confident"),
        ("科学/火山", "Science/Earthquakes", "doubtful"),
    ]


@pytest.mark.parametrize("category", ["科学/地震", "地震", " 科学 > 地震/", "Science/Earthquakes", "earthquakes"])
def test_a_category_leaves_out_a_sibling_whose_name_starts_alike(made, category):
    assert {ja for ja, _ in pairs(made, "terms", all=True, category=category)} == {"地震", "長周期地震動"}


def test_a_category_takes_in_those_below_it(made):
    assert [ja for ja, _ in pairs(made, "categories", category="科学")] == ["科学", "科学/地震"]
    assert [ja for ja, _ in pairs(made, "categories", category="Games")] == ["ゲーム", "ゲーム/将棋"]
    assert pairs(made, "documents", all=True, category="Volcanoes") == [
        ("https://ash.example/ja", "https://ash.example/en")
    ]
    assert pairs(made, "translations", category="ゲーム") == pairs(made, "sentences", category="ゲーム") == []


def test_unmatched_is_the_rest_of_the_categories(made):
    assert [path for _, path in pairs(made, "unmatched", lang="ja")] == ["科学/地震学会", "科学/火山", "落語"]
    assert [path for _, path in pairs(made, "unmatched", lang="ja", best=True)] == ["科学/地震学会", "落語"]
    assert pairs(made, "unmatched", category="Science") == [("en", "Science/Volcanoes")]


def test_translations_of_either_language(made):
    assert [word for _, word in pairs(made, "translations")] == ["地震", "サーバー"]
    assert [word for _, word in pairs(made, "translations", lang="en")] == ["earthquake"]


def test_an_export_reads_one_state_while_a_stage_saves(made):
    rows = made.rows("terms", Selection(all=True))
    next(rows)
    with closing(sqlite3.connect(made.path, isolation_level=None)) as db:
        db.execute("DELETE FROM term_pairs")
    assert len(list(rows)) == 7


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["categories", "--format", "tbx"], "categories cannot be written as tbx"),
        (["terms", "--category", "Nowhere"], "no category 'Nowhere'"),
        (["terms", "--lang", "en"], "--lang is for"),
        (["categories", "--format", "skos", "--ja-base", "not an iri"], "not the start of an IRI"),
    ],
)
def test_a_refusal_leaves_the_old_file(taiyaku, made, tmp_path, arguments, cause):
    (tmp_path / "old.txt").write_text("kept")
    done = taiyaku("export", *arguments, "--db", made.path, "-o", tmp_path / "old.txt", check=False)
    assert (done.returncode, (tmp_path / "old.txt").read_text()) == (1, "kept")
    assert cause in done.stderr


def test_never_writes_over_a_database(made):
    with pytest.raises(TaiyakuError, match="is a database"):
        made.export("terms", made.path)
    assert pairs(made, "terms")


def test_the_command_offers_every_export_and_format():
    assert sorted([*EXPORTS, "directory", "consistency"]) == sorted(EXPORT_NAMES)
    assert sorted(FORMAT_NAMES) == sorted(FORMATS)
