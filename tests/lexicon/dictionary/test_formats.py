import gzip

import pytest

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Sense
from taiyaku.lexicon.dictionary.formats import read_dictionary, read_glossary
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings

EDICT = """　？？？ /EDICT, a file for tests/Created: 2020-01-01/
田 [た] /(n) (1) (rice) field/paddy/(n) (2) (arch) estate/(P)/
サーバ /(n) (comp) server/
取扱い [とりあつかい] /(n,vs) (1) handling/(2) treatment/(P)/
取扱 [とりあつかい] /(n,vs) handling/
取扱 [とりあつけ] /(n,vs) handling/
"""
EDICT2 = """田 [た] /(n) (1) (See 畑(はたけ)) (rice) field/paddy/(2) (arch) estate/(P)/EntL1X/
サーバ /(n) {comp} server/EntL2/
取扱い(P);取扱 [とりあつかい(P);とりあつけ(取扱)] /(n,vs) (1) handling/(2) (取扱い only) treatment/(P)/EntL3X/
"""
JMDICT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE JMdict [<!ATTLIST gloss xml:lang CDATA "eng">
<!ENTITY n "noun"><!ENTITY vs "takes suru"><!ENTITY arch "archaic"><!ENTITY comp "computing">]>
<JMdict>
<entry><k_ele><keb>田</keb><ke_pri>ichi1</ke_pri></k_ele><r_ele><reb>た</reb><re_pri>ichi1</re_pri></r_ele>
<sense><pos>&n;</pos><gloss>(rice) field</gloss><gloss>paddy</gloss></sense>
<sense><misc>&arch;</misc><gloss>estate</gloss></sense><sense><gloss xml:lang="ger">Reisfeld</gloss></sense></entry>
<entry><r_ele><reb>サーバ</reb></r_ele><sense><pos>&n;</pos><field>&comp;</field><gloss>server</gloss></sense></entry>
<entry><k_ele><keb>取扱い</keb><ke_pri>news1</ke_pri></k_ele><k_ele><keb>取扱</keb></k_ele>
<r_ele><reb>とりあつかい</reb><re_pri>news1</re_pri></r_ele><r_ele><reb>とりあつけ</reb><re_restr>取扱</re_restr></r_ele>
<sense><pos>&n;</pos><pos>&vs;</pos><gloss>handling</gloss></sense>
<sense><stagk>取扱い</stagk><gloss>treatment</gloss></sense></entry>
</JMdict>"""
HANDLING = Sense(("handling",), ("n", "vs"))
ENTRIES = [
    DictionaryEntry("田", "た", (Sense(("(rice) field", "paddy"), ("n",)), Sense(("estate",), ("n", "arch"))), True),
    DictionaryEntry("サーバ", "サーバ", (Sense(("server",), ("n", "comp")),)),
    DictionaryEntry("取扱い", "とりあつかい", (HANDLING, Sense(("treatment",), ("n", "vs"))), True),
    DictionaryEntry("取扱", "とりあつかい", (HANDLING,)),
    DictionaryEntry("取扱", "とりあつけ", (HANDLING,)),
]
FORMS = {
    "edict": EDICT,
    "edict in euc-jp": EDICT.encode("euc_jp"),
    "edict from windows": EDICT.replace("\n", "\r\n").encode("utf-8-sig"),
    "edict2": gzip.compress(EDICT2.encode("euc_jp")),
    "jmdict": gzip.compress(JMDICT.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_edition_gives_the_same_entries(write, form):
    assert list(read_dictionary(write("dictionary", FORMS[form]))) == ENTRIES


@pytest.mark.parametrize(
    "content",
    [
        "森 [もり] /(p,s) Mori/(f) Morie/\n",
        '<!DOCTYPE JMnedict [<!ENTITY place "place"><!ENTITY surname "family name"><!ENTITY fem "female">]><JMnedict>'
        "<entry><k_ele><keb>森</keb></k_ele><r_ele><reb>もり</reb></r_ele>"
        "<trans><name_type>&place;</name_type><name_type>&surname;</name_type><trans_det>Mori</trans_det></trans>"
        "<trans><name_type>&fem;</name_type><trans_det>Morie</trans_det></trans></entry></JMnedict>",
    ],
)
def test_names(write, content):
    senses = (Sense(("Mori",), ("p", "s")), Sense(("Morie",), ("f",)))
    assert list(read_dictionary(write("names", content))) == [DictionaryEntry("森", "もり", senses, origin="name")]


def test_a_damaged_line_is_skipped_and_reported(write, caplog):
    assert list(read_dictionary(write("edict", EDICT + "壊れた行\n"))) == ENTRIES
    assert "edict, line 7: not an EDICT entry" in caplog.text


TBX_2008 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcore.dtd"><martif><text><body>
<termEntry><langSet xml:lang="ja-JP"><tig><term>震源</term></tig></langSet><langSet xml:lang="EN-us">
<tig><term>hypocentre</term></tig><ntig><termGrp><term><hi>focus</hi></term></termGrp></ntig>
<tig><term>origin</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
<langSet xml:lang="de"><tig><term>Herd</term></tig></langSet></termEntry></body></text></martif>"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>hypocentre</term></termSec><termSec><term>focus</term></termSec></langSec>
<langSec xml:lang="ja"><termSec><term>震源</term></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(
    "content",
    [
        "ja,en\n震源,hypocentre; focus\n",
        "用語集\r\n英語,日本語\r\nhypocentre; focus,震源\r\n".encode("cp932"),
        "ja\ten\tstatus\n震源\thypocentre;focus\taccepted\n震央\tfocus\trejected\n",
        "震源\thypocentre; focus\ta comment\n",
        "source,target\nhypocentre; focus,震源\n",
        "原語,訳語\n震源,hypocentre; focus\n",
        TBX_2008,
        TBX_2008.encode("utf-16"),
        TBX_2019,
    ],
)
def test_glossaries(write, content):
    expected = DictionaryEntry("震源", "", (Sense(("hypocentre", "focus")),), True, "glossary")
    assert [entry for entry in read_glossary(write("glossary", content)) if entry.origin != "forbidden"] == [expected]


TBX_MIN = """<TBX dialect="TBX-Min"><body><termEntry><langSet xml:lang="ja"><tig><term>震源</term></tig></langSet>
<langSet xml:lang="en"><tig><term>focus</term><termStatus>admitted</termStatus></tig>
<tig><term>origin</term><termStatus>notRecommended</termStatus></tig>
<tig><term>hypocentre</term><termStatus>preferred</termStatus></tig></langSet></termEntry></body></TBX>"""


@pytest.mark.parametrize(
    "content",
    [
        TBX_2008,
        TBX_MIN,
        "#UTX 1.11; ja/en; 2025-03-01\n#src\ttgt\tterm status\n震源\thypocentre;focus\n震源\torigin\tforbidden\n",
        "#UTX 1.11; en-GB/ja-JP\n#src\ttgt\tterm status\norigin\t震源\tforbidden\nhypocentre;focus\t震源\n",
        "#UTX 1.20\n#term:en\tterm:ja\tterm status:en\norigin\t震源\tforbidden\nhypocentre;focus\t震源\tapproved\n",
        "ja,en,status,decision,correction\n震源,origin,doubtful,,hypocentre; focus\n",
        "ja,en,status,decision\n震源,origin,confident,r\n震源,hypocentre; focus,rejected,accept\n",
        *(
            f"ja,en,status\n震源,hypocentre; focus,new\n震源,origin,{status}\n"
            for status in ("使用禁止", "Not recommended", "reject", "却下", "do not use", "don't use")
        ),
    ],
)
def test_preferred_and_forbidden_translations(write, content):
    path = write("glossary", content)
    found = {entry.origin: (entry.word, entry.senses[0].glosses) for entry in read_glossary(path)}
    assert found == {"glossary": ("震源", ("hypocentre", "focus")), "forbidden": ("震源", ("origin",))}
    assert [entry.senses[0].glosses for entry in read_dictionary(path)] == [("hypocentre", "focus")]


def test_a_forbidden_pair_is_no_translation_in_either_direction(write):
    glossary = write("glossary", "ja,en,status\n地震,earthquake,forbidden\n地震,quake,\n")
    dictionary = load_dictionary(Settings(glossaries=(glossary,)))
    assert [gloss.text for gloss in dictionary.glosses("地震")] == ["quake"]
    assert "地震" not in [gloss.text for gloss in dictionary.headwords("earthquake")]


NESTED_ENTITIES = "".join('<!ENTITY e{} "{}">'.format(level, f"&e{level - 1};" * 10) for level in range(1, 10))


def test_xml_loads_no_outside_entity(write):
    doctype = f'<!DOCTYPE tbx [<!ENTITY x SYSTEM "{write("other", "private").as_uri()}"><!ENTITY y "cus">]>'
    (entry,) = read_glossary(write("glossary", doctype + TBX_2019.replace("focus", "fo&y;")))
    assert entry.senses[0].glosses == ("hypocentre", "focus")
    with pytest.raises(TaiyakuError, match="Entity 'x' not defined"):
        list(read_glossary(write("glossary", doctype + TBX_2019.replace("focus", "&x;"))))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (JMDICT[:-20], "truncated"),
        ("<html><p>Not found", "not JMdict"),
        ("en,reading\nfocus,しんげん\n", "no column named ja"),
        ("ja,en\n", "holds no Japanese word"),
        ("区分,甲,乙\n地学,震源,focus\n", "no column named ja or en.*--column ja=HEADER"),
        (f'<!DOCTYPE tbx [<!ENTITY e0 "ha">{NESTED_ENTITIES}]>' + TBX_2019.replace("focus", "&e9;"), "entity"),
        ("<tbx>" + "<a>" * 1000, "depth"),
    ],
)
def test_a_file_of_the_wrong_kind_is_an_error(write, content, message):
    with pytest.raises(TaiyakuError, match=message):
        list(read_dictionary(write("bad", content)))
