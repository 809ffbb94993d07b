"""Finding the English words that a stretch of Japanese sounds like, by walking a trie of the vocabulary."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numba import njit

from taiyaku.lexicon.sound.romaji import fold
from taiyaku.lexicon.sound.transliteration import Rules, as_heard
from taiyaku.numeric.ragged import HASH_BASE, Ragged, code_points, offsets, text_hashes
from taiyaku.parallel import spread

_LETTERS = re.compile("[a-z]{2,30}")
LONGEST_PIECE = 10
# A path is dropped when its log probability falls under -(SLACK + the cost of a character × characters).
SLACK, KANJI_COST, KANA_COST = 5.0, 2.4, 1.2
LENIENT = 2.5  # times that cost: names from other languages (エーラス, Ehlers) follow English rules loosely
MAX_STEPS = 3000
KEYS_PER_TASK = 500
USUAL_MATCHES = 200  # that there is room for at first, for each character
FIRST_LETTER, LETTER_N, LETTER_O = ord("a"), ord("n") - ord("a"), ord("o") - ord("a")
GENITIVE_COST = 2.0  # of the unwritten "no" in 正四位上, Shoshii-no-jo


class Sounds:
    """One way of sounding Japanese out. `rules` give the letters of any piece, `inner` of any but a whole key."""

    def __init__(
        self, spellings: Iterable[tuple[str, int]], rules: Rules, inner: Rules, romaji: bool, leniency: float = 1
    ) -> None:
        """`spellings` are English words in lower case, each with the number by which `find` reports it.

        `leniency` multiplies the cost that a character may have.
        """
        plain = {(letters, word) for letters, word in spellings if _LETTERS.fullmatch(letters)}
        forms = (str, fold) if romaji else (as_heard,)
        ordered = sorted({(form(letters), word) for letters, word in plain for form in forms})
        children, leaves = _trie(*code_points([letters for letters, _ in ordered]))
        by_node = np.argsort(leaves, kind="stable")
        words = np.array([word for _, word in ordered], np.int32)[by_node]
        self.trie = children, offsets(np.bincount(leaves, minlength=len(children))), words
        self.romaji, self.allowance = romaji, (KANJI_COST if romaji else KANA_COST) * leniency

        pieces = list(rules | inner)
        hashes = text_hashes(pieces)[0]
        order = np.argsort(hashes)
        options = []
        for piece in (pieces[i] for i in order.tolist()):
            general = {letters: (letters, probability, False) for letters, probability in rules.get(piece, ())}
            options.append(
                [*((text, p, True) for text, p in inner.get(piece, ()) if text not in general), *general.values()]
            )
        flat = [rule for choices in options for rule in sorted(choices, key=lambda rule: -rule[1])]
        self.rules = (
            hashes[order],
            offsets(list(map(len, options))),
            np.array([-math.log(probability) for _, probability, _ in flat], np.float32),
            np.array([is_inner for _, _, is_inner in flat], bool),
            *code_points([letters for letters, _, _ in flat]),
        )

    def find(self, keys: Ragged) -> tuple[np.ndarray, ...]:
        """For each match: the key, the English word, its first and end character, and P(letters)^(1 / characters)."""
        starts, codes = keys
        firsts = range(0, len(starts) - 1 or 1, KEYS_PER_TASK)
        bounds = (starts[first : first + KEYS_PER_TASK + 1] for first in firsts)
        tasks = ((each - each[0], codes[each[0] : each[-1]]) for each in bounds)
        found, strengths = zip(*spread(Sounds._find, self, tasks, threads=True), strict=True)
        for first, matches in zip(firsts, found, strict=True):
            matches[:, 0] += first
        return (*np.concatenate(found).T, np.concatenate(strengths))

    def _find(self, keys: Ragged) -> tuple[np.ndarray, np.ndarray]:
        capacity = USUAL_MATCHES * len(keys[1])
        while True:
            found, strength = np.empty((capacity, 4), np.int32), np.empty(capacity, np.float32)
            size = _search(keys, self.trie, self.rules, self.romaji, self.allowance, found, strength)
            if size <= capacity:
                return found[:size], strength[:size]
            capacity = size


def merge_rules(*tables: Rules) -> Rules:
    """The highest probability of each piece and spelling."""
    merged: dict[str, dict[str, float]] = defaultdict(dict)
    for rules in tables:
        for piece, options in rules.items():
            for letters, probability in options:
                if not letters or (letters.isascii() and letters.isalpha() and letters.islower()):
                    merged[piece][letters] = max(probability, merged[piece].get(letters, 0))
    return {piece: list(options.items()) for piece, options in merged.items()}


@njit(cache=True, nogil=True)
def _trie(starts: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's child by letter (0 for none), and the node at which each spelling ends."""
    children, leaves = np.zeros((len(codes) + 1, 26), np.int32), np.zeros(len(starts) - 1, np.int32)
    size = 1
    for spelling in range(len(leaves)):
        node = 0
        for at in range(starts[spelling], starts[spelling + 1]):
            letter = codes[at] - FIRST_LETTER
            if children[node, letter] == 0:
                children[node, letter] = size
                size += 1
            node = children[node, letter]
        leaves[spelling] = node
    return children[:size].copy(), leaves


