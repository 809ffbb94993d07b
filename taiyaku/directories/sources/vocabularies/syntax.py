"""Telling the syntaxes of vocabularies by the start of a file."""

import re

# The first element, after the declaration, comments and document type.
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)[\s>]", re.DOTALL
)
_RDF_NAMESPACE = "www.w3.org/1999/02/22-rdf-syntax-ns#"
_SCHEMAS = re.compile(
    r"www\.w3\.org\\?/(?:2004\\?/02\\?/skos|2008\\?/05\\?/skos-xl|2002\\?/07\\?/owl|2000\\?/01\\?/rdf-s)"
)
_DMOZ_RECORD = re.compile(r"<(?:\w+:)?(?:Topic|ExternalPage)\s")
_COMMENTS = r"(?:\s|#[^\r\n]*)*+"
_IRI = r"<[^\s<>:#]*+[:#][^\s<>]*+>"
_NODE = rf"(?:{_IRI}|_:\S+)"
_TURTLE = re.compile(rf"{_COMMENTS}(?:@?(?i:prefix\s+[\w.-]*:|base\s)\s*<|{_NODE}\s*(?:{_IRI}|a\s+<|\{{))")
_QUAD = re.compile(rf'{_COMMENTS}{_NODE}[ \t]*{_IRI}[ \t]*(?:{_NODE}|"(?:[^"\\]|\\.)*+"\S*)[ \t]+{_NODE}[ \t]*\.')
_JSON_LD_KEY = re.compile(r'"@(?:context|graph|id)"\s*:')
_JSON_LD_TERM = re.compile(r'"(?:\w+:)?(?:prefLabel|broader|narrower|subClassOf|hasTopConcept)"\s*:')
_OBO = re.compile(r"(?:\s|[!#][^\r\n]*)*+(?:format-version:|(?:\s|(?:!|[\w-]+:)[^\r\n]*)*+\[(?:Term|Typedef)\]\s+id:)")
_OTHER_OWL = re.compile(rf"{_COMMENTS}(?:Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\(\s*<|Prefix:\s+[\w.-]*:\s*<)")

SYNTAXES = ("obo", "rdf", "trig", "nq", "jsonld")  # as their usual file extensions
UNREAD = "another syntax of OWL"


def xml_root(head: str) -> str:
    """The local name of the first element, or ""."""
    return root[1] if (root := _XML_ROOT.match(head)) else ""


def syntax_of(head: str) -> str | None:
    """One of SYNTAXES, UNREAD, or None for what is no vocabulary."""
    root = xml_root(head)
    if root in ("RDF", "ConceptScheme", "Concept") and _RDF_NAMESPACE in head:
        return None if _DMOZ_RECORD.search(head) and not _SCHEMAS.search(head) else "rdf"
    if _OTHER_OWL.match(head) or (root == "Ontology" and _SCHEMAS.search(head)):
        return UNREAD
    if _TURTLE.match(head):
        return "nq" if _QUAD.match(head) else "trig"  # which includes Turtle and N-Triples
    if head.startswith(("{", "[")) and _JSON_LD_KEY.search(head):
        return "jsonld" if _SCHEMAS.search(head) or _JSON_LD_TERM.search(head) else None
    return "obo" if _OBO.match(head) else None
