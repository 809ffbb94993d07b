import logging

from taiyaku.pipeline.jobs.word_tables import read_features


def test_words_that_differ_only_in_how_they_were_typed_stay_apart_and_are_named(write, caplog):
    caplog.set_level(logging.INFO)
    rows = [
        "word,feature,count",
        "polish,object,3",
        "Polish,noun,2",
        "ｓｈｉｎｅ,object,1",
        "shine,noun,4",
        "rub,noun,1",
    ]
    assert len(read_features(write("features.csv", "\n".join(rows))).words) == 5
    assert "column word, though only case, width or a full stop differs: 2 ('Polish' and 'polish')" in caplog.text
    assert "column feature" not in caplog.text
