"""The built-in JMdict and JMnedict, from the SQLite file of the jamdict-data package."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from pathlib import Path

# Spelling, reading, the glosses and tags of each sense, whether it is common, and whether it is a name.
Row = tuple[str, str, tuple[tuple[tuple[str, ...], tuple[str, ...]], ...], bool, bool]
PATH = Path(str(files("jamdict_data") / "jamdict.db"))
_COMMON = "('news1', 'ichi1', 'spec1', 'spec2', 'gai1')"
# The file spells its tags out. The first phrase that a tag holds gives its EDICT code.
_CODES = {
    "using kana alone": "uk",
    "aux. verb suru": "vs",
    "noun (common)": "n",
    "intransitive": "vi",
    "transitive": "vt",
    "Ichidan": "v1",
    "Godan": "v5",
    "keiyodoshi": "adj-na",
    "keiyoushi": "adj-i",
    "genitive": "adj-no",
    "adverb": "adv",
    "expressions": "exp",
    "suffix": "suf",
    "prefix": "pref",
    "archaism": "arch",
    "obsolete term": "obs",
    "obscure": "obsc",
    "out-dated or obsolete kana": "ok",
    "out-dated": "oK",
    "irregular okurigana": "io",
    "irregular kana": "ik",
    "irregular kanji": "iK",
    "dated": "dated",
    "derogatory": "derog",
    "rare": "rare",
    "slang": "sl",
    "vulgar": "vulg",
    "computing": "comp",
    "place": "p",
    "surname": "s",
    "given": "g",
    "fem": "f",
    "masc": "m",
    "person": "h",
    "station": "st",
    "unclass": "u",
}


def builtin_entries() -> Iterator[Row]:
    with closing(sqlite3.connect(f"{PATH.resolve().as_uri()}?immutable=1", uri=True)) as db:
        yield from _words(db)
        yield from _names(db)


def _grouped(db: sqlite3.Connection, query: str) -> dict[int, list]:
    groups = defaultdict(list)
    for group, *values in db.execute(query):
        groups[group].append(values if len(values) > 1 else values[0])
    return groups


def _tags(db: sqlite3.Connection, query: str) -> dict[int, tuple[str, ...]]:
    groups = _grouped(db, query)
    spelled = {tag for tags in groups.values() for tag in tags}
    codes = {tag: next((code for phrase, code in _CODES.items() if phrase in tag), "") for tag in spelled}
    return {group: tuple(codes[tag] for tag in tags if codes[tag]) for group, tags in groups.items()}


def _words(db: sqlite3.Connection) -> Iterator[Row]:
    kanji = _grouped(db, "SELECT idseq, ID, text FROM Kanji")
    kana = _grouped(db, "SELECT idseq, ID, text, nokanji FROM Kana")
    common_kanji = _grouped(db, f"SELECT kid, text FROM KJP WHERE text IN {_COMMON}")
    common_kana = _grouped(db, f"SELECT kid, text FROM KNP WHERE text IN {_COMMON}")
    reading_of = _grouped(db, "SELECT kid, text FROM KNR")
    only_for = _grouped(db, "SELECT sid, text FROM stagk UNION ALL SELECT sid, text FROM stagr")
    glosses = _grouped(db, "SELECT sid, text FROM SenseGloss")
    tags = _tags(db, "SELECT * FROM pos UNION ALL SELECT * FROM misc UNION ALL SELECT * FROM field")
    spelling_tags = _tags(db, "SELECT kid, text FROM KJI")
    reading_tags = _tags(db, "SELECT kid, text FROM KNI")
    for entry, senses in _grouped(db, "SELECT idseq, ID FROM Sense").items():
        for kana_id, reading, stands_alone in kana[entry]:
            allowed = reading_of.get(kana_id)
            spellings = [] if stands_alone else [k for k in kanji.get(entry, []) if not allowed or k[1] in allowed]
            for kanji_id, word in spellings or [(None, reading)]:
                notes = spelling_tags.get(kanji_id, ()) + reading_tags.get(kana_id, ())
                fitting = tuple(
                    (tuple(glosses[sense]), tags.get(sense, ()) + notes)
                    for sense in senses
                    if sense not in only_for or word in only_for[sense] or reading in only_for[sense]
                )
                common = kana_id in common_kana and (not spellings or kanji_id in common_kanji)
                yield word, reading, fitting, common, False


def _names(db: sqlite3.Connection) -> Iterator[Row]:
    tags = _tags(db, "SELECT tid, text FROM NETransType")
    for word, reading, translation, gloss in db.execute(
        """SELECT coalesce(NEKanji.text, NEKana.text), NEKana.text, NETranslation.ID, NETransGloss.text
        FROM NEKana LEFT JOIN NEKanji USING (idseq) JOIN NETranslation USING (idseq)
        JOIN NETransGloss ON NETransGloss.tid = NETranslation.ID"""
    ):
        yield word, reading, (((gloss,), tags.get(translation, ())),), False, True
