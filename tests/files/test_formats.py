"""Every format, read back by a tool that is not ours."""

import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

import MeCab
import openpyxl
import pytest
import rdflib
import unidic_lite
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import DCTERMS, SKOS
from translate.storage import tbx, tmx

from taiyaku import Selection, TaiyakuError
from taiyaku.files.formats import tabular
from taiyaku.files.output import guard, unguard

CREDIT = "Listings by A & B, CC BY 3.0."
BASES = {"ja_base": "https://ja.example/c/", "en_base": "https://en.example/c?a&id="}
LINKS = {
    ("%E3%82%B2%E3%83%BC%E3%83%A0", "narrower", "23"),
    ("13", "broader", "23"),
    ("%E7%A7%91%E5%AD%A6", "exact", "Science"),
    ("007", "exact", "a%20b"),
}
PREDICATES = {"exact": "exactMatch", "broader": "broadMatch", "narrower": "narrowMatch"}


@pytest.fixture
def write(made, tmp_path):
    def export(what, name, **options):
        made.export(what, tmp_path / name, **options)
        return tmp_path / name

    return export


@pytest.mark.parametrize(("name", "delimiter", "start"), [("t.csv", ",", b"\xef\xbb\xbfja"), ("t.tsv", "\t", b"ja")])
def test_delimited_text_holds_no_formula(write, awkward, name, delimiter, start):
    path = write("terms", name)
    with path.open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file, delimiter=delimiter))[1]
    assert path.read_bytes().startswith(start)
    assert (row["ja_example"], row["en_example"]) == ("'" + awkward["formula"], awkward["markup"])
    assert CREDIT in path.with_name(f"{name}.credits.txt").read_text(encoding="utf-8")


@given(st.text("'=+-@ \ta＝"))
@settings(derandomize=True, database=None)
def test_the_guard_can_always_be_undone(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(tuple("=+-@＝"))


def test_jsonl_is_verbatim(write, made):
    lines = write("terms", "t.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == list(made.rows("terms"))


def test_xlsx_keeps_text_as_text(write, made, awkward):
    rich = "<r><t>a</t></r></is><f>1+1</f><is><r><t>b</t></r>"
    made.accept("term", "鰻", rich)
    book = openpyxl.load_workbook(write("terms", "t.xlsx"))
    cells = [cell for row in book["terms"].iter_rows() for cell in row]
    assert {awkward["formula"], "奥嵯峨", 0.93, f"{rich} "} <= {cell.value for cell in cells}
    assert all(cell.data_type != "f" for cell in cells)
    assert book["credits"]["A1"].value == CREDIT
    assert "007" in [cell.value for cell in openpyxl.load_workbook(write("categories", "c.xlsx")).active["G"]]


def test_xlsx_refuses_more_rows_than_a_sheet_holds(write, monkeypatch, tmp_path):
    monkeypatch.setattr(tabular, "SHEET_ROWS", 3)
    with pytest.raises(TaiyakuError, match="use csv"):
        write("terms", "t.xlsx")
    assert not list(tmp_path.glob("*.xlsx*"))


def test_tbx(write, made, awkward):
    store = tbx.tbxfile.parsefile(str(write("terms", "t.tbx")))
    assert [(unit.source, unit.target) for unit in store.units] == [(r["ja"], r["en"]) for r in made.rows("terms")]
    contexts = store.document.xpath("//tig/descrip[@type='context']/text()")
    assert {awkward["formula"], awkward["markup"].replace("\x0b", " ")} <= set(contexts)
    assert CREDIT in store.document.xpath("//sourceDesc/p/text()")


def test_tmx(write, awkward):
    store = tmx.tmxfile.parsefile(str(write("sentences", "s.tmx", selection=Selection(all=True))))
    assert [(unit.source, unit.gettarget("en")) for unit in store.units] == [
        (awkward["formula"], awkward["markup"].replace("\x0b", " ")),
        ("降灰予報。", "Ashfall."),
    ]
    assert CREDIT in store.document.xpath("//header/note/text()")


def test_pairs_are_two_lower_case_tokens(write):
    text = write("terms", "pairs.txt", format="pairs").read_text(encoding="utf-8")
    assert text == "地震 earthquake\n奥嵯峨 okusaga\n降灰予報 ashfall_forecast\n"


def test_mecab_compiles_the_dictionary_and_keeps_a_term_whole(write, made, tmp_path):
    made.accept("term", "降灰予報", 'forecast, of "ash"')
    source, compiled, system = write("terms", "user.csv", format="mecab"), tmp_path / "user.dic", unidic_lite.DICDIR
    compiler = Path(sys.executable).with_name("fugashi-build-dict")
    subprocess.run([compiler, "-d", system, "-u", compiled, source], check=True, capture_output=True)
    tagger = MeCab.Tagger(shlex.join(["-r", f"{system}/mecabrc", "-d", system, "-u", str(compiled)]))
    node, found = tagger.parseToNode("奥嵯峨の降灰予報を見る"), {}
    while node:
        found[node.surface], node = next(csv.reader([node.feature])), node.next
    assert found["奥嵯峨"][:2] == ["名詞", "固有名詞"]
    assert (found["降灰予報"][17], found["降灰予報"][25:]) == ("コウハイヨホウ", ['forecast, of "ash"'])


@pytest.mark.filterwarnings("ignore")
def test_sssom(write, caplog):
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    mappings = parse_sssom_table(write("categories", "links.sssom.tsv", **BASES))
    assert all(not report.results for report in validate(mappings).values())
    assert "not a standard SSSOM" not in caplog.text  # its strict mode has this test the wrong way round
    assert set(mappings.df[["subject_id", "predicate_id", "object_id"]].itertuples(index=False, name=None)) == {
        (f"ja:{ja}", f"skos:{PREDICATES[relation]}", f"en:{en}") for ja, relation, en in LINKS
    }
    assert CREDIT in mappings.metadata["comment"]


def iris(ja, en):
    return rdflib.URIRef(BASES["ja_base"] + ja), rdflib.URIRef(BASES["en_base"] + en)


def test_skos(write):
    graph = rdflib.Graph().parse(write("categories", "links.ttl", **BASES))
    for relation, name in PREDICATES.items():
        assert set(graph.subject_objects(SKOS[name])) == {iris(ja, en) for ja, each, en in LINKS if each == relation}
    assert graph.value(iris("13", "23")[0], SKOS.prefLabel) == rdflib.Literal("将棋", lang="ja")
    assert rdflib.Literal(CREDIT) in graph.objects(None, DCTERMS.rights)


def test_alignment(write):
    graph = rdflib.Graph().parse(write("categories", "links.rdf", **BASES))
    align = rdflib.Namespace("http://knowledgeweb.semanticweb.org/heterogeneity/alignment#")
    cells = {
        (graph.value(cell, align.entity1), graph.value(cell, align.entity2), str(graph.value(cell, align.relation)))
        for cell in graph.objects(None, align["map"])
    }
    signs = {"exact": "=", "broader": "<", "narrower": ">"}
    assert cells == {(*iris(ja, en), signs[relation]) for ja, relation, en in LINKS}
    assert {measure.toPython() for measure in graph.objects(None, align.measure)} == {0.99, 0.97, 0.92, 0.91}
    assert rdflib.Literal(CREDIT) in graph.objects(None, DCTERMS.rights)
