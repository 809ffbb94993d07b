"""Terms and sentences for other tools: TBX, TMX, word pairs and a MeCab user dictionary."""

import csv
from collections import defaultdict
from itertools import groupby
from typing import Any, BinaryIO

from jaconv import hira2kata

from taiyaku import __version__
from taiyaku.errors import TaiyakuError
from taiyaku.files.formats.common import Export, as_utf8, xml

_TRUST = ("accepted", "confident", "doubtful")
_TBX_PARTS = {"noun": "noun", "name": "properNoun", "verb": "verb", "adjective": "adjective"}
# unidic-lite's context ids (left-id.def and right-id.def) and parts of speech.
_MECAB_PARTS = {"noun": (5139, "普通名詞"), "name": (4785, "固有名詞")}
# Under that of most of UniDic's nouns, so that a term wins over its parts.
_MECAB_COST = 1000


def _element(tag: str, kind: str, text: str | None) -> str:
    return f'<{tag} type="{kind}">{xml(text)}</{tag}>' if text else ""


def _tbx_terms(lang: str, pairs: list[dict[str, Any]]) -> str:
    """Each term of one language once, with what its first pair says of it."""
    firsts = {pair[lang]: pair for pair in reversed(pairs)}
    terms = [pair for pair in pairs if firsts[pair[lang]] is pair]
    tigs = []
    for term in terms:
        status = "preferredTerm-admn-sts" if term is terms[0] else "admittedTerm-admn-sts"
        reading = f"<note>Reading: {xml(term['reading'])}</note>" if lang == "ja" and term["reading"] else ""
        tigs.append(
            f"<tig><term>{xml(term[lang])}</term>"
            + _element("termNote", "partOfSpeech", _TBX_PARTS.get(term["part_of_speech"], "other"))
            + _element("termNote", "administrativeStatus", status if len(terms) > 1 else None)
            + _element("descrip", "context", term[f"{lang}_example"])
            + f"{reading}</tig>"
        )
    return f'  <langSet xml:lang="{lang}">{"".join(tigs)}</langSet>\n'


def _tbx_entry(number: int, pairs: list[dict[str, Any]]) -> str:
    pairs.sort(key=lambda pair: (_TRUST.index(pair["status"]), pair["concept_place"]))
    notes = [f"Confidence {pair['confidence']}, {pair['status']}" for pair in pairs]
    if len(pairs) > 1:
        notes = [f"{pair['ja']} = {pair['en']}: {note}" for pair, note in zip(pairs, notes, strict=True)]
    return (
        f'<termEntry id="t{number}">{_element("descrip", "subjectField", pairs[0]["category"])}'
        f"<note>{xml('; '.join(notes))}</note>\n{_tbx_terms('ja', pairs)}{_tbx_terms('en', pairs)}</termEntry>\n"
    )


def write_tbx(stream: BinaryIO, export: Export) -> None:
    """TBX-Basic in the form of ISO 30042:2008, which CAT tools import. One entry a concept."""
    concepts = defaultdict(list)
    for number, pair in enumerate(export.records()):
        concepts[pair["concept"] or -number].append(pair)
    if not concepts:
        raise TaiyakuError("no term is selected, and TBX needs at least one; --best takes the doubtful ones too")
    sources = "".join(f"<p>{xml(line)}</p>" for line in [f"taiyaku {__version__}", *export.credits])
    with as_utf8(stream) as text:
        text.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n'
            '<martif type="TBX-Basic" xml:lang="en">\n<martifHeader>\n'
            f"<fileDesc><titleStmt><title>Japanese-English terms</title></titleStmt><sourceDesc>{sources}</sourceDesc>"
            '</fileDesc>\n<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>\n'
            "</martifHeader>\n<text><body>\n"
        )
        for number, pairs in enumerate(concepts.values(), 1):
            text.write(_tbx_entry(number, pairs))
        text.write("</body></text>\n</martif>\n")


def write_tmx(stream: BinaryIO, export: Export) -> None:
    """TMX 1.4b, from Japanese unless it is `into` Japanese. A pair that recurs is written once."""
    languages = ("en", "ja") if export.into == "ja" else ("ja", "en")
    written: set[tuple[str, str]] = set()
    notes = "".join(f"<note>{xml(credit)}</note>" for credit in export.credits)
    with as_utf8(stream) as text:
        text.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'<header creationtool="taiyaku" creationtoolversion="{__version__}" segtype="sentence" o-tmf="taiyaku" '
            f'adminlang="en" srclang="{languages[0]}" datatype="plaintext">{notes}</header>\n<body>\n'
        )
        for pair in export.records():
            if (pair["ja"], pair["en"]) in written:
                continue
            written.add((pair["ja"], pair["en"]))
            text.write(f'<tu><prop type="x-confidence">{pair["confidence"]}</prop>')
            text.write(_element("prop", "x-category", pair["category"]) + "\n")
            for lang in languages:
                source = _element("prop", "x-source", pair[f"{lang}_url"])
                text.write(f'  <tuv xml:lang="{lang}">{source}<seg>{xml(pair[lang])}</seg></tuv>\n')
            text.write("</tu>\n")
        text.write("</body>\n</tmx>\n")


def write_pairs(stream: BinaryIO, export: Export) -> None:
    """Two lower-case tokens a line, as MUSE and VecMap read them. A phrase is joined by underscores."""
    with as_utf8(stream) as text:
        for row in export.rows:
            text.write(" ".join("_".join(side.lower().split()) for side in row[:2]) + "\n")


def write_mecab(stream: BinaryIO, export: Export) -> None:
    """Nouns and names with unidic-lite's 26 features. The last, an accent rule of verbs, holds the translations."""
    with as_utf8(stream) as text:
        writer = csv.writer(text, lineterminator="\n")
        for word, group in groupby(export.records(), key=lambda term: term["ja"]):
            pairs = list(group)
            if (kind := pairs[0]["part_of_speech"] or "noun") not in _MECAB_PARTS:
                continue
            context, part = _MECAB_PARTS[kind]
            kana = hira2kata(pairs[0]["reading"]) or "*"
            features = [
                "名詞",
                part,
                "一般",
                *"***",
                kana,
                word,
                word,
                kana,
                word,
                kana,
                *"*****",
                *[kana] * 4,
                *"****",
            ]
            writer.writerow([word, context, context, _MECAB_COST, *features, "; ".join(pair["en"] for pair in pairs)])
