"""The terms of an OBO file, by fastobo. It refuses a whole term for a slip in any line, so it gets only those used."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import IO, Any

import fastobo

from taiyaku import limits
from taiyaku.directories.sources.records import Reading
from taiyaku.directories.sources.vocabularies.concepts import (
    DEFINITION,
    NAME,
    SYNONYM,
    Concept,
    Text,
    Vocabulary,
    credit_for,
    tagged_language,
)
from taiyaku.files.rows import refuse_huge
from taiyaku.files.streams import as_text

_USED = re.compile(r"(?:id|name|def|(?:exact_|related_)?synonym|is_a|intersection_of|is_obsolete)\s*:")
_QUOTED = re.compile(r'(def|\w*synonym)\s*:\s*("(?:[^"\\]|\\.)*+")\s*(EXACT|RELATED|BROAD|NARROW)?')
_ABOUT = re.compile(r'property_value:\s*\S*[:/](title|license)\s+(?:"([^"]*)"|(\S+))')
_LANGUAGE_KEYS = ("xml:lang", "lang", "language")


def _stanzas(lines: Iterable[str], name: str) -> Iterator[tuple[int, str, list[str]]]:
    """The first line's number, the kind and the lines of each. The header's kind is ""."""
    start, kind, size, kept = 1, "", 0, list[str]()
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("["):
            yield start, kind, kept
            start, kind, size, kept = number, line.partition("]")[0][1:], 0, []
        elif (_USED if kind else _ABOUT).match(line):
            kept.append(line)
            if (size := size + len(line)) > limits.MAX_FIELD_CHARS:
                refuse_huge(f"{name}, line {start}")
    yield start, kind, kept


def _as_version_1_4(line: str) -> str:
    """Older files have free text among their references, synonyms with no scope, and bare braces in names."""
    if quoted := _QUOTED.match(line):
        tag, text, scope = quoted.groups()
        return f"def: {text} []" if tag == "def" else f"synonym: {text} {scope or 'RELATED'} []"
    if line.startswith("name") and not line.endswith('"}'):
        return re.sub(r"(?<!\\)([{}])", r"\\\1", line)
    return line


def _parse(lines: list[str]) -> Any:
    def frame(lines: Iterable[str]) -> Any:
        return fastobo.loads("\n".join(["[Term]", *lines, ""]), threads=1)[0]

    lines = sorted(lines, key=lambda line: not line.startswith("id"))
    try:
        return frame(lines)
    except SyntaxError:
        return frame(map(_as_version_1_4, lines))


def _text(role: str, text: str, clause: Any) -> Text:
    tags = (each.value for each in clause.qualifiers or () if str(each.key).replace("\\", "") in _LANGUAGE_KEYS)
    return Text(role, 0, tagged_language(next(tags, None)), text)


def _concept(term: Any, reading: Reading) -> Concept:
    concept = Concept(str(term.id))
    for clause in term:
        match clause.raw_tag():
            case "name":
                concept.texts.append(_text(NAME, clause.name, clause))
            case "def":
                concept.texts.append(_text(DEFINITION, clause.definition, clause))
            case "synonym" if clause.synonym.scope in ("EXACT", "RELATED"):
                concept.texts.append(_text(SYNONYM, clause.synonym.desc, clause))
            case "intersection_of" if clause.typedef is not None:
                reading.left_out["restrictions and other parents with no name"] += 1
            case "is_a" | "intersection_of":
                concept.parents.append(str(clause.term))
            case "is_obsolete":
                concept.deprecated = clause.obsolete
    return concept


def read_obo(stream: IO[bytes], name: str, reading: Reading) -> Vocabulary:
    vocabulary = Vocabulary(name, "obo", {})
    for number, kind, lines in _stanzas(as_text(stream, name), name):
        if not kind:
            said = {found[1]: found[2] or found[3] for found in map(_ABOUT.match, lines) if found}
            vocabulary.credit += credit_for(said.get("title") or PurePath(name).name, said.get("license") or "")
        elif kind == "Term":
            try:
                concept = _concept(_parse(lines), reading)
            except SyntaxError as error:
                reading.damage(f"{name}, line {number}", f"the term is not valid OBO at {(error.text or '')[:80]!r}")
                continue
            vocabulary.concepts.setdefault(concept.external_id, Concept(concept.external_id)).absorb(concept)
    return vocabulary
