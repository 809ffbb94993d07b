"""Category links as SSSOM, SKOS and the Alignment API's RDF."""

import json
import re
from typing import Any, BinaryIO
from urllib.parse import quote

from taiyaku import __version__
from taiyaku.files.formats.common import Export, as_utf8, xml
from taiyaku.files.output import guard, write_table

SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
DCTERMS = "http://purl.org/dc/terms/"
# The Japanese category is the subject, and `broader` says that the English one is the wider.
_PREDICATES = {"exact": "skos:exactMatch", "broader": "skos:broadMatch", "narrower": "skos:narrowMatch"}
_SIGNS = {"exact": "=", "broader": "&lt;", "narrower": "&gt;"}
_SSSOM_COLUMNS = (
    "subject_id", "subject_label", "predicate_id", "object_id", "object_label", "mapping_justification", "confidence",
    "comment",
)  # fmt: skip


_IRI = re.compile(r"((?:[a-z][a-z\d+.-]*://|urn:)(?:.*[/#:])?)(.+)", re.IGNORECASE | re.DOTALL)
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\x7f]|%(?![0-9A-Fa-f]{2})')


def _split_iri(link: dict[str, Any], lang: str, bases: dict[str, str]) -> tuple[str, str]:
    """A category's namespace and local name. An id that is an IRI needs no base."""
    external_id, base = link[f"{lang}_id"] or "", bases[lang]
    if whole := _IRI.fullmatch(_NOT_IN_IRI.sub(lambda found: quote(found[0]), external_id)):
        return whole[1], whole[2]
    prefix, _, local = external_id.partition(":")
    # The base http://purl.obolibrary.org/obo/HP_ is what the HP: of HP:0000118 stands for.
    name = local if local and base.endswith(f"/{prefix}_") else external_id or link[lang]
    return base, quote(name, safe="")


def _iri(link: dict[str, Any], lang: str, bases: dict[str, str]) -> str:
    return "".join(_split_iri(link, lang, bases))


def _quoted(text: str) -> str:
    """A JSON string is also a string of Turtle and of YAML."""
    return json.dumps(text, ensure_ascii=False)


def write_sssom(stream: BinaryIO, export: Export) -> None:
    """SSSOM/TSV with its metadata embedded. The labels are whole paths."""
    prefixes = {
        "en": export.bases["en"],
        "ja": export.bases["ja"],
        "semapv": "https://w3id.org/semapv/vocab/",
        "skos": SKOS,
    }
    names = {namespace: prefix for prefix, namespace in prefixes.items()}

    def curie(link: dict[str, Any], lang: str) -> str:
        namespace, local = _split_iri(link, lang, export.bases)
        if namespace not in names:
            names[namespace] = f"{lang}{len(names) - len(prefixes) + 1}"
        return f"{names[namespace]}:{local}"

    about = {
        "mapping_set_id": f"{export.bases['ja']}mappings",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "taiyaku",
        "mapping_tool_version": __version__,
        "comment": " ".join(export.credits),
    }
    # All at once, since the namespaces that they use come before them.
    rows = [
        (
            curie(link, "ja"),
            guard(link["ja"]),
            _PREDICATES[link["relation"]],
            curie(link, "en"),
            guard(link["en"]),
            "semapv:ManualMappingCuration" if link["status"] == "accepted" else "semapv:CompositeMatching",
            link["confidence"],
            link["status"],
        )
        for link in export.records()
    ]
    with as_utf8(stream) as text:
        text.write("#curie_map:\n")
        text.writelines(f"#  {prefix}: {_quoted(base)}\n" for base, prefix in names.items())
        text.writelines(f"#{name}: {_quoted(value)}\n" for name, value in about.items() if value)
        write_table(text, _SSSOM_COLUMNS, rows)


def write_skos(stream: BinaryIO, export: Export) -> None:
    """Turtle: a concept scheme for each language, the linked concepts, and the links."""
    described = set()
    with as_utf8(stream) as text:
        text.write(f"@prefix skos: <{SKOS}> .\n@prefix dcterms: <{DCTERMS}> .\n\n")
        rights = "".join(f" ;\n    dcterms:rights {_quoted(credit)}" for credit in export.credits)
        text.writelines(f"<{base}> a skos:ConceptScheme{rights} .\n" for base in export.bases.values())
        for link in export.records():
            iris = {lang: f"<{_iri(link, lang, export.bases)}>" for lang in export.bases}
            for lang, iri in iris.items():
                if (lang, iri) not in described:
                    described.add((lang, iri))
                    text.write(
                        f"\n{iri} a skos:Concept ; skos:inScheme <{export.bases[lang]}> ;\n"
                        f"    skos:prefLabel {_quoted(link[f'{lang}_name'])}@{lang} ; "
                        f"skos:notation {_quoted(link[lang])} .\n"
                    )
            text.write(f"{iris['ja']} {_PREDICATES[link['relation']]} {iris['en']} .\n")


def write_alignment(stream: BinaryIO, export: Export) -> None:
    """The Alignment API's format at level 0, as ontology matching campaigns use it."""
    ja, en = xml(export.bases["ja"]), xml(export.bases["en"])
    with as_utf8(stream) as text:
        text.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"\n'
            f'  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dcterms="{DCTERMS}">\n'
            "<Alignment>\n<xml>yes</xml><level>0</level><type>**</type>\n"
            f'<onto1><Ontology rdf:about="{ja}"/></onto1>\n<onto2><Ontology rdf:about="{en}"/></onto2>\n'
        )
        text.writelines(f"<dcterms:rights>{xml(credit)}</dcterms:rights>\n" for credit in export.credits)
        for link in export.records():
            text.write(
                f'<map><Cell><entity1 rdf:resource="{xml(_iri(link, "ja", export.bases))}"/>'
                f'<entity2 rdf:resource="{xml(_iri(link, "en", export.bases))}"/>'
                f"<relation>{_SIGNS[link['relation']]}</relation>"
                f'<measure rdf:datatype="{XSD}float">{link["confidence"]}</measure></Cell></map>\n'
            )
        text.write("</Alignment>\n</rdf:RDF>\n")
