"""Japanese terms: compounds and what they nest, verbs, adjectives, and verb and noun collocations."""

import re
from collections.abc import Callable

import numpy as np

from taiyaku.lexicon.sound.knowledge import KANJI
from taiyaku.lexicon.terms.occurrences import Occurrences, Texts, span_hashes, stretches
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.lexicon.text.frames.clause import CASES
from taiyaku.lexicon.text.frames.japanese import case_frames
from taiyaku.numeric.ragged import code_points, group_max, owners, text_hashes
from taiyaku.spelling import is_japanese, japanese_key

KINDS = ("noun", "name", "verb", "adjective", "collocation")
NOUN, NAME, VERB, ADJECTIVE, COLLOCATION = range(len(KINDS))
MAX_TOKENS = 7
MAX_CHARACTERS = 30  # a term's characters are the bits of a mask
LEAST_PHRASE_USES = 3  # for a phrase with a particle, unless it is a heading
LEAST_NESTED_USES = 3  # for what occurs only inside one longer compound
BROKEN_WEIGHT = 0.1  # of a spelling with a space inside, towards a term's usual form
MOST_KANA_PER_CHARACTER = 5
_FORMAL_NOUNS = ("こと", "もの", "ため", "とき", "ところ", "うち")
_KATAKANA = re.compile("[ァ-ヶー]")
_HIRAGANA = re.compile("[ぁ-ん]+")
_NOUNS = [Pos.NOUN, Pos.NAME, Pos.VERBAL_NOUN, Pos.ADJECTIVAL_NOUN]
# Endings that hint at the English word's form: an adjective, an abstract noun, an agent.
_ENDINGS = {kanji: kind for kind, endings in enumerate(("的", "性化度学", "者機器手師"), 1) for kanji in endings}
# Endings that make a phrase of a noun, not a new term: plurals, "and so on", "about".
_LOOSE_ENDINGS = (
    *("ら", "たち", "達", "等", "など", "ほか", "さん", "ごと"),
    *("ごろ", "頃", "以降", "以来", "以外", "以上"),
)


