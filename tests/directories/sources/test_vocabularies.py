import gzip
import json

import pytest
import rdflib

from taiyaku.errors import TaiyakuError

PREFIXES = """@prefix : <https://v.example/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
"""
TOOLS = """
:all a skos:ConceptScheme; dct:title "Tools"@en; dct:license <https://licence.example/by>; skos:hasTopConcept :tool .
:tool skos:prefLabel "Tools"@en, "Outils"@fr; skos:narrower :saw .
:saw a skos:Concept; xl:prefLabel [ xl:literalForm "Saws/files"@en-GB ]; xl:altLabel :blades;
    skos:altLabel "saws/files"@en, "Scies"@fr; skos:definition [ rdf:value "They cut wood."@en ]; rdfs:comment "Old" .
:blades xl:literalForm "Blades"@en .
"""
BILINGUAL = """
:tea a skos:Concept; skos:prefLabel "茶"@ja, "ちゃ"@ja-Hira, "Tea"@en .
:green skos:broader :tea; skos:prefLabel "緑茶"@ja, "Green tea"@en; skos:altLabel "煎茶", "Sencha" .
"""
OWL = """
:fault a owl:Class; rdfs:label "fault"; rdfs:subClassOf owl:Thing .
:part a owl:ObjectProperty; rdfs:label "part of" .
:leak a owl:Class; rdfs:label "leak"; obo:IAO_0000115 "Water gets out.";
    oio:hasExactSynonym "seepage"; oio:hasRelatedSynonym "drip"; oio:hasBroadSynonym "trouble";
    rdfs:subClassOf :fault, [ a owl:Restriction; owl:onProperty :part; owl:someValuesFrom :roof ] .
:roof a owl:Class; rdfs:label "roof fault"; rdfs:subClassOf :fault .
:both a owl:Class; rdfs:label "roof leak";
    owl:equivalentClass [ owl:intersectionOf ( :leak :roof [ a owl:Restriction; owl:onProperty :part ] ) ] .
:old a owl:Class; rdfs:label "obsolete damp"; owl:deprecated true; rdfs:subClassOf :leak .
:mould a owl:Class; rdfs:label "mould"; rdfs:subClassOf :old .
"""
OBO = """format-version: 1.2
date: last spring
import: other.obo

[Term]
id: F:1
name: fault

[Term]
id: F:2
name: leak ! a comment
def: "Water gets out." [a book, page 3]
synonym: "seepage" EXACT []
synonym: "drip" []
synonym: "trouble" BROAD []
house_tag: anything
is_a: F:1 {source="x"} ! fault
relationship: part_of F:3

[Term]
id: F:3
name: roof fault
is_a: F:1

[Term]
id: F:4
name: roof leak
intersection_of: F:2
intersection_of: F:3
intersection_of: part_of F:1

[Term]
id: F:5
name: obsolete damp
is_a: F:2
is_obsolete: true

[Term]
id: F:6
name: mould
is_a: F:5

[Typedef]
id: part_of
name: part of
"""
XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="{}"><prefLabel>{}</prefLabel></Concept>
</rdf:RDF>"""


@pytest.fixture
def turtle(write):
    return lambda text, name="v.ttl": write(name, PREFIXES + text)


def paths(collection, lang="en"):
    return [path for (path,) in collection.query(f"SELECT path FROM categories WHERE lang = '{lang}' ORDER BY 1")]


def synonyms(collection):
    return collection.query("SELECT path, synonym FROM synonyms JOIN categories ON id = category_id ORDER BY 1, 2")


def links(collection):
    return collection.query("SELECT kind, path, target FROM editor_links ORDER BY 1, 2, 3")


def in_syntax(text, syntax):
    graphs = rdflib.Dataset()
    graph = graphs.graph(rdflib.URIRef("https://v.example/graph")).parse(data=PREFIXES + text, format="turtle")
    return (graphs if syntax in ("nquads", "trig") else graph).serialize(format=syntax)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("syntax", ["turtle", "xml", "pretty-xml", "nt", "nquads", "trig", "json-ld"])
def test_skos_in_every_syntax(collection, write, syntax):
    summary = collection.crawl(write("packed", gzip.compress(in_syntax(TOOLS, syntax).encode())))
    assert collection.query("SELECT lang, path, name, external_id, description FROM categories") == [
        ("en", "Tools", "Tools", "https://v.example/tool", ""),
        ("en", "Tools/Saws／files", "Saws/files", "https://v.example/saw", "They cut wood."),
    ]
    assert synonyms(collection) == [("Tools/Saws／files", "Blades")]
    assert (summary["en documents"], summary["en synonyms"]) == (0, 1)
    assert collection.query("SELECT * FROM listings") == []
    assert collection.query("SELECT format, credit FROM sources") == [
        ("skos", "With content from Tools (licence: https://licence.example/by).")
    ]


@pytest.mark.parametrize("content", [PREFIXES + OWL, in_syntax(OWL, "xml"), OBO, OBO.replace("\n", "\r\n")], ids=len)
def test_an_ontology_as_owl_and_as_obo(collection, write, content, caplog):
    assert "damaged records" not in collection.crawl(write("faults", content))
    assert paths(collection) == ["fault", "fault/leak", "fault/leak/mould", "fault/leak/roof leak", "fault/roof fault"]
    assert links(collection) == [("symbolic", "fault/roof fault", "fault/leak/roof leak")]
    assert synonyms(collection) == [("fault/leak", "drip"), ("fault/leak", "seepage")]
    assert collection.query("SELECT description FROM categories WHERE name = 'leak'") == [("Water gets out.",)]
    assert "deprecated concepts: 1" in caplog.text
    assert "restrictions" in caplog.text


def test_obo_names_and_damaged_terms(collection, write, caplog):
    terms = '[Term]\nid: A:1\nname: 2-{[a]b}ol\n[Term]\nname: no id\n[Term]\nid: A:2\nname: 塩 {xml:lang="zh"}\n'
    assert collection.crawl(write("t", terms))["damaged records"] == 1
    assert collection.query("SELECT lang, name, external_id FROM categories") == [("en", "2-{[a]b}ol", "A:1")]
    assert "t, line 4: the term is not valid OBO" in caplog.text


def test_what_a_hierarchy_lacks_is_bridged_and_counted(collection, turtle, caplog):
    collection.crawl(
        turtle(""":b skos:prefLabel "B"; skos:broader :c . :c skos:prefLabel "C"; skos:broader :b .
        :a skos:prefLabel "A"; skos:broader :c, :a . :fr skos:prefLabel "É"@fr; skos:broader :a .
        :d skos:prefLabel "D"; skos:broader :fr . :e skos:prefLabel "E"; skos:broader :elsewhere .""")
    )
    assert paths(collection) == ["B", "B/C", "B/C/A", "B/C/A/D", "E"]
    assert links(collection) == []
    for note in ("would close a cycle: 1", "does not describe: 1", "no English name: 1"):
        assert note in caplog.text


def test_a_graph_with_countless_paths_has_a_row_for_each_concept(collection, turtle):
    lines = [
        f':n{level}{side} skos:prefLabel "{side}{level}"; skos:broader :n{level - 1}a, :n{level - 1}b .'
        for level in range(66)
        for side in "ab"
    ]
    summary = collection.crawl(turtle("\n".join(lines)))
    assert (summary["en categories"], len(links(collection))) == (2 * 64, 2 * 63)
    assert summary["damaged records"] == 2
    before = collection.everything()
    collection.crawl(turtle("\n".join(reversed(lines))))
    assert collection.everything() == before


def test_a_path_skips_no_level_unless_a_subtree_is_asked_for(collection, turtle):
    file = turtle(""":a skos:prefLabel "A" . :b skos:prefLabel "B"; skos:broader :a . :z skos:prefLabel "Z" .
        :c skos:prefLabel "C"; skos:broader :a, :b, :z .""")
    collection.crawl(file)
    assert paths(collection) == ["A", "A/B", "A/B/C", "Z"]
    collection.crawl(file, only_en=("Z",))
    assert paths(collection) == ["Z", "Z/C"]
    assert links(collection) == []


def test_a_bilingual_vocabulary_alone_is_both_sides_with_their_links(collection, turtle):
    collection.crawl(turtle(BILINGUAL))
    assert links(collection) == [("altlang", "茶", "Tea"), ("altlang", "茶/緑茶", "Tea/Green tea")]
    assert synonyms(collection) == [("Tea/Green tea", "Sencha"), ("茶/緑茶", "煎茶")]


@pytest.mark.parametrize("other", [OBO, "category\nfault\n"], ids=["obo", "table"])
@pytest.mark.parametrize("way", ["first", "last", "later", "added", "with --lang"])
def test_a_bilingual_vocabulary_takes_the_side_that_is_free(collection, turtle, write, other, way):
    both, english = turtle(BILINGUAL), write("english", other)
    if way == "with --lang":
        collection.crawl(both, write("english", OBO), lang="ja")
    elif way in ("first", "last"):
        collection.crawl(*[both, english][:: 1 if way == "first" else -1])
    else:
        collection.crawl(english)
        for _ in range(2):
            collection.crawl(both, add=way == "added")
    assert paths(collection, "ja") == ["茶", "茶/緑茶"]
    assert {path.split("/")[0] for path in paths(collection)} == {"fault"}
    assert all(kind == "symbolic" for kind, *_ in links(collection))


def test_a_side_that_cannot_be_told_is_asked_for(collection, turtle, write):
    with pytest.raises(TaiyakuError, match="crawl one with --lang ja"):
        collection.crawl(turtle(BILINGUAL), turtle(BILINGUAL, "other.ttl"))
    collection.crawl(write("ja", "category\n食品\n"), write("en", OBO))
    with pytest.raises(TaiyakuError, match="other sources fill both sides"):
        collection.crawl(turtle(BILINGUAL))
    collection.crawl(turtle(BILINGUAL), lang="en", replace=True)
    assert paths(collection, "ja") + paths(collection) == ["食品", "Tea", "Tea/Green tea"]


def test_untagged_names_go_by_their_file_or_by_lang(collection, turtle):
    names = ':a skos:prefLabel "映像"; skos:narrower :b, :c . :b skos:prefLabel "DVD" . :c skos:prefLabel "映画" .'
    collection.crawl(turtle(names))
    assert (paths(collection, "ja"), paths(collection)) == (["映像", "映像/DVD", "映像/映画"], [])
    collection.crawl(turtle(':a a skos:Concept; skos:prefLabel "CD" .'), lang="ja")
    assert (paths(collection, "ja"), paths(collection)) == (["CD"], [])


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_with_a_vocabulary_in_parts(collection, write, tar, tmp_path, packed):
    files = {
        "v/core.ttl": PREFIXES + ":b skos:broader :a .",
        "v/labels.ttl": PREFIXES + ':a skos:prefLabel "Boats"@en . :b skos:prefLabel "Canoes"@en .',
        "v/more.ttl": PREFIXES + ':c skos:prefLabel "Kayaks"@en; skos:broader :b .',
        "v/about.ttl": PREFIXES + ':publisher rdfs:label "A press" .',
        "v/logo.svg": f"<svg><metadata>{XML.format('#logo', 'Logo')}</metadata></svg>",
        "v/README.md": "# The boats",
    }
    for name, text in files.items():
        write(name, text)
    collection.crawl(write("v.tgz", tar(files)) if packed else tmp_path / "v")
    assert paths(collection) == ["Boats", "Boats/Canoes", "Boats/Canoes/Kayaks"]
    assert collection.listings() == []


def test_rdf_xml_with_entities_and_in_shift_jis(collection, write):
    prolog = '<?xml version="1.0" encoding="Shift_JIS"?><!DOCTYPE rdf:RDF [<!ENTITY v "https://v.example/#">]>'
    collection.crawl(write("v", (prolog + XML.format("&v;a", "包丁と砥石")).encode("cp932")))
    assert collection.query("SELECT lang, path, external_id FROM categories") == [
        ("ja", "包丁と砥石", "https://v.example/#a")
    ]


def test_concepts_with_relative_iris_or_none(collection, turtle):
    file = turtle('<#a> skos:prefLabel "A"; skos:narrower [ skos:prefLabel "B" ], [ skos:prefLabel "C" ] .')
    collection.crawl(file)
    assert collection.query("SELECT path, external_id FROM categories") == [("A", "#a"), ("A/B", None), ("A/C", None)]
    before = collection.everything()
    collection.crawl(file)
    assert collection.everything() == before


def test_a_document_that_starts_like_turtle_is_a_document(collection, write):
    collection.crawl(write("docs/en/Links/a.md", "<https://a.example/>\n<https://b.example/>").parents[2])
    assert [row[1] for row in collection.listings()] == ["Links"]


def test_json_lines_with_a_context_are_still_a_table(collection, write):
    collection.crawl(write("t", json.dumps({"@context": "https://schema.org", "name": "Pan", "category": "Kitchen"})))
    assert paths(collection) == ["Kitchen"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML.format("#a", "A").removesuffix("</rdf:RDF>"), "truncated"),
        ('<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + XML.format("#a", "A"), "made of other entities"),
        ('<!DOCTYPE r [<!ENTITY a SYSTEM "v">]>' + XML.format("#a", "&a;"), "never loaded"),
        (PREFIXES + ':a skos:prefLabel "A" :b .', "damaged RDF: .*line 10"),
        (PREFIXES + ':a rdfs:label "Someone" .', "has no SKOS concept"),
        (PREFIXES + ':a a skos:Concept; skos:prefLabel "Pain"@fr .', "with a name in Japanese or English"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"></Ontology>', "save it as RDF/XML or Turtle"),
        ("Prefix(:=<https://v.example/>)\nOntology()", "save it as RDF/XML or Turtle"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(collection, write, content, message):
    with pytest.raises(TaiyakuError, match=message):
        collection.crawl(write("v", content))


def test_nothing_that_a_file_refers_to_is_fetched(collection, write, turtle, server):
    url = f"http://127.0.0.1:{server.server_port}/more"
    collection.crawl(turtle(f":o a owl:Ontology; owl:imports <{url}> . {OWL}"))
    collection.crawl(write("v.obo", OBO.replace("other.obo", url)))
    collection.crawl(write("v.rdf", f'<!DOCTYPE r SYSTEM "{url}">' + XML.format("#a", "A")))
    with pytest.raises(TaiyakuError, match="never fetched"):
        collection.crawl(write("v.json", json.dumps({"@context": url, "prefLabel": "A"})))
    assert server.requests == []
