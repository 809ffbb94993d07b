import json
import re
import sys

import numpy as np
import pytest

from taiyaku.db import decisions, runs
from taiyaku.db.connection import connect
from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.terms import calibration
from taiyaku.lexicon.terms.evidence import Panel
from taiyaku.lexicon.terms.kinds import TERM_EVIDENCE
from taiyaku.lexicon.terms.mining import mine
from taiyaku.lexicon.text import encoder
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages import extract

BEST = "SELECT ja, en FROM terms JOIN term_pairs ON term_id = terms.id WHERE rank = 1"
PAIRS = "SELECT ja, en, confidence, signals FROM terms JOIN term_pairs ON term_id = terms.id ORDER BY ja, rank"


def query(path, sql):
    with connect(path) as db:
        return db.execute(sql).fetchall()


def gather(path):
    with connect(path) as db:
        return extract.read_texts(db, (Side(db, "ja"), Side(db, "en")), load_dictionary(Settings()))[0]


def run_table(taiyaku, folder, rows):
    source = folder / "rows.tsv"
    source.write_text("\n".join("\t".join(row) for row in rows), encoding="utf-8")
    return taiyaku("run", source, "--db", folder / "own.db").stderr, dict(query(folder / "own.db", BEST))


def evidence(collection, terms, hidden=(), without=()):
    hidden = np.array(hidden, int)
    return Panel.convene(collection, without, hidden, None).prepared(hidden, terms)[0].pairs(terms)


@pytest.fixture(scope="module")
def collection(sample_db):
    return gather(sample_db)


def test_the_sample_yields_pairs_that_the_dictionary_lacks(sample_db):
    new = {ja: en.lower() for ja, en in query(sample_db, f"{BEST} AND is_new")}
    assert new["震度分布"] == "seismic intensity distribution"
    assert new["津波避難ビル"] == "tsunami evacuation building"
    assert new["火山監視"] == "volcano monitoring"
    assert "地震" not in new


def test_every_pair_has_its_evidence(sample_db):
    bare = """SELECT count(*) FROM term_pairs WHERE category_id IS NULL
        OR id NOT IN (SELECT pair_id FROM examples) OR id NOT IN (SELECT pair_id FROM pair_categories)"""
    assert query(sample_db, bare) == [(0,)]
    signals, ja, en, *urls = query(
        sample_db,
        """SELECT signals, examples.ja, examples.en, ja_url, en_url FROM terms JOIN term_pairs ON term_id = terms.id
        JOIN examples ON pair_id = term_pairs.id WHERE terms.ja = '火山監視' AND term_pairs.rank = 1""",
    )[0]
    assert json.loads(signals)["composition"] == 1
    assert "火山監視" in ja
    assert "volcano monitoring" in en.lower()
    assert set(urls) <= {
        url for (url,) in query(sample_db, "SELECT url FROM documents UNION SELECT path FROM categories")
    }


def test_a_rejected_pair_never_comes_back_and_the_rest_repeat(own_db):
    before = query(own_db, PAIRS)
    with connect(own_db) as db:
        decisions.record(db, [decisions.Decision("term", "火山監視", "Volcano Monitoring", "rejected")])
        extract.compute(db, Settings()).save(db)
    assert query(own_db, PAIRS) == [
        row for row in before if (row[0], row[1].lower()) != ("火山監視", "volcano monitoring")
    ]
    assert query(own_db, PAIRS) != before


def test_a_hidden_word_looks_like_one_that_the_dictionary_lacks(sample_db, collection, monkeypatch):
    term = np.array([collection.ja.numbers["噴火"]])
    hidden = evidence(collection, term, term)
    shown = evidence(collection, term)
    translations = Dictionary.translations
    monkeypatch.setattr(
        Dictionary, "translations", lambda self, lang, key: [] if "噴火" in key else translations(self, lang, key)
    )
    lacking = evidence(gather(sample_db), term, term)
    assert np.array_equal(hidden.en, lacking.en)
    assert np.allclose(hidden.features, lacking.features, atol=0.02)
    assert shown.column("aligned_count").max() > hidden.column("aligned_count").max()


def test_confidence_is_calibrated():
    rng = np.random.default_rng(0)
    truth, strengths = rng.normal(0, 3, 20_000), rng.random((20_000, 2))
    right = rng.random(len(truth)) < 1 / (1 + np.exp(-truth))
    outcomes = 2 * truth + 3 - strengths[:, 0], strengths, right, np.ones(len(truth))
    confidence = calibration.Curve.fit(*outcomes).confidence(np.arange(len(truth)), *outcomes[:2])
    assert confidence == pytest.approx(1 / (1 + np.exp(-truth)), abs=0.05)
    assert calibration.estimate(*outcomes).precision == pytest.approx(right[truth > np.log(9)].mean(), abs=0.01)


def test_the_stored_confidence_is_the_calibrated_one(sample_db, collection):
    mined = mine(collection, 0)
    best = {}
    for term, confidence in zip(mined.pairs.ja.tolist(), mined.confidence.tolist(), strict=True):
        best[collection.ja.written[term]] = max(confidence, best.get(collection.ja.written[term], 0))
    stored = "SELECT ja, confidence FROM terms JOIN term_pairs ON term_id = terms.id WHERE rank = 1"
    assert dict(query(sample_db, stored)) == pytest.approx(best, abs=1e-4)


