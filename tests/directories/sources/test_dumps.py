import gzip
import zipfile

import pytest

from taiyaku.errors import TaiyakuError

LISTINGS = [
    ("en", "Science", "http://quake.example/", "Quake Lab", "Listed twice."),
    ("en", "Science/Earth_Sciences", "http://quake.example/", '"Quake" Lab', 'Measures "big ones.'),
    ("ja", "Kids_and_Teens/International/Japanese/理科", "http://kazan.example/", "火山", "子供向け。"),
    ("ja", "World/Japanese/科学/地震", "http://jishin.example/", "地震研", "地震の観測。"),
]
CONTENT, STRUCTURE = "curlie-rdf/rdf-A-c.tsv", "curlie-rdf/rdf-A-s.tsv"


@pytest.mark.parametrize("form", ["tar.gz", "tar", "zip", "folder", "loose", "loose, packed and renamed"])
def test_curlie_in_every_form(collection, dump, tar, write, tmp_path, form, caplog):
    if form.startswith("tar"):
        sources = [write("download", tar(dump, "w:gz" if form == "tar.gz" else "w"))]
    elif form == "zip":
        with zipfile.ZipFile(tmp_path / "download", "w") as archive:
            for name, text in dump.items():
                archive.writestr(name, text)
        sources = [tmp_path / "download"]
    elif form == "loose, packed and renamed":
        sources = [write(name[-5], gzip.compress(dump[name].encode())) for name in (CONTENT, STRUCTURE)]
    else:
        files = [write(name, text) for name, text in dump.items()]
        sources = [tmp_path] if form == "folder" else [files[0], files[2], write("rdf-B-c.tsv", "")]
    collection.crawl(*sources)
    assert collection.listings() == LISTINGS
    assert collection.parents() == {
        "Science": None,
        "Science/Earth_Sciences": "Science",
        "World/Japanese/科学": None,
        "World/Japanese/科学/地震": "World/Japanese/科学",
        "Kids_and_Teens/International/Japanese/理科": None,
    }
    assert collection.query(
        "SELECT name, external_id, description FROM categories WHERE path LIKE 'Sci%' ORDER BY 2"
    ) == [
        ("Science", "1", ""),
        ("Earth Sciences", "2", "Rocks & quakes"),
    ]
    assert "Curlie" in collection.query("SELECT credit FROM sources")[0][0]
    assert "other languages: 1" in caplog.text


def test_adult_is_taken_on_request(collection, dump, tar, write):
    assert collection.crawl(write("d", tar(dump)), adult=True)["en documents"] == 3


@pytest.mark.parametrize("ja", ["World/Japanese/科学", "科学", "Top/World/Japanese/科学/"])
def test_subtree_filters(collection, dump, tar, write, ja):
    collection.crawl(write("d", tar(dump)), only_ja=(ja,), only_en=("science > Earth Sciences",))
    assert collection.listings() == [LISTINGS[1], LISTINGS[3]]


def test_a_filter_matches_whole_steps_and_must_match_something(collection, dump, tar, write):
    with pytest.raises(TaiyakuError, match="--only-en Science/Earth: the sources have no such category"):
        collection.crawl(write("d", tar(dump)), only_en=("Science/Earth",))


def test_index_letters_fold_into_their_parent_but_real_letters_stay(collection, write):
    paths = [f"Bands/{letter}" for letter in "ABCDE"] + ["Bands/A/ABBA", "Languages/C", "Languages/R", "Languages/Go"]
    sources = [
        write("s", "".join(f"{number}\t{path}\t0\t\t\t\n" for number, path in enumerate(paths))),
        write("c", "http://b.example/\tBlur\tA band.\t1\n"),
    ]
    collection.crawl(*sources)
    assert [listing[1] for listing in collection.listings()] == ["Bands"]
    assert collection.parents() == {"Bands": None, "Bands/A/ABBA": "Bands", "Languages": None} | dict.fromkeys(
        paths[6:], "Languages"
    )
    before = collection.everything()
    collection.crawl(*sources)
    assert collection.everything() == before


