"""Which language a file in a folder is in, and where its tree starts."""

import pytest

JA, EN, DE = "弦を張り替えます。", "Replace the strings of the harp.", "Wechseln Sie die Saiten der Harfe."


@pytest.fixture
def crawl(collection, write, tmp_path):
    def crawl(files, **options):
        for name, text in files.items():
            write(f"top/{name}", text)
        collection.crawl(tmp_path / "top", **options)
        return sorted(row[:2] for row in collection.listings())

    return crawl


@pytest.mark.parametrize("options", [{}, {"lang": "ja"}])
def test_a_subject_named_after_a_language_is_a_subject(crawl, options):
    files = {"英語/文法/a.txt": JA, "日本語/a.txt": JA, "フランス語/a.txt": JA}
    assert crawl(files, **options) == [("ja", "フランス語"), ("ja", "日本語"), ("ja", "英語/文法")]


def test_spelt_out_languages_are_labels_where_the_text_agrees(crawl):
    assert crawl({"English/Care/a.txt": EN, "日本語/手入れ/a.txt": JA}) == [("en", "Care"), ("ja", "手入れ")]


def test_countries_below_a_language_are_kept(crawl):
    files = {"en/jp/a.txt": EN, "en/uk/a.txt": EN, "ja/de/a.txt": JA, "ja/en/a.txt": JA}
    assert crawl(files) == [("en", "jp"), ("en", "uk"), ("ja", "de"), ("ja", "en")]


def test_english_at_the_top_keeps_its_short_subjects(crawl, caplog):
    files = {"it/a.md": EN, "ui/a.md": EN, "ja/it/a.md": JA, "de/it/a.md": DE}
    assert crawl(files) == [("en", "it"), ("en", "ui"), ("ja", "it")]
    assert "de/it/a.md)" in caplog.text


def test_languages_that_part_inside_each_subject(crawl):
    files = {"harps/ja/a.md": JA, "harps/en/a.md": EN, "oboes/ja/reeds/a.md": JA}
    assert crawl(files) == [("en", "harps"), ("ja", "harps"), ("ja", "oboes/reeds")]


def test_the_translations_of_a_docusaurus_site_have_their_originals_paths(crawl):
    plugin = "i18n/ja/docusaurus-plugin-content"
    files = {"docs/care/a.md": EN, "blog/a.md": EN, f"{plugin}-docs/current/care/a.md": JA, f"{plugin}-blog/a.md": JA}
    assert crawl(files) == [(lang, path) for lang in ("en", "ja") for path in ("blog", "docs/care")]


def test_the_user_outweighs_a_name_unless_the_text_agrees_with_it(crawl):
    files = {"en/one/a.txt": JA, "en/two/a.txt": EN, "three/a.txt": EN}
    assert crawl(files, lang="ja") == [("en", "two"), ("ja", "one"), ("ja", "three")]


def test_every_file_is_read_or_named(crawl, caplog):
    files = {
        "a.ja.md": JA,
        "b.zh.md": "更换琴弦。",
        "empty.md": "",
        ".draft.md": JA,
        "logo.svg": "<svg/>",
        "p.json": "{}",
    }
    assert crawl(files) == [("ja", "top")]
    assert all(name in caplog.text for name in list(files)[1:])
