"""An option lasts until it is cleared by name."""

import json

import pytest

import taiyaku as package
from taiyaku import Settings, TaiyakuError
from taiyaku.db.connection import connect
from taiyaku.pipeline.stages import intake, plan

TREES = "lang,category\nja,楽器>太鼓\nja,楽器>笛\nen,Instruments>Drums\nen,Instruments>Flutes\n"


def test_on_the_command_line(taiyaku, write, tmp_path):
    def stored():
        records = json.loads(taiyaku("status", "--json", cwd=tmp_path).stdout)
        return records[1]["settings"] | records[2]["settings"]

    write("trees.csv", TREES)
    glossary = write("house.csv", "甲,乙\n太鼓,taiko\n")
    options = ["--glossary", "house.csv", "--column", "ja=甲", "--column", "en=乙", "--without", "tree", "--seed", 4]
    taiyaku("run", "trees.csv", *options, cwd=tmp_path)
    write("trees.csv", TREES + "ja,楽器>琴\n")
    again = taiyaku(
        "run", "trees.csv", "--column", "lang=lang", "--column", "reading=", "--clear", "seed", cwd=tmp_path
    )
    assert f"--glossary {glossary}" in again.stderr
    assert [stored()[name] for name in ("glossaries", "without", "seed")] == [[str(glossary)], ["tree"], 0]
    assert "taiko" in taiyaku("lookup", "太鼓", cwd=tmp_path).stdout
    glossary.unlink()
    assert "--clear glossary" in taiyaku("run", cwd=tmp_path, check=False).stderr
    assert "both given and cleared" in taiyaku("run", "--seed", 1, "--clear", "seed", cwd=tmp_path, check=False).stderr
    taiyaku("translate", "--clear", "glossary", "--clear", "column", cwd=tmp_path)
    assert stored()["glossaries"] == []


def test_from_python_and_past_an_interruption(write, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    def last():
        with connect(path) as db:
            return plan.last_settings(db)

    path, trees, glossary = tmp_path / "test.db", write("trees.csv", TREES), write("house.csv", "ja,en\n太鼓,taiko\n")
    chosen = Settings(glossaries=(glossary,), without=("sound",), seed=2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(intake.Intake, "store", interrupt)
        package.run(trees, db=path, settings=chosen, crawl_options=package.CrawlOptions(only_en=("Instruments/Drums",)))
    assert "Instruments/Flutes" not in {
        row["en"] for row in package.run(db=path).rows("categories", package.Selection(all=True))
    }
    assert last() == chosen
    with pytest.raises(TaiyakuError, match="unknown"):
        package.run(db=path, settings=Settings(encoding="morse"))
    package.run(trees, db=path, settings=Settings(seed=0, glossaries=()))
    assert last() == Settings(without=("sound",))
