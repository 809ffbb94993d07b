"""Finding every run of tokens that spells a dictionary entry, by polynomial hashes that can be concatenated."""

import numpy as np
from numba import njit

from taiyaku.lexicon.text.corpus import Corpus, Pos
from taiyaku.numeric.ragged import HASH_BASE, text_hashes

LONGEST_PHRASE = 8  # tokens
# Characters that spelling variants add or drop. An English phrase's words are told apart by a leading space.
_IGNORED = {"ja": str.maketrans("", "", "ー・= "), "en": {}}
_SEPARATOR = {"ja": "", "en": " "}
_JOINERS = {"ja": ("・", "=", "ー"), "en": ("-", "'", "’")}


def phrase_hashes(lang: str, phrases: list[str]) -> np.ndarray:
    """`phrases` are English keys, or Japanese words in any spelling."""
    return np.unique(_hashes(lang, [phrase for phrase in phrases if _SEPARATOR[lang] in phrase])[0])


def find_phrases(corpus: Corpus, known: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Start, end and a hash of the exact token types, of each run of two or more tokens whose hash is `known`.

    Runs come in order of start, then end. A hash ignores some spelling, so the caller looks each run up.
    """
    lang = corpus.lang
    inner = _hashes(lang, corpus.surface if lang == "ja" else corpus.key)
    final = _hashes(lang, corpus.lemma) if lang == "ja" else inner
    joins = np.array([surface in _JOINERS[lang] for surface in corpus.surface], bool)
    breaks = np.isin(corpus.pos, (Pos.PUNCTUATION, Pos.READING)) & ~joins
    grammar = np.isin(corpus.pos, (Pos.CASE_PARTICLE, Pos.AUXILIARY, Pos.FUNCTION, Pos.LIGHT_VERB))
    opens = ~(breaks | joins | grammar)
    # An English phrase may end in a particle (pick up), and a Japanese one in a light verb.
    closes = ~(breaks | joins) & (~grammar | (lang == "en") | (corpus.pos == Pos.LIGHT_VERB))
    return _scan(corpus.tokens, corpus.sentence_starts, *inner, *final, opens, closes, breaks, _table(known))


def _hashes(lang: str, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    return text_hashes([text and (_SEPARATOR[lang] + text).lower().translate(_IGNORED[lang]) for text in texts])


@njit(cache=True, nogil=True)
def _slot(table: np.ndarray, value: np.uint64) -> int:
    mask = len(table) - 1
    slot = np.int64((value * HASH_BASE) >> np.uint64(33)) & mask
    while table[slot] != 0 and table[slot] != value:
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def _table(values: np.ndarray) -> np.ndarray:
    size = 2
    while size < 2 * len(values):
        size *= 2
    table = np.zeros(size, np.uint64)
    for value in values:
        table[_slot(table, value)] = value
    return table


@njit(cache=True, nogil=True)
def _scan(
    tokens: np.ndarray,
    sentence_starts: np.ndarray,
    inner: np.ndarray,
    inner_power: np.ndarray,
    final: np.ndarray,
    final_power: np.ndarray,
    opens: np.ndarray,
    closes: np.ndarray,
    breaks: np.ndarray,
    table: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts, ends, identities = [], [], []
    for sentence in range(len(sentence_starts) - 1):
        stop = sentence_starts[sentence + 1]
        for start in range(sentence_starts[sentence], stop):
            if not opens[tokens[start]]:
                continue
            prefix, identity = inner[tokens[start]], np.uint64(tokens[start] + 1)
            for last in range(start + 1, min(start + LONGEST_PHRASE, stop)):
                token = tokens[last]
                if breaks[token]:
                    break
                identity = identity * HASH_BASE + np.uint64(token + 1)
                if closes[token] and table[_slot(table, prefix * final_power[token] + final[token])] != 0:
                    starts.append(start)
                    ends.append(last + 1)
                    identities.append(identity)
                prefix = prefix * inner_power[token] + inner[token]
    return np.array(starts), np.array(ends), np.array(identities)
