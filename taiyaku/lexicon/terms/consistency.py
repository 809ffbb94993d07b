"""Where translated sentences depart from a term's usual translation, or from a glossary."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from taiyaku.lexicon.text import english
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.corpus import GRAMMAR, Pos
from taiyaku.lexicon.text.english import root
from taiyaku.lexicon.text.phrases import find_phrases, phrase_hashes
from taiyaku.numeric.ragged import owners
from taiyaku.spelling import english_key, japanese_key, normalise

SETTLED = 0.7  # the confidence from which a term's best translation is taken for its own
LEAST_USUAL = 2  # sentences, for a translation to be the usual one
SAME_START = 5  # letters that make two English words one: rectangle and rectangular


class Term(NamedTuple):
    written: str
    translations: list[str]  # the best first
    confidence: float = 1.0  # of the first
    is_of_field: bool = True  # an everyday word may be translated freely


class Glossary(NamedTuple):
    """By Japanese key. A forbidden term with no translations is forbidden itself."""

    approved: Mapping[str, Term]
    forbidden: Mapping[str, Term]


class Problem(NamedTuple):
    kind: str  # forbidden, off glossary, English varies or Japanese varies
    ja: str
    en: str  # empty if no known translation is there
    expected: str
    places: list[int]  # of the sentence pairs
    expected_places: int  # how many have what is expected


class ConsistencyCheck:
    def __init__(self, sentences: Sequence[tuple[str, str]], mined: Mapping[str, Term], glossary: Glossary) -> None:
        self._mined, self._glossary = mined, glossary
        self._english = [_roots(en) for _, en in sentences]
        self._terms = {**mined, **glossary.forbidden, **glossary.approved}
        self._spans = _find_terms([ja for ja, _ in sentences], self._terms)

    def problems(self) -> Iterator[Problem]:
        """The gravest kinds first."""
        ruled = self._places({*self._glossary.approved, *self._glossary.forbidden})
        yield from self._forbidden(ruled)
        yield from self._off_glossary(ruled)
        used = self._places(self._terms)
        free = {key: term for key, term in self._mined.items() if term.confidence >= SETTLED and key in used}
        unruled = {key: term for key, term in free.items() if term.is_of_field and key not in self._glossary.approved}
        yield from self._varied_english(unruled, used)
        yield from self._varied_japanese(free, used)

    def _places(self, keys: Collection[str]) -> dict[str, list[int]]:
        """The sentences that have each of `keys`, other than inside a longer one of them."""
        places = defaultdict(list)
        for sentence, found in enumerate(self._spans):
            spans = [span for span in found if span[2] in keys]
            whole = (key for a, b, key in spans if not any(c <= a and b <= d and d - c > b - a for c, d, _ in spans))
            for key in dict.fromkeys(whole):
                places[key].append(sentence)
        return places

    def _has(self, sentence: int, phrase: str) -> bool:
        return _holds(self._english[sentence], _roots(phrase))

    def _following(self, key: str, places: Iterable[int]) -> set[int]:
        """Those of the places that have a translation that the glossary approves."""
        wanted = self._glossary.approved[key].translations if key in self._glossary.approved else []
        return {place for place in places if any(self._has(place, phrase) for phrase in wanted)}

    def _used_forbidden(self, key: str, place: int) -> list[str]:
        """A forbidden phrase does not count where it is a part of an approved one that is there."""
        approved, forbidden = (side[key].translations if key in side else [] for side in self._glossary)
        present = [_roots(phrase) for phrase in approved if self._has(place, phrase)]
        used = (phrase for phrase in forbidden if self._has(place, phrase))
        return [phrase for phrase in used if not any(_holds(whole, _roots(phrase)) for whole in present)]

    def _forbidden(self, places: Mapping[str, list[int]]) -> Iterator[Problem]:
        for key, term in self._glossary.forbidden.items():
            own, approved = places.get(key, []), self._glossary.approved.get(key)
            if not term.translations and not approved and own:
                yield Problem("forbidden", term.written, "", "", own, 0)
            expected = approved.translations[0] if approved else ""
            for phrase in term.translations:
                if found := [place for place in own if phrase in self._used_forbidden(key, place)]:
                    yield Problem("forbidden", term.written, phrase, expected, found, len(self._following(key, own)))

    def _off_glossary(self, places: Mapping[str, list[int]]) -> Iterator[Problem]:
        for key, term in self._glossary.approved.items():
            own = places.get(key, [])
            following = self._following(key, own)
            known = self._mined[key].translations if key in self._mined else []
            instead = defaultdict(list)
            for place in own:
                if place not in following and not self._used_forbidden(key, place):
                    instead[next((phrase for phrase in known if self._has(place, phrase)), "")].append(place)
            for phrase, found in instead.items():
                yield Problem("off glossary", term.written, phrase, term.translations[0], found, len(following))

    def _varied_english(self, terms: Mapping[str, Term], places: Mapping[str, list[int]]) -> Iterator[Problem]:
        """A variant is another known translation. It is no part of the usual one, nor another word's in its place."""
        for key, term in terms.items():
            best = _wording(_roots(term.translations[0]))
            whole = (each for each in term.translations if not _wording(_roots(each)) < best)
            uses = Counter({each: sum(self._has(place, each) for place in places[key]) for each in whole})
            usual, count = uses.most_common(1)[0]
            words = _wording(_roots(usual))
            variants = [each for each in uses if uses[each] and not _wording(_roots(each)) <= words]
            found = defaultdict(list)
            for place in places[key] if count >= LEAST_USUAL else ():
                if not words <= _wording(self._english[place]):
                    present = (each for each in variants if self._has(place, each))
                    if variant := next((each for each in present if not self._is_taken(place, key, each)), None):
                        found[variant].append(place)
            for variant, own in found.items():
                yield Problem("English varies", term.written, variant, usual, own, count)

    def _is_taken(self, place: int, key: str, phrase: str) -> bool:
        """Whether another term of the sentence has this phrase in its best translation."""
        others = (self._mined[other] for _, _, other in self._spans[place] if other != key and other in self._mined)
        return any(_holds(_roots(other.translations[0]), _roots(phrase)) for other in others)

    def _varied_japanese(self, terms: Mapping[str, Term], places: Mapping[str, list[int]]) -> Iterator[Problem]:
        by_english = defaultdict(list)
        for key, term in terms.items():
            by_english[english_key(term.translations[0])].append(key)
        for keys in (
            keys for keys in by_english.values() if len(keys) > 1 and any(terms[key].is_of_field for key in keys)
        ):
            phrase = terms[keys[0]].translations[0]
            uses = {key: [place for place in places[key] if self._has(place, phrase)] for key in keys}
            usual = max(keys, key=lambda key: (key in self._glossary.approved, len(uses[key])))
            for key in keys if len(uses[usual]) >= LEAST_USUAL else ():
                own = [place for place in uses[key] if all(other != usual for *_, other in self._spans[place])]
                if own and key not in self._glossary.approved and not any(_is_form_of(key, other) for other in keys):
                    yield Problem(
                        "Japanese varies", terms[key].written, phrase, terms[usual].written, own, len(uses[usual])
                    )


