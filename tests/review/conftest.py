"""A small database whose results are written out here, so that these tests do not move with the models."""

import json
import shutil
import threading
from pathlib import Path

import pytest

from taiyaku import CrawlOptions, Database
from taiyaku.db import runs
from taiyaku.db.connection import connect, transaction
from taiyaku.lexicon.spelling import key
from taiyaku.pipeline.run import crawl
from taiyaku.review.server import ReviewServer

MARKUP = '<script>document.title="ran"</script> & "quoted",\ttab\x0b'
FORMULA = '=HYPERLINK("https://a.example/","東京の観光案内")'
LISTINGS = """lang,category,category_id,url,title,text
ja,科学/地震,007,https://quake.example/ja,震度の話,長周期地震動の解説
ja,科学/地震学会,11,https://society.example/ja,学会,学会の案内
ja,科学/火山,12,https://ash.example/ja,火山の話,降灰予報の解説
ja,ゲーム/将棋,13,https://shogi.example/ja,将棋の話,定跡
ja,落語,14,https://rakugo.example/ja,寄席,演目
en,Science/Earthquakes,a b,https://quake.example/en,Shaking,Long-period ground motion
en,Science/Volcanoes,22,https://ash.example/en,Ash,Ashfall forecasts
en,Games/Board_Games,23,https://board.example/en,Boards,Openings
en,Sports/Cricket,24,https://cricket.example/en,Wickets,Scores
"""
# lang, word, reading, frequency, other forms, senses
WORDS = [
    ("ja", "観光", "かんこう", 9, [], [("sightseeing", "dictionary", 1, 0.7), ("tourism", "dictionary", 1, 0.3)]),
    ("ja", "観光案内", "かんこうあんない", 3, [], [("tourist information", "dictionary", 1, 1.0)]),
    ("ja", "国際観光都市", "こくさいかんこうとし", 2, [], [("international tourist city", "parts", 1, 1.0)]),
    ("ja", "サーバー", "さーばー", 5, [], [("server", "dictionary", 1, 0.9), ("waiter", "dictionary", 2, 0.1)]),
    ("ja", "取り扱い", "とりあつかい", 4, [], [("handling", "dictionary", 1, 1.0)]),
    ("ja", "揺れる", "ゆれる", 4, [], [("shake", "dictionary", 1, 1.0)]),
    ("ja", "書く", "かく", 4, [], [("write", "dictionary", 1, 1.0)]),
    ("ja", "読む", "よむ", 4, [], [("read", "dictionary", 1, 1.0)]),
    ("ja", "高い", "たかい", 4, [], [("high", "dictionary", 1, 1.0)]),
    ("ja", "地震", "じしん", 8, [], [("earthquake", "dictionary", 1, 1.0)]),
    ("en", "earthquake", "", 8, [], [("地震", "dictionary", 1, 1.0)]),
    ("en", "mouse", "", 2, ["mice"], [("マウス", "dictionary", 1, 1.0)]),
    ("en", "shake", "", 2, [], [("揺れる", "dictionary", 1, 1.0)]),
    ("en", "stop", "", 2, [], [("止める", "dictionary", 1, 1.0)]),
    ("en", "studying", "", 2, [], [("勉強", "dictionary", 1, 1.0)]),
    ("en", "C++", "", 2, [], [("C++", "copy", 1, 1.0)]),
    ("en", "C", "", 3, [], [("ハ", "dictionary", 1, 1.0)]),
]
# term, reading, kind, frequency, category, candidates
TERMS = [
    ("降灰予報", "こうはいよほう", "noun", 6, "科学/火山", [("ashfall forecast", 0.96), ("ash", 0.02)]),
    ("長周期地震動", "ちょうしゅうきじしんどう", "noun", 30, "科学/地震", [("ground", 0.5), ("ground motion", 0.4)]),
    ("奥嵯峨", "おくさが", "name", 2, "科学/地震学会", [("Okusaga", 0.93)]),
    ("寄席文字", "よせもじ", "noun", 1, "落語", [("lettering", 0.5)]),
    ("定跡書", "じょうせきしょ", "noun", 40, "ゲーム/将棋", [("opening book", 0.2)]),
    ("地震", "じしん", "noun", 8, "科学/地震", [("earthquake", 0.99)]),
]
LINKS = [
    ("科学", "Science", "exact", 0.99, 1),
    ("科学/地震", "Science/Earthquakes", "exact", 0.97, 1),
    ("科学/地震", "Science", "broader", 0.02, 2),
    ("科学/火山", "Science/Earthquakes", "exact", 0.55, 1),
    ("科学/火山", "Science", "broader", 0.3, 2),
    ("ゲーム/将棋", "Games/Board_Games", "broader", 0.92, 1),
    ("ゲーム", "Games/Board_Games", "narrower", 0.91, 1),
]