def test_a_newer_dump_replaces_listings_and_keeps_ids_pages_and_decisions(collection, dump, tar, write):
    from taiyaku.db import decisions

    collection.crawl(write("january", tar(dump)))
    before = collection.everything()
    collection.crawl(write("january", tar(dump)))
    assert collection.everything() == before

    collection.db.execute("INSERT INTO pages (url, text, fetched_at) VALUES ('http://kazan.example/', '噴火', '')")
    decisions.record(collection.db, [decisions.Decision("category", LISTINGS[2][1], "Science", "accepted", "broader")])
    ids = dict(collection.query("SELECT text, id FROM documents"))
    dump[CONTENT] = dump[CONTENT].replace("Listed twice", "Edited").replace("向け。\t7", "向け。\t4")
    dump[STRUCTURE] = dump[STRUCTURE].rpartition("7\tKids")[0]
    collection.crawl(write("february", tar(dump)), replace=True)
    now = dict(collection.query("SELECT text, id FROM documents"))
    assert set(now) == set(ids) - {"Listed twice."} | {"Edited."}
    assert now["地震の観測。"] == ids["地震の観測。"]
    assert LISTINGS[2][1] not in collection.parents()
    assert collection.everything()[0] != before[0]
    assert collection.query("SELECT text FROM pages") == [("噴火",)]
    assert len(decisions.read(collection.db, "category")) == 1


def test_damaged_records_are_skipped_and_reported(collection, dump, write, caplog):
    bad = b"http://short.example/\tTitle\nhttp://x.example/\tA\tB\t99\nhttp://y.example/\t\xff\tB\t1\n"
    summary = collection.crawl(write("c", dump[CONTENT].encode() + bad), write("s", dump[STRUCTURE]))
    assert (collection.listings(), summary["damaged records"]) == (LISTINGS, 3)
    assert "c, line 8: no category has the id '99'" in caplog.text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut gzip", "truncated"),
        ("cut checksum", "truncated"),
        ("cut between members", "truncated"),
        ("picture", "not a directory dump"),
        ("prose", "no column named category"),
        ("listings alone", "give its -s.tsv file too"),
        ("deep", "over 64 steps deep"),
        ("german", "nothing in Japanese or English"),
    ],
)
def test_a_bad_source_leaves_the_database_as_it_was(collection, dump, tar, write, fault, message):
    collection.crawl(write("good", tar(dump)))
    before = collection.everything()
    newer = {STRUCTURE: "9\tArts\t0\t\t\t\n", CONTENT: "http://a.example/\tA\tB\t9\n"}
    content = {
        "cut gzip": tar(dump)[:300],
        "cut checksum": tar(newer)[:-4],
        "cut between members": tar(newer, "w")[:1024],
        "picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1",
        "prose": "Dear all,\nhere is the directory.\n",
        "listings alone": dump[CONTENT],
        "deep": f"1\tArts\t0\n2\t{'a/' * 5000}\t0\n",
        "german": "5\tWorld/Deutsch/Wissenschaft\t1\t\t\t\n",
    }[fault]
    with pytest.raises(TaiyakuError, match=message):
        collection.crawl(write("bad", content))
    assert collection.everything() == before
    collection.crawl(write("good", tar(dump)))


def test_a_bulk_load_leaves_the_indexes_whether_it_ends_well_or_not(collection, write, monkeypatch):
    monkeypatch.setattr("taiyaku.db.collection.BULK_ROWS", 10)
    indexes = "SELECT sql FROM sqlite_schema ORDER BY name"
    before = collection.query(indexes)
    table = write("t", "category,title\n" + "".join(f"Home,Item {n % 2500}\n" for n in range(3000)))
    with pytest.raises(TaiyakuError):
        collection.crawl(table, write("empty", ""))
    assert collection.query(indexes) == before
    collection.crawl(table)
    assert collection.query(indexes) == before
    assert collection.query("SELECT title FROM documents ORDER BY id") == [(f"Item {n}",) for n in range(2500)]


