"""The concepts of SKOS, with or without SKOS-XL labels, and the classes of OWL and RDF Schema."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import IO

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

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
from taiyaku.directories.sources.vocabularies.triples import NO_BASE, read_triples
from taiyaku.files.rows import refuse_huge

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
DCTERMS = "http://purl.org/dc/terms/"
DC = "http://purl.org/dc/elements/1.1/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
BLANK = "_:"

# For each role, the best property first. A value is a text, or a resource that has one as its `form`.
_ROLES = {
    NAME: [f"{SKOS}prefLabel", f"{XL}prefLabel", f"{RDFS}label"],
    SYNONYM: [
        f"{SKOS}altLabel",
        f"{XL}altLabel",
        f"{OBO_IN_OWL}hasExactSynonym",
        f"{OBO_IN_OWL}hasRelatedSynonym",
        f"{OBO_IN_OWL}hasSynonym",
        f"{OBO}IAO_0000118",
    ],
    DEFINITION: [
        f"{SKOS}definition",
        f"{OBO}IAO_0000115",
        f"{DCTERMS}description",
        f"{DC}description",
        f"{SKOS}scopeNote",
        f"{RDFS}comment",
    ],
    "form": [f"{XL}literalForm", f"{RDF}value"],
    "title": [f"{DCTERMS}title", f"{DC}title"],
    "licence": [f"{DCTERMS}license", "http://creativecommons.org/ns#license"],
}
_TEXTS = {iri: (role, rank) for role, iris in _ROLES.items() for rank, iri in enumerate(iris)}
_LINKS = [
    *(f"{SKOS}{name}" for name in ("broader", "narrower", "topConceptOf", "hasTopConcept")),
    *(f"{OWL}{name}" for name in ("equivalentClass", "intersectionOf")),
    *(f"{RDF}{name}" for name in ("first", "rest")),
    f"{RDFS}subClassOf",
]
_CLASSES = [f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass"]
_WHOLES = [f"{SKOS}ConceptScheme", f"{OWL}Ontology"]
_TYPES = [f"{SKOS}Concept", *_CLASSES, *_WHOLES]
_BUILT_IN = (RDF, RDFS, OWL, SKOS, XL, OBO_IN_OWL)  # owl:Thing is no category


def _key(node: object) -> str:
    if isinstance(node, NamedNode):
        return node.value
    return BLANK + node.value if isinstance(node, BlankNode) else ""


def _is_true(node: object) -> bool:
    return isinstance(node, Literal) and node.value.strip().lower() in ("true", "1")


class _Graph:
    """The statements that matter here. The others, which are most of an ontology, are not kept."""

    def __init__(self, triples: Iterable[Quad], name: str) -> None:
        self._texts: dict[str, list[Text]] = defaultdict(list)
        self._labels: dict[str, list[tuple[str, int, str]]] = defaultdict(list)  # role, rank and resource
        self.links: dict[str, dict[str, list[str]]] = {iri: defaultdict(list) for iri in _LINKS}
        self._types: dict[str, set[str]] = {iri: set() for iri in _TYPES}
        self.deprecated: set[str] = set()
        is_a, is_deprecated = f"{RDF}type", f"{OWL}deprecated"
        for triple in triples:
            predicate = triple.predicate.value
            if predicate in _TEXTS:
                self._describe(_key(triple.subject), *_TEXTS[predicate], triple.object, name)
            elif predicate in self.links:
                if target := _key(triple.object):
                    self.links[predicate][_key(triple.subject)].append(target)
            elif predicate == is_a:
                if (members := self._types.get(_key(triple.object))) is not None:
                    members.add(_key(triple.subject))
            elif predicate == is_deprecated and _is_true(triple.object):
                self.deprecated.add(_key(triple.subject))

    def _describe(self, subject: str, role: str, rank: int, value: object, name: str) -> None:
        if not isinstance(value, Literal):
            self._labels[subject].append((role, rank, _key(value)))
            return
        text, lang = value.value, tagged_language(value.language)
        if len(text) > limits.MAX_FIELD_CHARS:
            refuse_huge(f"{name}, {subject[:200]}")
        if lang != "other":
            self._texts[subject].append(Text(role, rank, lang, text))
        elif role in (NAME, "form") and subject not in self._texts:  # to tell it from a parent that is missing
            self._texts[subject].append(Text(role, rank, lang, ""))

    def typed(self, types: Iterable[str]) -> set[str]:
        return set().union(*(self._types[each] for each in types))

    def linked(self, predicate: str) -> set[str]:
        return set(self.links[predicate]).union(*self.links[predicate].values())

    def described(self) -> set[str]:
        return {*self._texts, *self._labels}

    def texts(self, subject: str) -> list[Text]:
        return self._texts.get(subject, []) + [
            form._replace(role=role, rank=rank)
            for role, rank, resource in self._labels.get(subject, ())
            for form in self._texts.get(resource, ())
            if form.role == "form"
        ]

    def superclasses(self, subject: str) -> Iterator[str]:
        """A class that is, or is below, the intersection of A and B is below both. Restrictions come as blank nodes."""
        above, same, parts, first, rest = (
            self.links[iri]
            for iri in (
                f"{RDFS}subClassOf",
                f"{OWL}equivalentClass",
                f"{OWL}intersectionOf",
                f"{RDF}first",
                f"{RDF}rest",
            )
        )
        waiting = [*above.get(subject, ()), *parts.get(subject, ())]
        waiting += [each for each in same.get(subject, ()) if each.startswith(BLANK)]
        seen = {f"{RDF}nil"}
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if node.startswith(BLANK) and (node in parts or node in first):
                    waiting += [each for links in (parts, first, rest) for each in links.get(node, ())]
                else:
                    yield node

    def credit(self, name: str) -> str:
        for whole in sorted(self.typed(_WHOLES)):
            said = {text.role: text.text for text in sorted(self.texts(whole), reverse=True) if text.text}
            said |= {role: iri for role, _, iri in self._labels.get(whole, ()) if role == "licence" and "://" in iri}
            if "licence" in said:
                return credit_for(said.get("title") or said.get(NAME) or PurePath(name).name, said["licence"])
        return ""


def _members(graph: _Graph, reading: Reading) -> tuple[set[str], bool]:
    """The categories, and whether they are classes. Each kind of vocabulary may declare a few of the other kind."""
    concepts = graph.typed([f"{SKOS}Concept"]).union(
        graph.linked(f"{SKOS}broader"),
        graph.linked(f"{SKOS}narrower"),
        graph.links[f"{SKOS}topConceptOf"],
        *graph.links[f"{SKOS}hasTopConcept"].values(),
    )
    concepts -= graph.typed(_WHOLES)
    classes = graph.typed(_CLASSES) | graph.linked(f"{RDFS}subClassOf")
    classes = {each for each in classes if not each.startswith((BLANK, *_BUILT_IN))}
    if len(classes) > len(concepts):
        reading.left_out["SKOS concepts in an ontology of classes"] += len(concepts - classes)
        return classes, True
    reading.left_out["classes in a vocabulary of SKOS concepts"] += len(classes - concepts)
    return concepts, False


def read_rdf(stream: IO[bytes], name: str, syntax: str, reading: Reading) -> Vocabulary:
    graph = _Graph(read_triples(stream, name, syntax), name)
    members, are_classes = _members(graph, reading)
    only_labels = not members
    members = members or {each for each in graph.described() if not each.startswith(BLANK)}
    concepts = {key: Concept("", graph.texts(key), list(graph.links[f"{SKOS}broader"].get(key, ()))) for key in members}
    for parent, children in graph.links[f"{SKOS}narrower"].items():
        for child in members.intersection(children):
            concepts[child].parents.append(parent)
    deprecated, wholes = graph.deprecated | graph.typed([f"{OWL}DeprecatedClass"]), graph.typed(_WHOLES)
    for key, concept in concepts.items():
        above = list(graph.superclasses(key))
        concept.external_id = "" if key.startswith(BLANK) else key.removeprefix(NO_BASE)
        concept.deprecated = key in deprecated or f"{OBO_IN_OWL}ObsoleteClass" in above
        named = [each for each in above if not each.startswith(BLANK)]
        reading.left_out["restrictions and other parents with no name"] += len(above) - len(named)
        concept.parents = [
            each for each in concept.parents + named if not (each in wholes or each.startswith(_BUILT_IN))
        ]
    _settle_keys(concepts, name)
    return Vocabulary(name, "owl" if are_classes else "skos", concepts, graph.credit(name), only_labels)


def _settle_keys(concepts: dict[str, Concept], name: str) -> None:
    """Blank nodes get random names from the parser, and they and relative IRIs mean nothing outside their file."""
    local = [key for key in concepts if key.startswith((BLANK, NO_BASE))]
    local.sort(key=lambda key: (concepts[key].external_id, sorted(concepts[key].texts)))
    keys = {key: f"{BLANK}{name}#{number}" for number, key in enumerate(local)}
    for old, new in keys.items():
        concepts[new] = concepts.pop(old)
    for concept in concepts.values() if keys else ():
        concept.parents = [keys.get(parent, parent) for parent in concept.parents]
