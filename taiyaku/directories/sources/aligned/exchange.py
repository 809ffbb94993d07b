"""TMX 1.1 to 1.4, and XLIFF 1 and 2. Inline codes stand for formatting, and are dropped."""

import re
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from taiyaku.directories.sources.aligned.units import (
    FOREIGN,
    FUZZY,
    OBSOLETE,
    UNTRANSLATED,
    GivenUnit,
    language,
    oriented,
)
from taiyaku.directories.sources.languages import japanese_or_english
from taiyaku.files.streams import as_text
from taiyaku.files.xml_records import XML_LANG, xml_records

_CODES = {"bpt", "ept", "it", "ph", "ut", "x"}
_PLACEHOLDER = re.compile(r"\{\{?[^{}]+\}?\}|%[\w$.@(){}]+")  # a variable, which belongs to the text
_UNFINISHED = ("new", "initial", "needs-", "x-needs-", "x-fuzzy")
_SUGGESTED = ("fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt")
_REVIEWED = ("translated", "signed-off", "final", "reviewed")


def read_tmx(stream: IO[bytes], name: str) -> Iterator[GivenUnit]:
    for unit in xml_records(as_text(stream, name), name, ["tu"]):
        segments: dict[str | None, str] = {}
        for variant in unit.iterfind("{*}tuv"):
            lang = language(variant.get(XML_LANG) or variant.get("lang") or "")
            segments[lang] = segments.get(lang) or _text(variant.find("{*}seg"))
        if "ja" in segments and "en" in segments:
            yield GivenUnit(segments["ja"], segments["en"], unit.get("tuid", ""))
        else:
            yield GivenUnit(left_out=FOREIGN if None in segments else UNTRANSLATED)


def read_xliff(stream: IO[bytes], name: str) -> Iterator[GivenUnit]:
    for unit in xml_records(as_text(stream, name), name, ["trans-unit", "unit"]):
        around = {key: value for each in reversed([unit, *unit.iterancestors()]) for key, value in each.attrib.items()}
        tags = (
            around.get("source-language") or around.get("srcLang"),
            around.get("target-language") or around.get("trgLang"),
        )
        for id, source, target, state in _segments(unit):
            texts = _text(source), _text(target)
            if around.get("restype") == "x-gettext-domain-header" or not texts[0].strip():
                continue
            if not texts[1].strip() or around.get("translate") == "no":
                yield GivenUnit(left_out=UNTRANSLATED)
            elif state.get("state") == "x-obsolete" or around.get("restype") == "x-obsolete":
                yield GivenUnit(left_out=OBSOLETE)
            elif _is_fuzzy(state) and unit.get("approved") != "yes":
                yield GivenUnit(left_out=FUZZY)
            else:
                own = tags[0], tags[1] or target.get(XML_LANG)
                one, other = (
                    language(tag) if tag else japanese_or_english(text) for tag, text in zip(own, texts, strict=True)
                )
                yield oriented(*texts, (one, other), id)


def _segments(unit: Any) -> Iterator[tuple[str, Any, Any, Any]]:
    """The id, source and target of each, and the element that has its state."""
    id, target = unit.get("id", ""), unit.find("{*}target")
    if segments := unit.findall("{*}segment"):
        for number, each in enumerate(segments, 1):
            yield f"{id}.{number}" if len(segments) > 1 else id, each.find("{*}source"), each.find("{*}target"), each
    elif target is not None and (marked := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']")):
        targets = {each.get("mid"): each for each in target.iterfind(".//{*}mrk[@mtype='seg']")}
        for each in marked:
            yield f"{id}.{each.get('mid')}", each, targets.get(each.get("mid")), target
    else:
        yield id, unit.find("{*}source"), target, target


def _is_fuzzy(element: Any) -> bool:
    state = element.get("state", "")
    return state.startswith(_UNFINISHED) or (element.get("state-qualifier") in _SUGGESTED and state not in _REVIEWED)


def _text(element: Any) -> str:
    if element is None or not isinstance(element.tag, str):
        return ""
    if etree.QName(element).localname in _CODES:
        code = element.text or element.get("equiv-text") or element.get("disp") or element.get("equiv") or ""
        is_break = element.get("ctype") == "lb" or element.get("type") == "lb" or code.lower().startswith("<br")
        return "\n" if is_break else code if _PLACEHOLDER.fullmatch(code) else ""
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