def test_members_are_never_written_to_their_own_paths(collection, dump, tar, write, tmp_path):
    collection.crawl(write("d", tar({f"{tmp_path}/out/../{name}": text for name, text in dump.items()})))
    assert collection.listings() == LISTINGS
    assert [path.name for path in tmp_path.iterdir()] == ["d"]


HEAD = '<?xml version="1.0"?>\n<RDF xmlns:r="r" xmlns:d="d" xmlns="http://dmoz.org/rdf">\n'
RDF_CONTENT = f"""{HEAD}<Topic r:id=""><catid>1</catid></Topic>
<Topic r:id="Top/Arts/R&amp;B"><catid>20</catid><link r:resource="http://old.example/"/></Topic>
<ExternalPage about="http://old.example/?a=1&amp;copy=2">
  <d:Title>Soul\x0b&#233;</d:Title><d:Description>No topic~, &lt;b&gt; &amp; all.</d:Description>
</ExternalPage>
<ExternalPage about="http://cut.example/"><d:Title>Cut
<ExternalPage about="http://ongaku.example/">
  <d:Title>音楽</d:Title><d:Description>ソウル。</d:Description><topic>Top/World/Japanese/音楽</topic>
</ExternalPage>
</RDF>
""".encode().replace(b"~", b"\xc3")
RDF_STRUCTURE = f"""{HEAD}<Topic r:id="Top/Arts/R&amp;B"><catid>20</catid>
  <d:Description>&lt;p&gt;Rhythm and blues</d:Description>
  <altlang1 r:resource="Deutsch:Top/World/Japanese/音楽"/><altlang r:resource="Japanese:Top/World/Deutsch/Musik"/>
  <symbolic2 r:resource="Re:mix:Kids_and_Teens/Music"/>
</Topic>
<Alias r:id="Re:mix:Kids_and_Teens/Music"><d:Title>Re:mix</d:Title></Alias>
<Topic r:id="Top/World/Japanese/芸術"><altlang r:resource="English:Top/Arts"/></Topic>
</RDF>"""


def test_dmoz_content_and_structure(collection, write, caplog):
    collection.crawl(write("structure", RDF_STRUCTURE), write("content", gzip.compress(RDF_CONTENT)))
    assert collection.listings() == [
        ("en", "Arts/R&B", "http://old.example/?a=1&copy=2", "Soul é", "No topic , <b> & all."),
        ("ja", "World/Japanese/音楽", "http://ongaku.example/", "音楽", "ソウル。"),
    ]
    assert collection.query("SELECT external_id, description FROM categories WHERE name = 'R&B'") == [
        ("20", "Rhythm and blues")
    ]
    assert collection.query("SELECT kind, path, target FROM editor_links") == [
        ("altlang", "World/Japanese/芸術", "Arts"),
        ("altlang", "World/Japanese/音楽", "Arts/R&B"),
        ("symbolic", "Arts/R&B", "Kids_and_Teens/Music"),
    ]
    assert "content, line 8: the record is cut off" in caplog.text


def test_dmoz_records_are_whole_across_blocks(collection, write):
    pages = (
        f'<ExternalPage about="{n}"><d:Title>題{n}</d:Title><topic>Top/Arts</topic></ExternalPage>\n'
        for n in range(9000)
    )
    collection.crawl(write("content", f"{HEAD}{''.join(pages)}</RDF>"))
    assert collection.query("SELECT title FROM documents ORDER BY id") == [(f"題{n}",) for n in range(9000)]


def test_a_truncated_dmoz_dump_is_an_error(collection, write):
    with pytest.raises(TaiyakuError, match="truncated"):
        collection.crawl(write("content", RDF_CONTENT[:-10]))


def test_dmoz_loads_no_entity(collection, write):
    doctype = f'<!DOCTYPE RDF [<!ENTITY x SYSTEM "{write("other", "private").as_uri()}">]>'
    page = '<ExternalPage about="u"><d:Title>&x;</d:Title><topic>Top/Arts</topic></ExternalPage>'
    collection.crawl(write("content", f"{doctype}<RDF>{page}</RDF>"))
    assert collection.query("SELECT title FROM documents") == [("&x;",)]
