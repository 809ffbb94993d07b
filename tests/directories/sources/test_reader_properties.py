"""Whatever happens to a file, a reader gives records or one plain error."""

import csv
import gzip
import io
import os
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from taiyaku.directories.alignment.anchors import CategoryFinder
from taiyaku.directories.alignment.given_links import read_links
from taiyaku.directories.sources.formats import read_paths
from taiyaku.directories.sources.records import Reading
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.rows import delimited_rows
from taiyaku.lexicon.dictionary.formats import read_dictionary, read_glossary

MUTANTS = int(os.environ.get("MUTANTS", "60"))
PIECES = [
    b"\0",
    b"\xff",
    b'"',
    b"\t",
    b"\n",
    b"\r",
    b",",
    b"<",
    b">",
    b"&",
    b"/",
    b"(",
    b"[",
    b"{",
    b"&#0;",
    b"\\ud800",
]
SOURCES = {
    "csv": 'lang,category,category_id,title\nja,家電 > カメラ,1,"一眼,レフ"\nen,Home/Cameras,2,SLR<br>\n',
    "jsonl": '{"lang": "ja", "category": ["家電", "カメラ"], "text": "軽い"}\n'
    '{"lang": "en", "category": "A", "id": 5}\n',
    "list": "# 1\n1 - Home\n2 - Home > Garden\n3 - Home > Garden > Tools\n",
    "dmoz": '<RDF><Topic r:id="Top/Arts"><catid>2</catid><altlang r:resource="J:Top/World/Japanese/芸術"/></Topic>'
    '<ExternalPage about="u"><d:Title>A &amp; B</d:Title><topic>Top/Arts</topic></ExternalPage></RDF>',
    "page": '<title>DMOZ - Arts</title><p id="subcategories-section"><b class="cat-item"><a href="//h/Arts/Film/">F</a>'
    '</b></p><div class="site-item"><a href="u"><div class="site-title">T</div></a></div>',
    "turtle": '@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n<#a> s:prefLabel "茶"@ja, "Tea"@en .\n'
    '<#b> s:broader <#a>; s:prefLabel "緑茶"@ja; s:altLabel "煎茶" .',
    "rdf": '<!DOCTYPE r [<!ENTITY v "urn:v:">]><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns="http://www.w3.org/2004/02/skos/core#"><Concept r:about="&v;a"><prefLabel>A</prefLabel></Concept></r:RDF>',
    "json-ld": '{"@context": {"@vocab": "http://www.w3.org/2004/02/skos/core#"}, "@id": "urn:a", "prefLabel": "A", '
    '"narrower": [{"prefLabel": {"@value": "B", "@language": "en"}}]}',
    "obo": '[Term]\nid: A:1\nname: tea\ndef: "A \\"leaf\\"." [B:1]\n\n'
    '[Term]\nid: A:2\nname: green\nsynonym: "sencha" EXACT [] {lang="en"}\nis_a: A:1 ! tea\nis_obsolete: false\n',
}
DICTIONARIES = {
    "edict": "田;畑(P) [た(田);はた] /(n) (1) (田 only) field/(2) {agric} farm/(P)/\nサーバ /(n) server/\n",
    "jmdict": '<!DOCTYPE JMdict [<!ENTITY n "noun">]><JMdict><entry><k_ele><keb>田</keb></k_ele>'
    "<r_ele><reb>た</reb></r_ele><sense><pos>&n;</pos><gloss>field</gloss></sense></entry></JMdict>",
    "tbx": '<tbx><conceptEntry><langSec xml:lang="ja"><termSec><term>田</term></termSec></langSec>'
    '<langSec xml:lang="en"><termSec><term>field</term></termSec></langSec></conceptEntry></tbx>',
    "headless": "田,field\n畑,farm,note\n",
}


def mutants(data):
    rng = random.Random(0)
    for _ in range(MUTANTS):
        changed = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(changed) + 1)
            piece = rng.choice([b"", rng.randbytes(1), rng.choice(PIECES)])
            changed[start : start + rng.choice([0, 1, len(piece), len(piece), 9, 9999])] = piece
        yield bytes(changed)


