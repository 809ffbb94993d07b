"""A source stays until the user removes it, and keeps the options that it was read with."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku import CrawlOptions, Database, TaiyakuError
from taiyaku.db.connection import connect
from taiyaku.pipeline.stages.run import crawl
from tests.fixtures.sources import Collection

HEAD = "lang,category,url,title\n"
PENS = HEAD + "en,Pens,u:1,Fountain pen\nen,Pens,u:2,Felt pen\nen,Ink,u:3,Blue ink\nja,筆,u:4,毛筆\n"
PAPER = HEAD + "en,Paper,u:5,Graph paper\n"


def titles(collection):
    return {row[3] for row in collection.listings()}


def test_a_new_source_joins_the_others_until_they_are_forgotten_or_replaced(collection, write):
    pens, paper = write("pens.csv", PENS), write("paper.csv", PAPER)
    collection.crawl(pens)
    collection.crawl(paper)
    assert len(titles(collection)) == 5
    collection.crawl(forget=(paper,))
    assert set(collection.parents()) == {"Pens", "Ink", "筆"}
    collection.crawl(paper, replace=True)
    assert titles(collection) == {"Graph paper", "毛筆"}
    with pytest.raises(TaiyakuError, match="not a source"):
        collection.crawl(forget=("other.csv",))


def test_dumps_at_two_paths_are_two_sources(collection, tar, write):
    for number, name in enumerate(("Arts", "Games")):
        files = {"r/rdf-A-s.tsv": f"1\t{name}\t1\t\t\t\n", "r/rdf-A-c.tsv": f"http://{number}.example/\t{name}\tA\t1\n"}
        collection.crawl(write(f"{name}.tgz", tar(files)))
    assert titles(collection) == {"Arts", "Games"}


ROWS = [f"en,{path},{title}" for path in ("A", "A/B", "C") for title in ("", "one", "two")]
STEPS = st.lists(
    st.dictionaries(st.sampled_from("xyz"), st.none() | st.sets(st.sampled_from(ROWS), min_size=1)), max_size=5
)


@given(STEPS)
@settings(derandomize=True, max_examples=60, deadline=None)
def test_the_collection_is_always_what_its_sources_hold_together(tmp_path_factory, steps):
    folder, held = tmp_path_factory.mktemp("union"), {}
    with connect(folder / "test.db", create=True) as db:
        collection = Collection(db)
        for step in steps:
            gone = tuple(folder / name for name, rows in step.items() if rows is None and held.pop(name, None))
            read = {name: rows for name, rows in step.items() if rows}
            for name, rows in read.items():
                (folder / name).write_text("\n".join(["lang,category,title", *sorted(rows)]), encoding="utf-8")
            collection.crawl(*(folder / name for name in read), add=True, forget=gone)
            held |= read
            cells = {tuple(row.split(",")[1:]) for rows in held.values() for row in rows}
            assert sorted((row[1], row[3]) for row in collection.listings()) == sorted(
                each for each in cells if each[1]
            )
            assert set(collection.parents()) == {name for path, _ in cells for name in (path, path[0])}


def test_a_later_edition_replaces_a_source_unasked_only_if_nothing_is_lost(collection, write):
    collection.crawl(write("may.csv", PENS))
    collection.crawl(june := write("june.csv", PENS.replace("Blue ink", "Navy ink")))
    assert titles(collection) == {"Fountain pen", "Felt pen", "Navy ink", "毛筆"}
    before, july = collection.everything(), write("july.csv", PENS.replace("en,Ink,u:3,Blue ink\n", ""))
    with pytest.raises(TaiyakuError, match=r"lacks 1 of its listings.*--forget .*june.csv.*--add"):
        collection.crawl(july)
    assert collection.everything() == before
    june.unlink()
    collection.crawl(july)
    assert collection.query("SELECT name FROM sources") == [(str(july),)]


def test_tables_that_both_count_their_rows_from_one_are_no_editions(collection, write):
    for name in ("Pen", "Cup"):
        collection.crawl(write(name, f"lang,category,category_id,id,title\nen,{name}s,1,1,A {name}\n"))
    assert titles(collection) == {"A Pen", "A Cup"}


@pytest.fixture
def crawled(tmp_path):
    """Crawls as the command does, and gives the titles."""

    def call(*sources, **options):
        crawl(tmp_path / "test.db", list(map(str, sources)), CrawlOptions(**options))
        with connect(tmp_path / "test.db") as db:
            return titles(Collection(db))

    call.state = lambda: Database(tmp_path / "test.db").status()["crawl"]
    return call


def test_a_changed_file_is_stale_and_is_read_again_with_its_own_options(crawled, write):
    crawled(write("a.csv", "棚,札\n食器,皿\n"), columns=(("category", "棚"), ("title", "札")))
    crawled(write("pens.csv", PENS), only_en=("Ink",))
    assert crawled.state() == "current"
    write("a.csv", "棚,札\n食器,茶碗\n")
    pens = write("pens.csv", PENS + "en,Ink,u:6,Red ink\n")
    assert crawled.state() == "stale"
    assert crawled() == crawled(pens) == {"茶碗", "毛筆", "Blue ink", "Red ink"}
    assert crawled.state() == "current"
    assert "Felt pen" in crawled(only_en=())


def test_options_with_no_source_apply_to_the_stored_ones(crawled, write):
    crawled(write("ja.csv", HEAD + "ja,紙,u:9,和紙\n"))
    everything = crawled(pens := write("pens.csv", PENS))
    with pytest.raises(TaiyakuError, match="no such category"):
        crawled(only_en=("Chalk",))
    assert (crawled.state(), crawled()) == ("current", everything)
    assert crawled(only_en=("Ink",)) == {"和紙", "毛筆", "Blue ink"}
    pens.unlink()
    with pytest.raises(TaiyakuError, match="only when you name it"):
        crawled(only_en=("Pens",))
    assert crawled() == {"和紙", "毛筆", "Blue ink"}


def test_a_side_that_was_replaced_does_not_come_back_when_its_file_changes(crawled, write):
    crawled(write("pens.csv", PENS))
    crawled(write("paper.csv", PAPER), replace=True)
    write("pens.csv", PENS + "ja,筆,u:7,小筆\n")
    assert crawled() == {"Graph paper", "毛筆", "小筆"}


def test_one_file_of_a_dump_is_read_again_with_the_others(crawled, write):
    crawled(write("s.tsv", "1\tArts\t1\t\t\t\n"), write("c.tsv", "http://a.example/\tOld\tA\t1\n"))
    write("c.tsv", "http://a.example/\tNewer\tA\t1\n")
    assert crawled() == {"Newer"}


def test_a_database_inside_its_source_folder_does_not_make_it_stale(crawled, write, tmp_path):
    crawled(write("pens.csv", PENS).parent)
    assert crawled.state() == "current"


def test_a_dry_run_shows_what_would_be_read_and_writes_nothing(taiyaku, write, tmp_path):
    write("pens.csv", PENS)
    write("next.csv", "lang,category,url,title,price\nen,Desk>Pens,u:1,Fountain pen,9\nfr,Encre,u:8,Encre,2\n")
    assert "English: categories 2, listings 3" in taiyaku("crawl", "pens.csv", "--dry-run", cwd=tmp_path).stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["next.csv", "pens.csv"]
    taiyaku("crawl", "pens.csv", cwd=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    shown = taiyaku("crawl", "next.csv", "--replace", "--dry-run", cwd=tmp_path).stdout
    for part in (
        "title=title",
        "price",
        "'fr'",
        "Desk > Pens",
        "Fountain pen",
        "listings 1 (now 3)",
        "English side of",
    ):
        assert part in shown
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    write("fewer.csv", PENS.replace("en,Ink,u:3,Blue ink\n", ""))
    refused = taiyaku("crawl", "fewer.csv", "--dry-run", cwd=tmp_path, check=False)
    assert (refused.returncode, "Felt pen" in refused.stdout, "would stop" in refused.stderr) == (1, True, True)
