"""Imports point down, and the quick commands load nothing heavy."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import taiyaku as package

ROOT = Path(package.__file__).parent
GROUND = {
    "__version__",
    "conventions",
    "errors",
    "limits",
    "progress",
    "shares",
    "spelling",
    "parallel",
    "files",
    "numeric",
}
CORE = GROUND | {"directories", "lexicon", "clustering", "db"}
MAY_IMPORT = {
    "__init__": CORE | {"api", "research", "pipeline"},
    "__main__": {"cli"},
    "cli": CORE | {"pipeline", "review"},
    "api": CORE | {"pipeline"},
    "research": CORE | {"pipeline"},
    "review": GROUND | {"pipeline", "db"},
    "pipeline": CORE,
    "directories": GROUND,
    "lexicon": GROUND | {"clustering"},
    "db": GROUND,
    "clustering": GROUND - {"spelling"},
    "numeric": {"parallel"},
    "files": GROUND - {"parallel", "numeric"},
    "parallel": GROUND - {"numeric"},
    "conventions": {"errors"},
    "errors": set(),
    "limits": set(),
    "progress": set(),
    "shares": set(),
    "spelling": set(),
}
MODULES = sorted(ROOT.rglob("*.py"))


def layer(path):
    return path.relative_to(ROOT).parts[0].removesuffix(".py")


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imported(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    upward = [
        (str(path.relative_to(ROOT)), name)
        for path in MODULES
        for name in imported(path)
        if name.startswith("taiyaku.")
        and not any(f"{name}.".startswith(f"taiyaku.{allowed}.") for allowed in {layer(path), *MAY_IMPORT[layer(path)]})
    ]
    assert upward == []


def test_imports_make_no_circle():
    names = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in MODULES}
    names = {name.removesuffix(".__init__"): path for name, path in names.items()}
    needs = {
        name: {each if each in names else each.rpartition(".")[0] for each in imported(path)} & names.keys()
        for name, path in names.items()
    }
    del needs["taiyaku"]  # it names the public classes only for type checkers, and loads them on first use
    assert len(list(TopologicalSorter(needs).static_order())) == len(names)


def test_no_class_name_is_used_twice():
    names = Counter(node.name for path in MODULES for node in nodes(path) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_parallel_knows_mpi():
    assert {layer(path) for path in MODULES if any(name.startswith("mpi4py") for name in imported(path))} == {
        "parallel"
    }


def test_only_db_holds_sql():
    sql = re.compile(r"\b(SELECT .* FROM|INSERT (OR \w+ )?INTO|DELETE FROM|CREATE TABLE|PRAGMA)\b", re.DOTALL)
    holders = {
        layer(path)
        for path in MODULES
        for node in nodes(path)
        if isinstance(node, ast.Constant) and sql.search(str(node.value))
    }
    assert holders == {"db"}


@pytest.mark.parametrize("command", [["--help"], ["status"], ["lookup", "地震"], ["run"], ["run", ROOT / "sample"]])
def test_quick_commands_import_nothing_heavy(command, own_db):
    arguments = [sys.executable, "-X", "importtime", "-m", "taiyaku", *command, "--db", own_db]
    log = subprocess.run(
        arguments if command != ["--help"] else arguments[:-2], capture_output=True, text=True, check=True
    ).stderr
    loaded = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "sqlite_utils", "mpi4py", "aiohttp", "MeCab", "openai"}
