"""How concepts are shown, on a database whose results are written out."""

import pytest
from lxml import etree

from taiyaku import Selection, TaiyakuError
from taiyaku.db.concepts import ConceptEntry
from taiyaku.db.connection import connect, transaction
from tests.fixtures.made_database import insert


def entries(database, tmp_path):
    database.export("terms", tmp_path / "terms.tbx")
    tree = etree.parse(tmp_path / "terms.tbx")
    assert tree.docinfo.system_url == "TBXBasiccoreStructV02.dtd"
    return [
        [(tig.findtext("term"), tig.findtext("termNote[@type='administrativeStatus']")) for tig in entry.iter("tig")]
        for entry in tree.iter("termEntry")
    ]


def test_tbx_has_one_entry_a_concept_with_its_preferred_terms(with_concept, tmp_path):
    preferred, admitted = "preferredTerm-admn-sts", "admittedTerm-admn-sts"
    found = entries(with_concept, tmp_path)
    assert [("地震", preferred), ("震動", admitted), ("earthquake", preferred), ("quake", admitted)] in found
    assert [("奥嵯峨", None), ("Okusaga", None)] in found


def test_a_reviewer_s_term_is_preferred_at_once(with_concept):
    assert with_concept.lookup("震動").entries[0].concepts == [
        ConceptEntry(["地震", "震動"], ["earthquake", "quake"], ["科学/地震"])
    ]
    with_concept.accept("term", "震動", "quake")
    assert with_concept.lookup("震動").entries[0].concepts[0].ja == ["震動", "地震"]


def test_a_rejection_is_never_stated_again_by_a_concept(with_concept, tmp_path):
    with_concept.reject("term", "震動", "earthquake")
    assert not any({"震動", "earthquake"} <= dict(entry).keys() for entry in entries(with_concept, tmp_path))
    assert with_concept.lookup("地震").entries[0].concepts[0].ja == ["地震"]


def test_lookup_says_which_sense_is_used_where(with_concept, taiyaku):
    for english in ("server", "waiter"):
        with_concept.accept("term", "サーバー", english)
    shown = taiyaku("lookup", "サーバー", "--db", with_concept.path).stdout
    assert "サーバー = server  科学/地震" in shown
    assert "サーバー = waiter  落語" in shown


def test_tbx_without_a_term_is_refused(made, tmp_path):
    with pytest.raises(TaiyakuError, match="at least one"):
        made.export("terms", tmp_path / "terms.tbx", Selection(min_confidence=1))
    assert not (tmp_path / "terms.tbx").exists()


def test_the_consistency_report_names_the_concept_of_a_synonym(with_concept):
    with connect(with_concept.path) as db, transaction(db):
        db.execute("UPDATE term_pairs SET en = 'earthquake', en_key = 'earthquake' WHERE en = 'quake'")
        db.execute("UPDATE concept_pairs SET en_key = 'earthquake'")
        db.execute("UPDATE terms SET keyness = 5")
        for ja in ("地震が来た。", "地震に備える。", "震動を感じた。"):
            insert(db, "sentence_pairs", ja=ja, en="An earthquake.", confidence=1, ja_url="j", en_url="e")
    found = [(row["ja"], row["expected"], row["concept"]) for row in with_concept.rows("consistency")]
    assert found == [("震動", "地震", "地震、震動 = earthquake")]