class JapaneseTerms:
    """Every content token is a term here, so that terms can stand for words; `mined` marks the real candidates."""

    def __init__(self, texts: Texts) -> None:
        self.texts, corpus = texts, texts.corpus
        pos = corpus.pos[corpus.tokens]
        self._katakana = self._tokens_like(_KATAKANA.match)
        kana = self._tokens_like(_HIRAGANA.fullmatch)
        loose = texts.where(*_LOOSE_ENDINGS) & (pos != Pos.NAME)
        numeral = (pos == Pos.NUMBER) & self._tokens_like(is_japanese)
        self._nominal = (np.isin(pos, [*_NOUNS, Pos.PREFIX, Pos.SUFFIX]) | numeral) & ~loose
        self._nominal &= ~(kana & (pos == Pos.NOUN) & texts.where(*_FORMAL_NOUNS))
        start, end, phrasal = self._spans(pos)

        # A verb is listed in its dictionary form, which is also how a collocation ends.
        _, first, form = np.unique(
            span_hashes(corpus.tokens, start, end, *text_hashes(corpus.lemma)), return_index=True, return_inverse=True
        )
        tokens, lemma = corpus.tokens.tolist(), corpus.lemma
        spans = zip(start[first].tolist(), end[first].tolist(), strict=True)
        written = ["".join([lemma[token] for token in tokens[a:b]]) for a, b in spans]
        self.numbers: dict[str, int] = {}
        term = np.array([self.numbers.setdefault(japanese_key(text), len(self.numbers)) for text in written], "i4")[
            form
        ]
        self.keys = list(self.numbers)
        self.found = found = Occurrences(texts, start, end, term, len(self.keys))
        self.frequency = found.frequency
        self.token_term = np.full(len(pos), -1, np.int32)
        single = end - start == 1
        self.token_term[start[single]] = term[single]

        spaces = np.append(0, np.cumsum(corpus.spaced & (pos != Pos.LATIN) & ~texts.before(pos == Pos.LATIN)))
        self._broken = spaces[end] > spaces[start + 1]
        usual = found.usual(form, np.where(self._broken, BROKEN_WEIGHT, 1.0))
        self.start, self.end = start[usual], end[usual]
        self.written = [written[i] for i in form[usual].tolist()]
        last = pos[self.end - 1]
        names = np.append(0, np.cumsum(pos == Pos.NAME))
        is_verb = np.isin(last, [Pos.VERB, Pos.LIGHT_VERB])
        self.kind = np.select(
            [is_verb & phrasal[usual], is_verb, np.isin(last, [Pos.ADJECTIVE, Pos.ADJECTIVAL_NOUN])],
            [COLLOCATION, VERB, ADJECTIVE],
            np.where(names[self.end] > names[self.start], NAME, NOUN),
        )
        # A native word in kana, such as アワビ, is no loanword, and UniDic knows its kanji.
        self.in_kanji = list(self.keys)
        self.native = np.zeros(len(self.keys), bool)
        for word in np.flatnonzero((self.end - self.start == 1) & (self.kind != NAME)).tolist():
            standard = corpus.standard[tokens[self.start[word]]]
            if (
                KANJI.search(standard)
                and not KANJI.search(self.keys[word])
                and not corpus.loan[tokens[self.start[word]]]
            ):
                self.in_kanji[word], self.native[word] = japanese_key(standard), True
        self.traits = self._traits(pos, phrasal)
        self.mined = self._worth_mining()
        self.stated_readings = self._stated_readings(pos)

    def __len__(self) -> int:
        return len(self.keys)

    def is_verb(self, term: int) -> bool:
        return self.kind[term] in (VERB, COLLOCATION)

    def reading(self, term: int) -> str:
        """What the text says in brackets, or else MeCab's reading; empty where a part has none."""
        if stated := self.stated_readings.get(term):
            return stated.replace(" ", "").replace("・", "")
        corpus = self.texts.corpus
        tokens = corpus.tokens[self.start[term] : self.end[term]].tolist()
        parts = [corpus.lemma_reading[token] for token in tokens if corpus.surface[token] != "・"]
        return "".join(parts) if all(parts) else ""

    def _tokens_like(self, test: Callable[[str], object]) -> np.ndarray:
        corpus = self.texts.corpus
        return np.array([bool(test(surface)) for surface in corpus.surface], bool)[corpus.tokens]

    def _spans(self, pos: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, end, and whether the span has a particle inside."""
        texts, nominal = self.texts, self._nominal
        dot = texts.where("・") & texts.before(self._katakana) & texts.after(self._katakana)
        member = nominal | dot | (pos == Pos.LATIN)
        joined = member & texts.before(member) & ~((pos == Pos.LATIN) & texts.before(pos == Pos.LATIN))
        # MeCab takes many a kanji of an unknown name for an affix, so an affix may open or close a whole run.
        opens, closes = member & ~joined, member & ~texts.after(joined)
        begins = member & ~dot & ((pos != Pos.SUFFIX) | opens)
        ends = member & ~dot & ((pos != Pos.PREFIX) | closes)
        content = member & ~dot | np.isin(pos, [Pos.VERB, Pos.ADJECTIVE, Pos.ADVERB, Pos.NUMBER])
        compounds = stretches(begins, ends, joined, MAX_TOKENS)
        longer = compounds[1] - compounds[0] > 1
        words = np.flatnonzero(content).astype(np.int32)

        # 応仁の乱: two whole runs and の. 写真を撮る: a whole run, a case particle and its verb.
        genitive = texts.where("の", "ノ") & texts.before(nominal) & texts.after(nominal)
        frames = case_frames(texts.corpus)
        verb = np.zeros(len(pos), bool)
        verb[frames.verb[(frames.verb == frames.noun_end + 1) & (frames.case <= CASES.index("に"))]] = True
        verb &= (pos == Pos.VERB) & texts.before(texts.before(nominal))
        through = joined | genitive | texts.before(genitive) | verb | texts.after(verb)
        start, end = stretches(opens & nominal, closes | verb, through, MAX_TOKENS)
        particles = np.append(0, np.cumsum(genitive | verb))
        start, end = (values[particles[end] - particles[start] == 1] for values in (start, end))
        corpus = texts.corpus
        hashes = span_hashes(corpus.tokens, start, end, *text_hashes(corpus.lemma))
        _, phrase, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        titled = texts.is_title[texts.token_sentence[start]] & texts.opens[start] & ~texts.after(through)[end - 1]
        titled |= texts.fills_sentence(start, end)
        kept = (counts[phrase] >= LEAST_PHRASE_USES) | (
            np.bincount(phrase, titled)[phrase] > 0 if len(phrase) else False
        )

        starts = np.concatenate([words, compounds[0][longer], start[kept]])
        order = np.argsort(starts, kind="stable")
        stops = np.concatenate([words + 1, compounds[1][longer], end[kept]])
        return starts[order], stops[order], order >= len(words) + longer.sum()

    def _traits(self, pos: np.ndarray, phrasal: np.ndarray) -> dict[str, np.ndarray]:
        texts, found = self.texts, self.found
        first, last = found.start, found.end - 1
        neighbour = np.where(self._nominal, self.token_term, -1)
        left = np.where(texts.corpus.spaced, -1, texts.before(neighbour, -1))[first]
        right = texts.after(np.where(texts.corpus.spaced, -1, neighbour), -1)[last]
        counted = texts.before(pos == Pos.NUMBER)[first]
        starts, codes = code_points(self.keys)
        length, owner = np.diff(starts), owners(starts)
        return {
            "ja_frequency": found.frequency,
            "ja_length": length,
            "ja_tokens": self.end - self.start,
            "ja_kind": self.kind,
            "ja_name": self.kind == NAME,
            "ja_kanji": np.bincount(owner, codes >= ord("㐀"), len(length)) / length.clip(1),
            "ja_native": self.native,
            "ja_katakana": ~self.native
            * np.bincount(owner, (codes >= ord("ァ")) & (codes <= ord("ー")), len(length))
            / length.clip(1),
            "ja_alone": found.share((left < 0) & (right < 0) & ~self._broken & ~counted),
            "ja_nested": np.maximum(found.commonest(left)[1], found.commonest(right)[1]),
            "ja_as_verb": found.share(texts.after(pos == Pos.LIGHT_VERB)[last]),
            "ja_as_adjective": found.share(texts.after(texts.where("な", "的"))[last]),
            "ja_as_argument": found.share(texts.after(texts.where("を", "が", "は"))[last]),
            "ja_as_modifier": found.share(texts.after(texts.where("の"))[last] | (right >= 0)),
            "ja_modified": found.share(texts.before(texts.where("の", "な"))[first] | (left >= 0)),
            "ja_as_adverb": found.share(texts.after(texts.where("に", "、"))[last]),
            "ja_ending": np.array([_ENDINGS.get(key[-1:], 0) for key in self.keys]),
            "ja_phrasal": found.share(phrasal),
            "ja_heading": found.share(found.fills_sentence),
        }

    def _worth_mining(self) -> np.ndarray:
        """Not Latin words, numbers and scraps of kana, nor a rare piece of one longer compound."""
        wordlike = [
            is_japanese(key) and len(key) <= MAX_CHARACTERS and (len(key) > 2 or not _HIRAGANA.fullmatch(key))
            for key in self.keys
        ]
        traits = self.traits
        free = (
            (traits["ja_alone"] > 0)
            | (traits["ja_nested"] < 1) & (self.frequency > 1)
            | (self.frequency >= LEAST_NESTED_USES)
        )
        word = (traits["ja_tokens"] == 1) & (traits["ja_length"] > 1)
        return np.array(wordlike, bool) & (free | word)

    def _stated_readings(self, pos: np.ndarray) -> dict[int, str]:
        """Kana in brackets spell out the longest term that ends before them."""
        texts, found = self.texts, self.found
        followed = np.flatnonzero(texts.after(texts.after(pos == Pos.READING))[found.end - 1])
        whole = (self.traits["ja_phrasal"] == 0) | (self.traits["ja_heading"] > 0)
        followed = followed[whole[found.term[followed]]]
        size = found.end[followed] - found.start[followed]
        longest = followed[size == group_max(found.end[followed], size, len(pos) + 1)[found.end[followed]]]
        readings = texts.corpus.tokens[found.end[longest] + 1].tolist()
        return {
            term: kana
            for term, reading in zip(found.term[longest].tolist(), readings, strict=True)
            if len(self.keys[term])
            <= len(kana := texts.corpus.surface[reading].strip())
            <= MOST_KANA_PER_CHARACTER * len(self.keys[term])
        }