def test_the_documents_beat_the_dictionary_and_a_glossary_beats_both(taiyaku, tmp_path):
    things = [("画像", "image"), ("文書", "document"), ("設定", "settings"), ("写真", "photo"), ("地図", "map")]
    rows = [("lang", "category", "url", "title", "text")]
    for number, (ja, en) in enumerate(things):
        japanese = f"{ja}を保存します。{ja}の画素は{number}個あります。保存のボタンは窓{number}にあります。"
        english = f"Save the {en}. The {en} has {number} pixels. The save button is in window {number}."
        rows += [("ja", "手引", f"ja/{en}", ja, japanese), ("en", "Guide", f"en/{en}", en, english)]
    rows.append(("en", "Guide", "en/museum", "Museum", "Preservation of a picture element is costly."))
    best = run_table(taiyaku, tmp_path, rows)[1]
    assert (best["保存"].lower(), best["画素"]) == ("save", "pixels")
    (tmp_path / "house.csv").write_text("ja,en,status\n画素,picture element,\n保存,save,forbidden\n", encoding="utf-8")
    taiyaku("run", "--glossary", tmp_path / "house.csv", "--db", tmp_path / "own.db")
    best = dict(query(tmp_path / "own.db", BEST))
    assert best["画素"] == "picture element"
    assert best.get("保存", "").lower() != "save"


def test_an_accepted_pair_that_the_dictionary_has_is_not_new(own_db):
    pairs = [("麒麟", "giraffe"), ("麒麟", "long neck"), ("地震", "earthquake")]
    with connect(own_db) as db:
        decisions.record(db, [decisions.Decision("term", *pair, "accepted") for pair in pairs])
        extract.compute(db, Settings()).save(db)
    assert query(own_db, "SELECT en FROM lexicon WHERE status = 'accepted' AND is_new") == [("long neck",)]


def test_category_names_alone_are_ranked_without_an_estimate(taiyaku, tmp_path):
    names = [("楽器", "Musical Instruments"), ("楽器/ギター弦", "Musical Instruments/Guitar Strings")]
    rows = [("lang", "category"), *(("ja", ja) for ja, _ in names), *(("en", en) for _, en in names)]
    messages, best = run_table(taiyaku, tmp_path, rows)
    assert best["ギター弦"] == "Guitar Strings"
    assert "no estimate" in messages


@pytest.mark.parametrize(("ja", "en"), [("ねこだ", "Cat"), ("猫", "A b"), ("カメラ", "Go")])
def test_the_smallest_collections(taiyaku, tmp_path, ja, en):
    assert set(run_table(taiyaku, tmp_path, [("lang", "category"), ("ja", ja), ("en", en)])[1]) <= {ja, "ねこ"}


def test_an_encoder_is_one_more_signal(sample_db):
    def encode(texts):
        return np.array([np.eye(8)[len(text) % 8] for text in texts], np.float32)

    cosines = mine(gather(sample_db), 0, encode=encode).pairs.column("encoder_cosine")
    assert set(cosines) == {0, 1}


def test_vectors_are_cached(tmp_path, monkeypatch):
    asked = []

    class Model:
        def encode(self, texts, **_):
            asked.extend(texts)
            return np.array([np.eye(4)[len(text)] for text in texts])

    monkeypatch.setattr(encoder, "_load", lambda _: Model())
    encoder.encode("model", ["a", "地震"], tmp_path)
    assert encoder.encode("model", ["地震", "abc", "a", "abc"], tmp_path).argmax(1).tolist() == [2, 3, 1, 3]
    assert asked == ["a", "地震", "abc"]


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(TaiyakuError, match=r"pip install '\.\[encoder\]'"):
        encoder.encode("model", ["a"], tmp_path)


@pytest.mark.parametrize(
    ("kind", "gone", "kept"),
    [
        ("sound", "loan_en", "gloss_en"),
        ("composition", "gloss_en", "loan_en"),
        ("alignment", "learnt_en", "matched_dice"),
        ("cooccurrence", "matched_dice", "aligned_count"),
        ("competition", "rival_claimed", "parts_score"),
    ],
)
def test_switching_a_kind_off_leaves_the_others(collection, kind, gone, kept):
    terms = np.flatnonzero(collection.ja.mined)[:300]
    assert evidence(collection, terms).column(gone).any()
    pairs = evidence(collection, terms, without=(kind,))
    assert gone not in pairs.names
    assert pairs.column(kept).any()


@pytest.mark.parametrize("kept", [*TERM_EVIDENCE, None])
def test_each_kind_of_evidence_works_alone(collection, kept):
    mined = mine(collection, 0, without=tuple(kind for kind in TERM_EVIDENCE if kind != kept))
    assert set(mined.strengths) <= {kept}
    assert ((mined.confidence >= 0) & (mined.confidence <= 1)).all()


def test_the_summary_gives_the_share_of_what_was_cut(taiyaku, own_db):
    with connect(own_db) as db:
        assert not any("tokens mined" in name for name in runs.read(db)["extract"].summary)
    told = taiyaku("extract", "--prune", "--db", own_db).stderr
    assert re.search(r"share of English tokens mined 0\.5\d*, share of Japanese tokens mined 0\.5", told)
