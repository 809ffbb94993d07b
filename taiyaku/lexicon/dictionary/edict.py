"""EDICT, EDICT2 and ENAMDICT: `word;word [reading;reading] /(tags) (1) gloss/gloss/(2) gloss/(P)/EntL123X/`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from taiyaku import limits
from taiyaku.files.rows import OnDamage
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Origin, Sense

LINE = re.compile(r"\s*+([^\[/]*[^\s\[/])\s+(?:\[([^\]]*)\]\s*)?/(.*)")
_LEADING_NOTE = re.compile(r"[({]((?:[^(){}]|\([^()]*\))*)[)}] ?")
_HEAD_NOTE = re.compile(r"\(([^()]*)\)")
_PART_OF_SPEECH = re.compile(
    r"n(-[a-z]+)?|adj(-[a-z]+)?|adv(-to)?|aux(-[a-z]+)?|v[1245][a-z]{0,3}(-[a-z]+)?|v[iknrstz](-[a-z])?|v-unspec"
    r"|conj|cop(-da)?|ctr|exp|int|num|pn|pref|prt|suf|unc"
)
_CODES = """
    abbr arch chn col dated derog euph fam fem form hist hon hum id joc litf m-sl male male-sl net-sl obs obsc on-mim
    poet pol proverb quote rare sens sl uk uK vulg X yoji ateji gikun iK ik io oK ok rK rk sK sk eK ek
    agric anat archeol archit art astron audvid aviat baseb biochem biol bot Buddh bus cards chem Christn cloth comp
    cryst dent ecol econ elec electr embryo engr ent film finc fish food gardn genet geogr geol geom go golf gramm
    grmyth hanaf horse kabuki law ling logic MA mahj manga math mech med met mil mining music noh ornith paleo pathol
    pharm phil photo physics physiol politics print psy psyanal psych rail rommyth Shinto shogi ski sports stat stockm
    sumo telec tradem tv vidg zool bra hob ksb ktb kyb kyu nab osb rkb thb tsb tsug
"""
CODES = frozenset(_CODES.split())
_NAME_CODES = "s p u g f m h pr c co o st wk ch cr dei doc ev fic group leg myth obj oth rel serv ship"
NAME_CODES = frozenset(_NAME_CODES.split())
_CROSS_REFERENCE = ("See ", "see ", "ant: ")


@lru_cache(maxsize=1 << 14)
def _codes(note: str, names: bool) -> tuple[str, ...]:
    """The codes in a leading note; none if it is part of the gloss, as in "(rice) field"."""
    codes = tuple(code.rstrip(":") for code in note.split(","))
    if names:
        return codes if all(code in NAME_CODES or code in ("abbr", "uk") for code in codes) else ()
    return codes if all(code in CODES or _PART_OF_SPEECH.fullmatch(code) for code in codes) else ()


def is_name_file(head: list[str]) -> bool:
    """Whether most of a file's first lines are tagged as ENAMDICT's are."""
    notes = [_LEADING_NOTE.match(line.partition("/")[2]) for line in head]
    return 2 * sum(bool(note and _codes(note[1], True)) for note in notes) > sum(map(bool, notes))


def _senses(body: str, names: bool) -> tuple[list[tuple[Sense, list[str]]], bool]:
    """The senses, each with the spellings that it is restricted to, and whether the entry is common."""
    senses: list[tuple[list[str], tuple[str, ...], list[str]]] = []
    common = False
    for gloss in body.split("/"):
        if gloss == "(P)":
            common = True
            continue
        if not gloss or gloss.startswith("EntL"):
            continue
        tags: tuple[str, ...] = ()
        only: list[str] = []
        numbered = False
        while gloss and gloss[0] in "({" and (match := _LEADING_NOTE.match(gloss)):
            note = match[1]
            if (codes := _codes(note, names)) or gloss[0] == "{":
                tags += codes or tuple(note.split(","))
            elif note.isdigit() and len(note) < 3:
                numbered = True
            elif note.endswith(" only") and not note.isascii():
                only = note.removesuffix(" only").split(", ")
            elif note.isascii() and not note.startswith(_CROSS_REFERENCE):
                break
            gloss = gloss[match.end() :]
        if numbered or not senses or (tags and names):
            if senses and not any(map(_PART_OF_SPEECH.fullmatch, tags)):
                tags = (*filter(_PART_OF_SPEECH.fullmatch, senses[-1][1]), *tags)
            senses.append(([], tags, only))
        if gloss := gloss.strip():
            senses[-1][0].append(gloss)
    return [(Sense(tuple(glosses), tags), only) for glosses, tags, only in senses if glosses], common


def _forms(text: str) -> list[tuple[str, list[str]]]:
    """The spellings or readings of an EDICT2 head, each with its notes: P, codes, or the spellings it reads."""
    return [
        (
            _HEAD_NOTE.sub("", form).strip(),
            [part for note in _HEAD_NOTE.findall(form) for part in re.split("[,;]", note)],
        )
        for form in re.split(r";(?![^()]*\))", text)
    ]


def read_edict(lines: Iterable[str], name: str, names: bool, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    origin: Origin = "name" if names else "dictionary"
    for number, line in enumerate(lines, 1):
        match = LINE.match(line)
        if match is None or len(line) > limits.MAX_EDICT_LINE_CHARS:
            if line.strip() and not line.startswith("#"):
                on_damage(f"{name}, line {number}", "not an EDICT entry")
            continue
        head, readings, body = match.groups("")
        senses, common = _senses(body.rstrip(), names)
        if not senses or head == "？？？":  # the file's own title
            continue
        both = head + readings
        if ";" not in both and "(" not in both:
            yield DictionaryEntry(head, readings or head, tuple([sense for sense, _ in senses]), common, origin)
            continue
        words, sounds = _forms(head), _forms(readings)
        if len(words) * len(sounds) > limits.MAX_ENTRY_FORMS:
            on_damage(f"{name}, line {number}", "too many spellings and readings")
            continue
        any_word_marked = any("P" in notes for _, notes in words)
        any_sound_marked = any("P" in notes for _, notes in sounds)
        for word, word_notes in words:
            for reading, notes in sounds:
                spellings = [note for note in notes if not note.isascii()]
                valid = tuple(sense for sense, only in senses if not only or word in only or reading in only)
                if word and valid and (not spellings or word in spellings):
                    marked = ("P" in word_notes or not any_word_marked) and ("P" in notes or not any_sound_marked)
                    yield DictionaryEntry(word, reading or word, valid, common and marked, origin)