@njit(cache=True, nogil=True)
def find_pieces(codes: np.ndarray, hashes: np.ndarray, pieces: np.ndarray) -> None:
    """Set pieces[start, length - 1] to the place of that substring's hash in `hashes`, or -1."""
    for start in range(len(codes)):
        value = np.uint64(0)
        for length in range(pieces.shape[1]):
            pieces[start, length] = -1
            if start + length < len(codes):
                value = value * HASH_BASE + codes[start + length]
                place = np.searchsorted(hashes, value)
                if place < len(hashes) and hashes[place] == value:
                    pieces[start, length] = place


@njit(cache=True, nogil=True)
def _search(
    keys: Ragged, trie: tuple, rules: tuple, romaji: bool, allowance: float, found: np.ndarray, strength: np.ndarray
) -> int:
    key_starts, codes = keys
    children, word_starts, words = trie
    hashes, rule_starts, costs, inner, letter_starts, letters = rules
    pieces = np.empty((64, LONGEST_PIECE), np.int32)
    stack, stack_cost = np.empty((MAX_STEPS + 2, 2), np.int32), np.empty(MAX_STEPS + 2, np.float32)
    size = 0
    for key in range(len(key_starts) - 1):
        length = min(key_starts[key + 1] - key_starts[key], 64)
        find_pieces(codes[key_starts[key] : key_starts[key] + length], hashes, pieces)
        for first in range(length):
            stack[0, 0], stack[0, 1], stack_cost[0] = first, 0, 0
            depth = steps = 1
            while depth:
                depth -= 1
                at, node, cost = stack[depth, 0], stack[depth, 1], stack_cost[depth]
                if (romaji or at - first > 1) and cost < (1.0 if at - first < length else 2.0) * allowance * (
                    at - first
                ) + 1:
                    for leaf in range(word_starts[node], word_starts[node + 1]):
                        if size < len(strength):
                            found[size, 0], found[size, 1], found[size, 2], found[size, 3] = key, words[leaf], first, at
                            strength[size] = np.exp(-cost / (at - first))
                        size += 1
                for genitive in range(2 if romaji and node else 1):
                    if genitive:
                        node = children[node, LETTER_N]
                        node = children[node, LETTER_O] if node else 0
                        cost += GENITIVE_COST
                        if not node:
                            break
                    for span in range(min(LONGEST_PIECE, length - at)):
                        piece, end = pieces[at, span], at + span + 1
                        if piece < 0:
                            continue
                        for rule in range(rule_starts[piece], rule_starts[piece + 1]):
                            if cost + costs[rule] > SLACK + allowance * (end - first):
                                break
                            if inner[rule] and span + 1 == length:
                                continue
                            reached = node
                            for letter in range(letter_starts[rule], letter_starts[rule + 1]):
                                reached = children[reached, letters[letter] - FIRST_LETTER]
                                if not reached:
                                    break
                            if reached and steps < MAX_STEPS:
                                stack[depth, 0], stack[depth, 1], stack_cost[depth] = end, reached, cost + costs[rule]
                                depth += 1
                                steps += 1
    return size
