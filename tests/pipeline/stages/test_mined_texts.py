import numpy as np

from taiyaku.db.connection import connect
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.stages import mined_texts


def test_of_too_much_english_that_which_is_near_the_japanese_is_mined(taiyaku, write, tmp_path, monkeypatch):
    english = ["The bakery sells bread and cake."] * 5 + ["Lava flows from the volcano after an earthquake."] * 2
    rows = ["lang,category,text", "ja,話題,地震のあとで火山から溶岩が流れる。"]
    rows += [f"en,Topics,{text} {number}" for number, text in enumerate(english)]
    taiyaku("crawl", write("table.csv", "\n".join(rows)), "--db", path := tmp_path / "near.db")
    taiyaku("translate", "--db", path)
    monkeypatch.setitem(mined_texts.MAX_TOKENS, "en", 12)
    with connect(path) as db:
        ja, en = Side(db, "ja"), Side(db, "en")
        paired = mined_texts.paired_texts(db, ja.tree, en.tree)
        words = mined_texts.best_texts(en, paired, prune=False)[0].corpus.surface
        assert np.array_equal(mined_texts.best_texts(ja, paired, prune=False)[0].rows, [0, 1])
    assert "volcano" in words
    assert "bread" not in words