def packed_sources(dump, tar):
    book, archive = io.BytesIO(), io.BytesIO()
    workbook = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(SOURCES["csv"])):
        workbook.active.append(row)
    workbook.save(book)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("ja/科学/a.md", "# 題\n本文です。")
        files.writestr("en/Science/b.txt", "The text.")
    packed = {"xlsx": book.getvalue(), "zip": archive.getvalue(), "tar": tar(dump, "w")[:5120]}
    return packed | {"gzip": gzip.compress(SOURCES["csv"].encode()), "curlie": dump["curlie-rdf/rdf-A-s.tsv"].encode()}


@pytest.mark.parametrize("kind", [*SOURCES, "xlsx", "zip", "tar", "gzip", "curlie"])
def test_a_damaged_source_is_read_or_changes_nothing(collection, write, dump, tar, kind):
    data = SOURCES[kind].encode() if kind in SOURCES else packed_sources(dump, tar)[kind]
    collection.db.execute("PRAGMA synchronous = OFF")
    collection.crawl(write("source", data))
    for mutant in mutants(data):
        before = collection.everything()
        try:
            collection.crawl(write("source", mutant))
        except TaiyakuError as error:
            assert "\n" not in str(error)
            assert collection.everything() == before
    assert collection.query("PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("kind", DICTIONARIES)
def test_a_damaged_dictionary_gives_whole_entries_or_an_error(write, kind):
    assert list(read_dictionary(write("dictionary", DICTIONARIES[kind])))
    for mutant in mutants(DICTIONARIES[kind].encode()):
        with suppress(TaiyakuError):
            for entry in read_dictionary(write("dictionary", mutant)):
                assert (
                    entry.word and entry.senses and all(sense.glosses and all(sense.glosses) for sense in entry.senses)
                )


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.text('a地",;\t\n '), min_size=2, max_size=4), max_size=5), st.sampled_from(",;\t"))
def test_rows_are_what_csv_wrote(rows, delimiter):
    rows = [(row * 2)[: len(rows[0])] for row in rows]
    assume(not any("\n" in "".join(row) and delimiter in "".join(row) for row in rows))  # may look like whole rows
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    read = [cells for _, cells in delimited_rows(io.StringIO(text.getvalue()), delimiter, "table")]
    assert [[cell.strip() for cell in row] for row in read] == [[cell.strip() for cell in row] for row in rows]


HEADERS = "category categories カテゴリ名 category_id id parent parent_id code level name text url lang 大分類 中分類"
HEADERS += " 大分類コード 中分類コード name_ja name_en ja en source target status decision correction ja_id 甲 乙"
CELLS = "||1|2|01|011|1.0|>|楽器|竪琴|楽器 > 笛|Music|Music > Harps, Gifts|a/b|JA|EN|NG"


def test_any_mix_of_columns_is_read_or_refused(write):
    rng, headers = random.Random(0), HEADERS.split()
    finder = CategoryFinder(["楽器", "Music"])
    for _ in range(600):
        header = rng.sample(headers, rng.randint(1, 5))
        rows = [header] * rng.randint(0, 1) + [
            rng.choices(CELLS.split("|"), k=len(header) - (rng.random() < 0.1)) for _ in range(rng.randint(0, 4))
        ]
        path = write("t", "\n".join("\t".join(row) for row in rows))
        roles = rng.choices(
            ["category", "categories", "code", "parent", "title", "ja", "en", "status"], k=rng.choice([0, 0, 1, 2])
        )
        named = tuple((role, rng.choice([*header, "", "1", "2"])) for role in roles)
        with suppress(TaiyakuError):
            for _, records in read_paths([(path, "t")], Reading(columns=named)):
                assert all(record.lang in ("ja", "en") and all(record.path.split("/")) for record in records)
        with suppress(TaiyakuError):
            assert all(entry.word for entry in read_glossary(path, named))
        with suppress(TaiyakuError):
            read_links(path, finder, finder, named, Account())
