"""Ids, several parents and synonyms, from a table to the results."""

import csv
import io
import json
from itertools import permutations

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku.db import alignment
from taiyaku.directories.alignment.anchors import CategoryFinder
from taiyaku.directories.sources.hierarchy import Layout
from taiyaku.directories.sources.records import Category, Reading
from taiyaku.directories.sources.tables.identity import identify

HEADER = "category,category_id,title\n"
TWO_PARENTS = [
    "Camping > Stoves,7,",
    "Kitchen > Stoves,7,Burner",
    "Kitchen > Stoves > Gas,8,",
    "Camping > Stoves > Gas > Hoses,,Hose",
]


def categories(collection):
    return collection.query("SELECT path, external_id FROM categories ORDER BY 1")


def test_one_id_under_two_parents_is_one_category_in_any_order(collection, write):
    for rows in permutations(TWO_PARENTS):
        collection.crawl(write("t", HEADER + "\n".join(rows)))
        assert categories(collection) == [
            ("Camping", None),
            ("Camping/Stoves", "7"),
            ("Camping/Stoves/Gas", "8"),
            ("Camping/Stoves/Gas/Hoses", None),
            ("Kitchen", None),
        ]
        assert [row[1::2] for row in collection.listings()] == [
            ("Camping/Stoves", "Burner"),
            ("Camping/Stoves/Gas/Hoses", "Hose"),
        ]
        assert collection.query("SELECT kind, path, target FROM editor_links") == [
            ("symbolic", "Kitchen", "Camping/Stoves")
        ]


def test_anchors_find_a_category_by_any_of_its_paths(collection, write):
    collection.crawl(write("t", HEADER + "\n".join(TWO_PARENTS)))
    paths = [path for path, _ in categories(collection)]
    places = CategoryFinder(paths, alignment.external_ids(collection.db, "en"))
    names = ["Kitchen > Stoves", "kitchen/stoves/gas/hoses", "Kitchen > Gas", "Kitchen > Stoves > Coal"]
    assert [places.find(name) for name in names] == [1, 3, None, None]


def test_siblings_of_one_name_stay_apart(collection, write, caplog):
    for rows in permutations(["Music > Bass,9,Strings", "Music > Bass,10,Singer"]):
        collection.crawl(write("t", HEADER + "\n".join(rows)))
        assert collection.query("SELECT path, name, external_id FROM categories WHERE parent_id ORDER BY 1") == [
            ("Music/Bass", "Bass", "9"),
            ("Music/Bass (10)", "Bass", "10"),
        ]
        assert [row[1::2] for row in collection.listings()] == [
            ("Music/Bass", "Strings"),
            ("Music/Bass (10)", "Singer"),
        ]
    assert "such as Music/Bass (10)" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        {"Food/Bread": "1", "Food/Other": "9", "Tools/Saws": "1", "Tools/Other": "9"},
        {"Food/Bread": "F", "Food/Bread/Other": "F", "Food/Cake": "F", "Food/Cake/Other": "F"},
    ],
)
def test_ids_that_a_table_reuses_join_nothing(collection, write, rows):
    collection.crawl(write("t", HEADER + "".join(f"{path},{each},\n" for path, each in rows.items())))
    assert {path: each for path, each in categories(collection) if each} == rows
    assert collection.query("SELECT * FROM editor_links") == []


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.sets(st.tuples(st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map("/".join), st.integers(0, 2))))
def test_any_paths_and_ids_give_a_tree_with_each_id_once(drawn):
    written = {(path, f"{path[-1]}{number}" if number else "") for path, number in drawn}
    nodes, keys = identify(written)
    layout = Layout(nodes, "en", "t", Reading())
    stored = {record.path: record for record in layout.records() if isinstance(record, Category)}
    assert all("/" not in path or path.rpartition("/")[0] in stored for path in stored)
    ids = [record.external_id for record in stored.values() if record.external_id]
    assert len(ids) == len(set(ids))
    for (path, external_id), key in keys.items():
        assert stored[layout.paths[key]].name == path[-1]
        assert external_id in ("", stored[layout.paths[key]].external_id)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Pans; deep | Pots | pots | COOKWARE", ["Pans; deep", "Pots"]),
        ("Pans, deep; Pots", ["Pans, deep", "Pots"]),
        ("Pans\nPots", ["Pans", "Pots"]),
        (["Pans; deep", "Pots"], ["Pans; deep", "Pots"]),
    ],
)
def test_a_column_of_synonyms(collection, write, cell, expected):
    table = write("t", json.dumps({"category": "Cookware", "synonyms": cell, "definition": "For the stove."}))
    assert collection.crawl(table)["en documents"] == 0
    assert [row[0] for row in collection.query("SELECT synonym FROM synonyms ORDER BY 1")] == expected
    assert collection.query("SELECT description FROM categories") == [("For the stove.",)]


TREES = """lang,category,category_id,synonyms,title
ja,動物 > 犬,https://ja.example/id#dog,,
ja,動物 > 猫,https://ja.example/id#cat,,
ja,動物 > 馬,urn:animal:horse,競走馬,競走馬の牧場
en,Animals > Group A,https://en.example/?a=1&b=2,cat|kitten,
en,Animals > Group B,https://en.example/b,dog|puppy,
en,Pets > Group B,https://en.example/b,,
en,Animals > Group C,ZOO:3,horse|racehorse,Racehorse ranch
"""
LINKS = {
    ("https://ja.example/id#dog", "https://en.example/b"),
    ("https://ja.example/id#cat", "https://en.example/?a=1&b=2"),
    ("urn:animal:horse", "https://zoo.example/ZOO_3"),
}


@pytest.fixture(scope="module")
def ask(taiyaku, tmp_path_factory):
    folder = tmp_path_factory.mktemp("animals")
    (folder / "trees.csv").write_text(TREES, encoding="utf-8")
    taiyaku("run", "trees.csv", cwd=folder)
    return lambda *args: taiyaku(*args, cwd=folder).stdout


def exported_links(ask, format):
    return ask("export", "categories", "--best", "--format", format, "--en-base", "https://zoo.example/ZOO_")


def test_synonyms_link_categories_whose_iris_come_out_whole(ask):
    graph = rdflib.Graph().parse(data=exported_links(ask, "skos"), format="turtle")
    assert {(str(ja), str(en)) for ja, link, en in graph if link.endswith("Match")} >= LINKS

    graph = rdflib.Graph().parse(data=exported_links(ask, "alignment"), format="xml")
    terms = rdflib.Namespace("http://knowledgeweb.semanticweb.org/heterogeneity/alignment#")
    cells = graph.subject_objects(terms.entity1)
    assert {(str(ja), str(graph.value(cell, terms.entity2))) for cell, ja in cells} >= LINKS

    lines = exported_links(ask, "sssom").splitlines()
    bases = {line[3:].partition(": ")[0]: json.loads(line.partition(": ")[2]) for line in lines if line[:3] == "#  "}
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    curies = [[row[end].partition(":") for end in ("subject_id", "object_id")] for row in rows]
    assert {tuple(bases[prefix] + local for prefix, _, local in pair) for pair in curies} >= LINKS


def test_synonyms_are_no_document_pairs(ask):
    rows = csv.DictReader(io.StringIO(ask("export", "documents", "--all")), delimiter="\t")
    assert [(row["ja_title"], row["en_title"]) for row in rows] == [("競走馬の牧場", "Racehorse ranch")]


def test_lookup_finds_a_category_by_a_synonym(ask):
    assert [each["path"] for each in json.loads(ask("lookup", "Puppy", "--json"))["categories"]] == ["Animals/Group B"]
