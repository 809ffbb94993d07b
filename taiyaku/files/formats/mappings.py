"""Category links as SSSOM, SKOS and the Alignment API's RDF."""

import json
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


def _local_name(link: dict[str, Any], lang: str) -> str:
    return quote(link[f"{lang}_id"] or link[lang], safe="")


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
    about = {
        "mapping_set_id": f"{export.bases['ja']}mappings",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "taiyaku",
        "mapping_tool_version": __version__,
        "comment": " ".join(export.credits),
    }
    rows = (
        (
            f"ja:{_local_name(link, 'ja')}",
            guard(link["ja"]),
            _PREDICATES[link["relation"]],
            f"en:{_local_name(link, 'en')}",
            guard(link["en"]),
            "semapv:ManualMappingCuration" if link["status"] == "accepted" else "semapv:CompositeMatching",
            link["confidence"],
            link["status"],
        )
        for link in export.records()
    )
    with as_utf8(stream) as text:
        text.write("#curie_map:\n")
        text.writelines(f"#  {prefix}: {_quoted(base)}\n" for prefix, base in prefixes.items())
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
            iris = {lang: f"<{base}{_local_name(link, lang)}>" for lang, base in export.bases.items()}
            for lang, iri in iris.items():
                if iri not in described:
                    described.add(iri)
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
                f'<map><Cell><entity1 rdf:resource="{ja}{_local_name(link, "ja")}"/>'
                f'<entity2 rdf:resource="{en}{_local_name(link, "en")}"/>'
                f"<relation>{_SIGNS[link['relation']]}</relation>"
                f'<measure rdf:datatype="{XSD}float">{link["confidence"]}</measure></Cell></map>\n'
            )
        text.write("</Alignment>\n</rdf:RDF>\n")
