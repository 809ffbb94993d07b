"""JMdict and JMnedict XML, read into the entries that their EDICT editions give."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from taiyaku import limits
from taiyaku.files.rows import OnDamage
from taiyaku.files.xml_records import XML_LANG, Element, xml_records
from taiyaku.lexicon.dictionary.entries import SEARCH_ONLY, DictionaryEntry, Origin, Sense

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
_NO_HEADWORD = SEARCH_ONLY | {"rK"}
Fields = defaultdict[str, list[str]]  # the texts of an element's children, by their name


def _fields(element: Element) -> Fields:
    """English only. JMdict writes a code as an entity, so `&n;` reads as n."""
    fields: Fields = defaultdict(list)
    for child in element:
        text = child.text or ""
        if len(child):
            text = "".join(child.itertext()) if text else "".join(child.itertext()).strip("&;")
        if child.get(XML_LANG) in (None, "eng", "en") and ((text := text.strip()) or child.tag == "re_nokanji"):
            fields[child.tag].append(text)
    return fields


def _senses(given: list[Fields]) -> Iterator[tuple[Sense, list[str], list[str]]]:
    """The English senses, each with the spellings and the readings that it is restricted to."""
    parts_of_speech: list[str] = []  # hold until a later sense gives others
    for sense in given:
        parts_of_speech = sense["pos"] or parts_of_speech
        if glosses := sense["gloss"] or sense["trans_det"]:
            kinds = [_NAME_CODES.get(kind, kind) for kind in sense["name_type"]]
            tags = (*parts_of_speech, *sense["misc"], *sense["field"], *sense["dial"], *kinds)
            yield Sense(tuple(glosses), tags), sense["stagk"], sense["stagr"]


def _forms(reading: str, sound: Fields, spellings: dict[str, Fields]) -> dict[str, Fields]:
    """How a reading is written. It is a word itself if it has no kanji, or only those that are hardly used."""
    if sound["re_nokanji"] or not SEARCH_ONLY.isdisjoint(sound["re_inf"]):
        return {reading: sound}
    forms = {word: form for word, form in spellings.items() if word in (sound["re_restr"] or spellings)}
    return (
        forms if any(_NO_HEADWORD.isdisjoint(form["ke_inf"]) for form in forms.values()) else {reading: sound} | forms
    )


def read_jmdict(text: IO[str], name: str, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    for entry in xml_records(text, name, ["entry"]):
        parts: defaultdict[str, list[Fields]] = defaultdict(list)
        for part in entry:
            parts[part.tag].append(_fields(part))
        spellings = {word: form for form in parts["k_ele"] for word in form["keb"]}
        readings = {reading: form for form in parts["r_ele"] for reading in form["reb"]}
        if not readings or len(spellings) * len(readings) > limits.MAX_ENTRY_FORMS:
            on_damage(
                f"{name}, line {entry.sourceline}", "too many spellings and readings" if readings else "no reading"
            )
            continue
        origin: Origin = "name" if parts["trans"] else "dictionary"
        senses = list(_senses(parts["sense"] + parts["trans"]))
        for reading, sound in readings.items():
            for word, form in _forms(reading, sound, spellings).items():
                notes = (*form["ke_inf"], *sound["re_inf"])
                valid = [
                    Sense(sense.glosses, sense.tags + notes) if notes else sense
                    for sense, words, sounds in senses
                    if (not words or word in words) and (not sounds or reading in sounds)
                ]
                if valid:
                    common = not (
                        _COMMON.isdisjoint(sound["re_pri"]) or _COMMON.isdisjoint(form["ke_pri"] or form["re_pri"])
                    )
                    yield DictionaryEntry(word, reading, tuple(valid), common, origin)
