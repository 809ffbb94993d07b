"""One language's tree of a vocabulary's concepts."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.hierarchy import Layout, Node
from taiyaku.directories.sources.languages import japanese_or_english
from taiyaku.directories.sources.records import Category, EditorLink, Reading, Record, one_line, synonyms_of
from taiyaku.directories.sources.vocabularies.concepts import DEFINITION, NAME, SYNONYM, Concept
from taiyaku.files.markup import plain, tidy


class _Wording(NamedTuple):
    name: str
    synonyms: list[str]
    definition: str


def _wording(concept: Concept, lang: str) -> _Wording | None:
    """Of several names, the one of the best property and in the language's own script. Its equals are synonyms."""
    texts = sorted({text for text in concept.texts if text.lang == lang})
    names = [(text.rank, name) for text in texts if text.role == NAME and (name := one_line(text.text))]
    if not names:
        return None
    best = [name for rank, name in names if rank == names[0][0]]
    name = best[0] if len(best) == 1 else min(best, key=lambda name: japanese_or_english(name) != lang)
    definitions = [text for text in texts if text.role == DEFINITION and text.text.strip()]
    definition = "\n".join(plain(text.text) for text in definitions if text.rank == definitions[0].rank)
    return _Wording(name, best + [text.text for text in texts if text.role == SYNONYM], tidy(definition))


def _stand_ins(concepts: Mapping[str, Concept], kept: Collection[str]) -> dict[str, str]:
    """For each concept that is left out, its nearest ancestor that is kept, if it has one."""
    children = defaultdict(list)
    for key in sorted(concepts):
        for parent in concepts[key].parents if key not in kept else ():
            children[parent].append(key)
    found: dict[str, str] = {}
    waiting = deque(sorted(key for key in children if key in kept))
    while waiting:
        parent = waiting.popleft()
        for child in children.get(parent, ()):
            if child not in found:
                found[child] = found.get(parent, parent)
                waiting.append(child)
    return found


class ConceptTree:
    def __init__(self, concepts: Mapping[str, Concept], lang: str, place: str, reading: Reading) -> None:
        self._concepts, self._lang = concepts, lang
        live = {key: concept for key, concept in concepts.items() if not concept.deprecated}
        self._kept = {key: wording for key, concept in live.items() if (wording := _wording(concept, lang))}
        stand_ins = _stand_ins(concepts, self._kept)
        nodes = {}
        for key, wording in self._kept.items():
            parents = set(concepts[key].parents) - {key}
            direct = {parent for parent in parents if parent in self._kept}
            lifted = {stand_ins[parent] for parent in parents if parent in stand_ins} - {key}
            nodes[key] = Node(wording.name, concepts[key].external_id, direct | lifted)
        self.layout = Layout(nodes, lang, place, reading)

        missing = {parent for key in self._kept for parent in concepts[key].parents}
        missing = {key for key in missing if key not in concepts or (key in live and not live[key].texts)}
        nameless = live.keys() - self._kept.keys() - missing
        reading.left_out["parents that their file does not describe"] += len(missing)
        reading.left_out[f"concepts with no {LANGUAGES[lang]} name"] += len(nameless)

    def records(self) -> Iterator[Record]:
        for key, path in self.layout.paths.items():
            name, synonyms, definition = self._kept[key]
            yield Category(self._lang, path, self._concepts[key].external_id, definition, name)
            yield from synonyms_of(self._lang, path, name, synonyms)
        yield from self.layout.links()


def same_concepts(ja: ConceptTree, en: ConceptTree) -> Iterator[EditorLink]:
    for key, path in ja.layout.paths.items():
        if key in en.layout.paths:
            yield EditorLink("ja", path, "altlang", en.layout.paths[key])
