"""JMdict and JMnedict XML, read into the entries that their EDICT editions give."""

from collections.abc import Iterator
from typing import IO

from taiyaku import limits
from taiyaku.files.rows import OnDamage
from taiyaku.files.xml_records import XML_LANG, Element, xml_records
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Origin, Sense

_COMMON = {"news1", "ichi1", "spec1", "spec2", "gai1"}
_NAME_CODES = {
    "surname": "s",
    "place": "p",
    "unclass": "u",
    "given": "g",
    "fem": "f",
    "masc": "m",
    "person": "h",
    "product": "pr",
    "company": "c",
    "organization": "o",
    "station": "st",
    "work": "wk",
    "char": "ch",
    "creat": "cr",
    "fict": "fic",
}


def _texts(element: Element, *tags: str) -> list[str]:
    """JMdict writes a code as an entity, so `&n;` reads as n."""
    found = (child.text or "".join(child.itertext()).strip("&;") for tag in tags for child in element.iterchildren(tag))
    return list(filter(None, map(str.strip, found)))


def _senses(entry: Element) -> Iterator[tuple[Sense, list[str], list[str]]]:
    """The English senses, each with the spellings and the readings that it is restricted to."""
    parts_of_speech: list[str] = []  # hold until a later sense gives others
    for sense in entry.findall("sense") + entry.findall("trans"):
        parts_of_speech = _texts(sense, "pos") or parts_of_speech
        kinds = [_NAME_CODES.get(kind, kind) for kind in _texts(sense, "name_type")]
        glosses = [
            text
            for gloss in sense.findall("gloss") + sense.findall("trans_det")
            if gloss.get(XML_LANG, "eng") in ("eng", "en") and (text := "".join(gloss.itertext()).strip())
        ]
        if glosses:
            tags = (*parts_of_speech, *_texts(sense, "misc", "field", "dial"), *kinds)
            yield Sense(tuple(glosses), tags), _texts(sense, "stagk"), _texts(sense, "stagr")


def _is_common(form: Element) -> bool:
    return not _COMMON.isdisjoint(_texts(form, "ke_pri", "re_pri"))


def read_jmdict(text: IO[str], name: str, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    for entry in xml_records(text, name, ["entry"]):
        origin: Origin = "dictionary" if entry.find("trans") is None else "name"
        spellings = {word: form for form in entry.findall("k_ele") for word in _texts(form, "keb")}
        readings = {reading: form for form in entry.findall("r_ele") for reading in _texts(form, "reb")}
        if not readings or len(spellings) * len(readings) > limits.MAX_ENTRY_FORMS:
            on_damage(
                f"{name}, line {entry.sourceline}", "too many spellings and readings" if readings else "no reading"
            )
            continue
        senses = list(_senses(entry))
        for reading, sound in readings.items():
            allowed = _texts(sound, "re_restr") or spellings
            forms = {word: form for word, form in spellings.items() if word in allowed}
            for word, form in (forms if forms and sound.find("re_nokanji") is None else {reading: sound}).items():
                notes = (*_texts(form, "ke_inf"), *_texts(sound, "re_inf"))
                valid = tuple(
                    Sense(sense.glosses, sense.tags + notes)
                    for sense, words, sounds in senses
                    if (not words or word in words) and (not sounds or reading in sounds)
                )
                if valid:
                    yield DictionaryEntry(word, reading, valid, _is_common(form) and _is_common(sound), origin)