def insert(db, table, **values):
    marks = ", ".join("?" * len(values))
    return db.execute(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", [*values.values()]).lastrowid


def add_words(db, documents):
    senses = {}
    for lang, text, reading, frequency, forms, glosses in WORDS:
        word = insert(db, "words", lang=lang, text=text, key=key(lang, text), reading=reading, frequency=frequency)
        for form in forms:
            insert(db, "word_forms", form=form, word_id=word)
        for gloss, origin, number, share in glosses:
            senses[gloss] = insert(
                db, "senses", word_id=word, translation=gloss, origin=origin, number=number, probability=share
            )
        if text in ("地震", "揺れる"):
            insert(db, "word_clusters", word_id=word, cluster=1, weight=1.0)
    for lang, glosses in (("ja", ["earthquake", "waiter"]), ("en", ["地震"])):
        choices = json.dumps([senses[gloss] * 1000 + 400 for gloss in glosses])
        insert(db, "document_senses", document_id=documents[f"https://quake.example/{lang}"], choices=choices)


def add_terms(db, categories):
    for ja, reading, kind, frequency, path, candidates in TERMS:
        about = {"reading": reading, "kind": kind, "frequency": frequency, "typicality": 1}
        term = insert(db, "terms", ja=ja, key=key("ja", ja), **about)
        for rank, (en, confidence) in enumerate(candidates, 1):
            about = {"is_new": ja != "地震", "category_id": categories[path], "signals": '{"sound": 0.5}'}
            pair = insert(
                db, "term_pairs", term_id=term, en=en, en_key=key("en", en), confidence=confidence, rank=rank, **about
            )
            for place in {path, "科学/火山" if ja == "地震" else path}:
                insert(db, "pair_categories", pair_id=pair, category_id=categories[place], weight=1)
            texts = (FORMULA, MARKUP) if ja == "奥嵯峨" else (f"{ja}の解説", f"About {en}s and long-period waves")
            insert(db, "examples", pair_id=pair, rank=1, ja=texts[0], en=texts[1], ja_url="j", en_url="e")


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    (folder / "listings.csv").write_text(LISTINGS, encoding="utf-8")
    crawl(folder / "made.db", [str(folder / "listings.csv")], CrawlOptions())
    with connect(folder / "made.db") as db, transaction(db):
        categories = dict(db.execute("SELECT path, id FROM categories"))
        documents = dict(db.execute("SELECT url, id FROM documents"))
        db.execute("UPDATE sources SET credit = 'Listings by A & B, CC BY 3.0.'")
        add_words(db, documents)
        add_terms(db, categories)
        for ja, en, relation, confidence, rank in LINKS:
            about = {"relation": relation, "confidence": confidence, "rank": rank, "evidence": '{"names": 2.0}'}
            insert(db, "category_links", ja_id=categories[ja], en_id=categories[en], **about)
        for site, confidence, texts in (("quake", 0.95, (FORMULA, MARKUP)), ("ash", 0.6, ("降灰予報。", "Ashfall."))):
            ja, en = f"https://{site}.example/ja", f"https://{site}.example/en"
            about = {"confidence": confidence, "similarity": 0.5, "rank": 1}
            insert(db, "document_pairs", ja_id=documents[ja], en_id=documents[en], **about)
            about = {"confidence": confidence, "ja_url": ja, "en_url": en, "category_id": categories["科学/地震"]}
            insert(db, "sentence_pairs", ja=texts[0], en=texts[1], **about)
        settings = dict.fromkeys(["dictionaries", "glossaries", "anchors", "without"], ())
        settings |= {"senses": "first", "seed": 0, "rounds": 1, "round": 1, "encoder": None, "prune": False}
        for stage in ("translate", "align", "extract"):
            runs.record(db, runs.Run(stage, settings, stage, "", 0, {}))
    return folder / "made.db"


@pytest.fixture
def made(template, tmp_path):
    return Database(shutil.copy(template, tmp_path / "made.db"))


@pytest.fixture
def awkward():
    """Text in the fixture that a spreadsheet or a page might run."""
    return {"formula": FORMULA, "markup": MARKUP}


@pytest.fixture
def server(made):
    with ReviewServer(Path(made.path), 0) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
