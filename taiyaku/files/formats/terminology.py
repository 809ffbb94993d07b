"""Terms and sentences for other tools: TBX, TMX, word pairs and a MeCab user dictionary."""

import csv
from itertools import groupby
from typing import Any, BinaryIO

from jaconv import hira2kata

from taiyaku import __version__
from taiyaku.files.formats.common import Export, as_utf8, xml

_TBX_PARTS = {"noun": "noun", "name": "properNoun", "verb": "verb", "adjective": "adjective"}
# unidic-lite's context ids (left-id.def and right-id.def) and parts of speech.
_MECAB_PARTS = {"noun": (5139, "普通名詞"), "name": (4785, "固有名詞")}
# Under that of most of UniDic's nouns, so that a term wins over its parts.
_MECAB_COST = 1000


def _element(tag: str, kind: str, text: str | None) -> str:
    return f'<{tag} type="{kind}">{xml(text)}</{tag}>' if text else ""


def _tbx_term(lang: str, term: dict[str, Any]) -> str:
    part = _element("termNote", "partOfSpeech", _TBX_PARTS.get(term["part_of_speech"], "other"))
    context = _element("descrip", "context", term[f"{lang}_example"])
    reading = f"<note>Reading: {xml(term['reading'])}</note>" if lang == "ja" and term["reading"] else ""
    return f'  <langSet xml:lang="{lang}"><tig><term>{xml(term[lang])}</term>{part}{context}{reading}</tig></langSet>\n'


def write_tbx(stream: BinaryIO, export: Export) -> None:
    """TBX-Basic in the form of ISO 30042:2008, which CAT tools import. One entry a pair."""
    sources = "".join(f"<p>{xml(line)}</p>" for line in [f"taiyaku {__version__}", *export.credits])
    with as_utf8(stream) as text:
        text.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX-Basic" xml:lang="en">\n<martifHeader>\n'
            f"<fileDesc><titleStmt><title>Japanese-English terms</title></titleStmt><sourceDesc>{sources}</sourceDesc>"
            '</fileDesc>\n<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>\n'
            "</martifHeader>\n<text><body>\n"
        )
        for number, term in enumerate(export.records(), 1):
            text.write(
                f'<termEntry id="t{number}">{_element("descrip", "subjectField", term["category"])}'
                f"<note>Confidence {term['confidence']}, {term['status']}</note>\n"
                f"{_tbx_term('ja', term)}{_tbx_term('en', term)}</termEntry>\n"
            )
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
    """Nouns and names with unidic-lite's 26 features, and their translations as a 27th."""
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
                *"*****",
            ]
            writer.writerow([word, context, context, _MECAB_COST, *features, "; ".join(pair["en"] for pair in pairs)])