def _is_form_of(key: str, other: str) -> bool:
    """Whether it only adds to the other term, or has other final kana: ピクセル値 and ピクセル, ぼかす and ぼかし."""
    return key != other and (other in key or (key[:-1] == other[:-1] and "ぁ" <= key[-1] <= "ん"))


def _wording(roots: str) -> set[str]:
    return {word[:SAME_START] for word in roots.split()}


def _find_terms(sentences: Sequence[str], terms: Mapping[str, Term]) -> list[list[tuple[int, int, str]]]:
    """For each sentence, the first token, end and key of each term in it. A verb may be in any form."""
    corpus = analyse("ja", [(sentence, "") for sentence in sentences])
    tokens = corpus.tokens.tolist()
    spellings = [*terms, *(normalise(term.written) for term in terms.values())]
    starts, ends, _ = find_phrases(corpus, phrase_hashes("ja", spellings))
    found = [(at, at + 1, corpus.key[token]) for at, token in enumerate(tokens) if corpus.pos[token] not in GRAMMAR]
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        found.append((start, end, japanese_key(corpus.span(start, end - 1) + corpus.lemma[tokens[end - 1]])))
    spans: list[list[tuple[int, int, str]]] = [[] for _ in sentences]
    sentence = owners(corpus.text_token_starts).tolist()
    for span in found:
        if span[2] in terms:
            spans[sentence[span[0]]].append(span)
    return spans


@lru_cache(maxsize=1 << 16)
def _word_root(surface: str) -> str:
    word = english.describe(surface)
    return "" if word.pos == Pos.PUNCTUATION else root(english_key(word.lemma))


@lru_cache(maxsize=1 << 16)
def _roots(text: str) -> str:
    """Its words' roots, each between spaces, so that any form of a word matches."""
    return f" {' '.join(filter(None, (_word_root(token.strip()) for token in english.tokenise(normalise(text)))))} "


def _holds(whole: str, part: str) -> bool:
    return not part.isspace() and part in whole
