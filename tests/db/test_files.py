"""The database's file and the cache, when they are left behind, read-only or damaged."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import taiyaku as package
from taiyaku.db.connection import connect
from taiyaku.lexicon.dictionary.compiling import FILES
from taiyaku.lexicon.sound.knowledge import CACHE_FILE, load_knowledge
from taiyaku.pipeline.dictionaries import load_dictionary


def leave_a_log(path):
    """As a program does that is killed before it closes the database."""
    program = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); os._exit(0)"
    subprocess.run([sys.executable, "-c", program, path, "UPDATE categories SET description = 'left'"], check=True)
    assert Path(f"{path}-wal").stat().st_size


def test_the_log_of_a_deleted_database_is_not_replayed(shop):
    leave_a_log(shop.path)
    shop.path.unlink()
    with connect(shop.path, create=True) as db:
        assert db.execute("SELECT count(*) FROM categories").fetchone() == (0,)
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_after_ctrl_c_the_file_alone_has_every_finished_stage(write, tmp_path):
    program = """
import os, signal, taiyaku.cli
from taiyaku.pipeline.stages import align
align.compute = lambda *_: os.kill(os.getpid(), signal.SIGINT)
taiyaku.cli.main()
"""
    trees = write("trees.csv", "lang,category\nja,太鼓\nen,Drums\n")
    assert subprocess.run([sys.executable, "-c", program, "run", trees], cwd=tmp_path).returncode < 0
    with closing(sqlite3.connect(shutil.copy(tmp_path / "taiyaku.db", tmp_path / "copy.db"))) as db:
        assert db.execute("SELECT stage FROM runs ORDER BY 1").fetchall() == [("crawl",), ("translate",)]


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o555), (0o444, 0o755), (0o644, 0o555)])
@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")])
def test_a_read_only_database_can_be_queried(taiyaku, shop, tmp_path, file_mode, folder_mode, beside):
    if beside:
        leave_a_log(shop.path)
    (folder := tmp_path / "on a shelf #1").mkdir()
    files = [Path(shutil.copy(f"{shop.path}{ending}", folder)) for ending in ("", *beside)]
    for file in files:
        file.chmod(file_mode)
    folder.chmod(folder_mode)
    assert "Birds" in taiyaku("export", "categories", "--db", files[0], unprivileged=True).stdout
    assert "read-only" in taiyaku("align", "--db", files[0], unprivileged=True, check=False).stderr
    assert sorted(folder.iterdir()) == sorted(files)


@pytest.mark.parametrize("name", [*FILES, CACHE_FILE])
def test_a_damaged_cache_is_made_again(write, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TAIYAKU_CACHE", str(tmp_path / "cache"))
    settings = package.Settings(dictionaries=(write("edict", "太鼓 [たいこ] /(n) drum/\nドラム /(n) drum/\n"),))
    load_knowledge(dictionary := load_dictionary(settings))
    file = dictionary.cache_dir / name
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], bytes(len(whole)), None):
        file.unlink()
        if damaged:
            file.write_bytes(damaged)
        load_knowledge(load_dictionary(settings))
        assert file.read_bytes() == whole


def test_a_read_only_install_with_no_home_compiles_into_the_cache(taiyaku, write, tmp_path):
    install = tmp_path / "install"
    shutil.copytree(Path(package.__file__).parent, install / "taiyaku", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in (install, *(path for path in install.rglob("*") if path.is_dir())):
        folder.chmod(0o555)
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(install), "HOME": str(install / "none")}
    options = {"cwd": tmp_path, "unprivileged": True}
    taiyaku("crawl", write("trees.csv", "lang,category\nja,太鼓\nen,Drums\n"), env=env, **options)
    command = ["translate", "--dictionary", write("edict", "太鼓 [たいこ] /(n) drum/\n")]
    assert "set TAIYAKU_CACHE" in taiyaku(*command, env=env, check=False, **options).stderr
    taiyaku(*command, env=env | {"TAIYAKU_CACHE": str(tmp_path / "cache")}, **options)
    assert list((tmp_path / "cache" / "compiled").rglob("*.nbi"))
