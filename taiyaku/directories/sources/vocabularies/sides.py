"""Which side each vocabulary goes to. For a bilingual one that depends on the other sources, so all wait for those."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import japanese_or_english
from taiyaku.directories.sources.records import Part, Reading, Source
from taiyaku.directories.sources.vocabularies.concepts import NAME, Concept, Text, Vocabulary
from taiyaku.directories.sources.vocabularies.trees import ConceptTree, same_concepts
from taiyaku.errors import TaiyakuError

# A vocabulary is bilingual if this share of the concepts named in its main language are named in the other too.
BILINGUAL_SHARE = 0.5


def _names(concept: Concept) -> Iterator[Text]:
    return (text for text in concept.texts if text.role == NAME and not concept.deprecated)


def _languages(vocabulary: Vocabulary) -> list[str]:
    """Its main language, or both, by the tags of its names or else by their text."""
    tally: Counter[frozenset[str]] = Counter()
    tagged = set[str]()
    for concept in vocabulary.concepts.values():
        tally[frozenset(text.lang or japanese_or_english(text.text) for text in _names(concept))] += 1
        tagged.update(text.lang for text in _names(concept))
    named = {lang: sum(count for langs, count in tally.items() if lang in langs) for lang in LANGUAGES}
    main = max(named, key=named.__getitem__)
    # Two trees in one file share no concept, and only tags tell them from Japanese with some names in Latin letters.
    other = (
        min(named.values()) if tagged >= set(LANGUAGES) else sum(tally[each] for each in tally if each >= set(named))
    )
    return [] if not named[main] else list(LANGUAGES) if other >= BILINGUAL_SHARE * named[main] else [main]


def _tag(vocabulary: Vocabulary, lang: str | None) -> None:
    """Give untagged texts `lang`, or with None the language of each. A Japanese synonym is never an English one."""

    def language(text: Text) -> str:
        return lang if lang and (lang == "ja" or text.role == NAME) else japanese_or_english(text.text)

    for concept in vocabulary.concepts.values():
        concept.texts = [text if text.lang else text._replace(lang=language(text)) for text in concept.texts]


def _with_their_labels(found: list[tuple[str, Vocabulary]]) -> list[tuple[str, Vocabulary]]:
    """A file with no hierarchy, about the concepts of another, holds labels that were published apart from them."""
    homes: dict[str, Vocabulary] = {}
    flat = []
    for _, vocabulary in found:
        if any(concept.parents for concept in vocabulary.concepts.values()):
            homes |= dict.fromkeys(vocabulary.concepts, vocabulary)
        else:
            flat.append(vocabulary)
    absorbed = set()
    for vocabulary in flat:
        shared = [key for key in vocabulary.concepts if key in homes]
        if shared and (vocabulary.only_labels or len(shared) == len(vocabulary.concepts)):
            absorbed.add(id(vocabulary))
            for key in shared:
                homes[key].concepts[key].absorb(vocabulary.concepts[key])
    return [(own, vocabulary) for own, vocabulary in found if id(vocabulary) not in absorbed]


def _free_sides(
    names: list[str], owns: set[str], brought: set[str], held: Mapping[str, set[str]], add: bool
) -> list[str]:
    """The sides for bilingual vocabularies, such that they neither join nor replace another source's tree unasked."""
    others = {lang: held.get(lang, set()) - owns for lang in LANGUAGES}
    taken = brought or {lang for lang in LANGUAGES if others[lang]}
    if not brought and not add and others["ja"] == others["en"]:
        taken = set()  # replaces sources that filled both sides, as any source of both languages does
    free = [lang for lang in LANGUAGES if lang not in taken]
    if not free:
        raise TaiyakuError(
            f"{names[0]} has Japanese and English names, and other sources fill both sides: "
            "say which side it is with --lang ja or --lang en"
        )
    if len(free) > 1 and len(names) > 1:
        raise TaiyakuError(
            f"{names[0]} and {names[1]} both have Japanese and English names: "
            "crawl one with --lang ja, and then the other with --lang en"
        )
    return free


def _choose_sides(
    found: list[tuple[str, Vocabulary]],
    brought: Collection[str],
    held: Mapping[str, set[str]],
    add: bool,
    reading: Reading,
) -> list[list[str]]:
    sides = [[] if vocabulary.only_labels else _languages(vocabulary) for _, vocabulary in found]
    bilingual = [index for index, langs in enumerate(sides) if len(langs) > 1]
    for index, (_, vocabulary) in enumerate(found):
        if len(sides[index]) == 1:
            # Beside a bilingual vocabulary, --lang is meant for that one.
            told = reading.lang if not bilingual else None
            tags = {text.lang for concept in vocabulary.concepts.values() for text in _names(concept)}
            _tag(vocabulary, told if told and told not in tags else sides[index][0])
            if told and (told in tags or "" in tags):
                sides[index] = [told]
    if bilingual:
        owns, names = {found[index][0] for index in bilingual}, [found[index][1].name for index in bilingual]
        brought = {*brought, *(langs[0] for langs in sides if len(langs) == 1)}
        langs = [reading.lang] if reading.lang else _free_sides(names, owns, brought, held, add)
        for index in bilingual:
            _tag(found[index][1], None)
            sides[index] = langs
        if not reading.lang:
            taken = "both sides" if len(langs) > 1 else f"the {LANGUAGES[langs[0]]} side"
            reading.notes.append(f"Took {names[0]}, which is bilingual, as {taken}; --lang chooses one")
    return sides


def _merged(vocabularies: Iterable[Vocabulary]) -> dict[str, Concept]:
    merged: dict[str, Concept] = {}
    for key, concept in chain.from_iterable(vocabulary.concepts.items() for vocabulary in vocabularies):
        if (known := merged.setdefault(key, concept)) is not concept:
            known.absorb(concept)
    return merged


def vocabulary_parts(
    reading: Reading, brought: Collection[str], held: Mapping[str, set[str]], add: bool
) -> Iterator[Part]:
    """`brought` are the languages of the crawl's other sources, and `held` names each language's stored sources."""
    found = _with_their_labels(reading.vocabularies)
    by_source: dict[str, dict[str, list[Vocabulary]]] = defaultdict(lambda: defaultdict(list))
    for (own, vocabulary), langs in zip(found, _choose_sides(found, brought, held, add, reading), strict=True):
        for lang in langs:
            by_source[own][lang].append(vocabulary)
        if langs:
            reading.left_out["deprecated concepts"] += sum(each.deprecated for each in vocabulary.concepts.values())
        elif vocabulary.in_folder:
            reading.left_out["RDF and OBO files with no concept named in Japanese or English"] += 1
        else:
            raise TaiyakuError(
                f"{vocabulary.name} has no SKOS concept, OWL class or OBO term with a name in Japanese or English"
            )
    for own, sides in by_source.items():
        files = list(chain.from_iterable(sides.values()))
        source = Source(own, files[0].format, " ".join(dict.fromkeys(each.credit for each in files if each.credit)))
        trees = {lang: ConceptTree(_merged(each), lang, each[0].name, reading) for lang, each in sides.items()}
        links = same_concepts(trees["ja"], trees["en"]) if len(trees) > 1 else ()
        yield source, chain(*(tree.records() for tree in trees.values()), links)
