"""The built-in JMdict, today's, and getting it. The entries are model-written, in the EDRDG's format."""

import gzip

import pytest
from click.testing import CliRunner

from taiyaku.cli import cli
from taiyaku.db.connection import connect
from taiyaku.lexicon.dictionary.editions import describe
from taiyaku.pipeline import dictionary_update
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.plan import is_stale, plan_rounds

BUILT_IN = "JMdict of 2021-04-17 and JMnedict of 2021-04-17"
UPDATED = "JMdict of 2026-12-30 and JMnedict of 2026-12-29"
WORDS = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE JMdict [<!ENTITY sK "search-only kanji form"><!ENTITY sk "search-only kana form">
<!ENTITY rK "rarely used kanji form"><!ENTITY uk "usually kana">]>
<!-- JMdict created: 2026-12-30 -->
<JMdict created="2026-12-30" version="1.10">
<entry><k_ele><keb>完璧</keb></k_ele><k_ele><keb>完壁</keb><ke_inf>&sK;</ke_inf></k_ele>
<r_ele><reb>かんぺき</reb></r_ele><r_ele><reb>かんべき</reb><re_inf>&sk;</re_inf></r_ele>
<sense><gloss>perfect</gloss></sense></entry>
<entry><r_ele><reb>シミュレーション</reb></r_ele><r_ele><reb>シュミレーション</reb><re_inf>&sk;</re_inf></r_ele>
<sense><gloss>simulation</gloss></sense></entry>
<entry><k_ele><keb>麺麭</keb><ke_inf>&sK;</ke_inf></k_ele><r_ele><reb>パン</reb></r_ele>
<!-- a remark --><sense><gloss>bread</gloss></sense></entry>
<entry><k_ele><keb>珈琲</keb><ke_inf>&rK;</ke_inf></k_ele><r_ele><reb>コーヒー</reb><re_pri>gai1</re_pri></r_ele>
<sense><misc>&uk;</misc><gloss>coffee</gloss></sense></entry>
</JMdict>"""
NAMES = """<!-- JMnedict created: 2026-12-29 --><JMnedict><entry><k_ele><keb>奥嵯峨</keb></k_ele>
<r_ele><reb>おくさが</reb></r_ele><trans><trans_det>Okusaga</trans_det></trans></entry></JMnedict>"""


@pytest.fixture
def edrdg(server, monkeypatch):
    monkeypatch.setattr(dictionary_update, "EDRDG", server.url("/pub/"))
    server.routes = {"/pub/JMdict_e.gz": packed(WORDS), "/pub/JMnedict.xml.gz": packed(NAMES)}
    return server


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def command(*options):
    return CliRunner().invoke(cli, ["dictionary", *options])


def test_search_only_forms_are_found_but_never_shown(write, monkeypatch, tmp_path):
    monkeypatch.setenv("TAIYAKU_CACHE", str(tmp_path))
    dictionary = load_dictionary(Settings(dictionaries=(write("JMdict", WORDS),)))
    for typo, english in [("完壁", "perfect"), ("シュミレーション", "simulation"), ("麺麭", "bread")]:
        assert [gloss.text for gloss in dictionary.glosses(typo)] == [english]
    shown = [gloss.text for english in ("perfect", "simulation", "bread") for gloss in dictionary.headwords(english)]
    assert shown == ["完璧", "シミュレーション", "パン"]
    assert dictionary.readings("完璧") == ["かんぺき"]
    assert [(gloss.text, gloss.weight) for gloss in dictionary.headwords("coffee", 1)] == [("コーヒー", 1)]


@pytest.mark.parametrize(
    ("word", "tag"),
    [("番太", "vulg"), ("毛唐", "derog"), ("姉君", "dated"), ("完壁", "iK"), ("シュミレーション", "ik")],
)
def test_the_built_in_dictionary_marks_what_is_unusual(word, tag):
    marked = [gloss for gloss in load_dictionary(Settings()).glosses(word) if tag in gloss.tags]
    assert marked
    assert max(gloss.weight for gloss in marked) < 0.2


def test_an_update_serves_every_database_until_it_is_undone(edrdg):
    assert command().stdout == f"{BUILT_IN}\n"
    assert edrdg.requests == []
    assert command("--update").stdout == f"{UPDATED}\n"
    assert load_dictionary(Settings()).glosses("奥嵯峨")[0].text == "Okusaga"
    assert command("--built-in").stdout == f"{BUILT_IN}\n"
    edrdg.routes = {path.replace("pub", "copy"): content for path, content in edrdg.routes.items()}
    assert command("--update", "--mirror", edrdg.url("/copy")).stdout == f"{UPDATED}\n"


def test_results_are_stale_only_after_a_real_change(own_db, edrdg):
    with connect(own_db) as db:
        assert not is_stale(db, "translate")
        command("--update")
        assert is_stale(db, "translate")
        planned = plan_rounds(db, Settings())
        command("--update")
        assert plan_rounds(db, Settings()) == planned
        command("--built-in")
        assert not is_stale(db, "translate")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, {}, ""), "HTTP 404"),
        ("<html>Sign in to use the network</html>", "JMnedict.xml.gz is not JMnedict"),
        (packed(NAMES[:-30]), "nothing has changed"),
    ],
)
def test_a_failed_update_keeps_the_dictionary(edrdg, answer, message):
    command("--update")
    edrdg.routes = {"/pub/JMdict_e.gz": packed(WORDS.replace("12-30", "12-31")), "/pub/JMnedict.xml.gz": answer}
    failed = command("--update")
    assert failed.exit_code == 1
    assert message in failed.stderr
    assert describe(()) == UPDATED


def test_a_users_files_are_named_by_their_dates_or_names(write):
    edict = write("e", "　？？？ /EDICT, a file for tests/Created: 2020-01-02/\n田 [た] /(n) field/\n".encode("euc_jp"))
    assert describe([edict, write("own.csv", "ja,en\n田,field\n")]) == "EDICT of 2020-01-02 and own.csv"


def test_results_say_what_new_is_measured_against(taiyaku, sample_db):
    assert f"new against {BUILT_IN}" in taiyaku("status", "--db", sample_db).stdout
    assert f"not in {BUILT_IN}" in taiyaku("export", "terms", "--format", "tbx", "--db", sample_db).stdout
