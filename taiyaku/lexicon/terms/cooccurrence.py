"""How often each English term stands opposite a Japanese term, in matched and in similar sentences."""

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.memory.sentences import Alignment, Matcher
from taiyaku.numeric.ragged import Ragged, Rows, offer, offsets, owners, row_sums, rows_of

MAX_OCCURRENCES = 60
# What is summed for each pair. Only an English term that the rest of the sentence leaves unexplained is "left over".
MATCHED, ALIGNED, BEST, TITLES, SIMILAR, LEFT_OVER, SUPPORT, CLOSEST = range(8)


class Cooccurrence:
    def __init__(self, matcher: Matcher, alignment: Alignment, similar: sparse.csr_array, translated: Rows) -> None:
        self.matcher, self.alignment = matcher, alignment
        self._similar, self._translated = rows_of(similar), translated
        found = matcher.en.found
        starts, sentences, weights = alignment.matches
        self._matched_weight = np.bincount(owners(starts), weights, len(starts) - 1)
        self._similar_weight = row_sums(similar)
        # How much of each kind of link ends at each English term.
        size = matcher.shape[1]
        self._matched_mass = np.bincount(found.term, np.bincount(sentences, weights, size)[found.sentence])
        reach = np.bincount(similar.indices, similar.data, size)
        self._chance = (np.bincount(found.term, reach[found.sentence]) + 0.3) / (reach.sum() + 1)
        places = matcher.en_places
        self._english = found.sentence_starts, found.term, places[found.start], places[found.end]

    def measure(self, terms: np.ndarray, given: Ragged) -> tuple[Ragged, dict[str, np.ndarray]]:
        """Each term's candidates, which are those `given` and its best partners here, and their features."""
        matcher, found = self.matcher, self.matcher.ja.found
        owner, sample = found.sample(terms, MAX_OCCURRENCES)
        sentence, places = found.sentence[sample], matcher.ja_places
        first = matcher.ja_words[0][sentence]
        japanese = (
            offsets(np.bincount(owner, minlength=len(terms))),
            sentence,
            places[found.start[sample]] - first,
            places[found.end[sample]] - first,
            matcher.ja.texts.is_title[sentence],
        )
        sampled = np.minimum(found.frequency[terms], MAX_OCCURRENCES)
        matched = np.bincount(owner, self._matched_weight[sentence], len(terms))
        similar = np.bincount(owner, self._similar_weight[sentence], len(terms)) + 0.01
        scale = found.frequency[terms] / sampled
        quotas = np.stack([np.where(sampled > 1, 8, 4), np.select([sampled > 2, sampled > 1], [16, 3], 0)], 1)
        starts, candidates, sums = _measure(
            japanese,
            self._english,
            matcher.en_words,
            tuple(self.alignment),
            self._similar,
            self._translated,
            (matched, similar, scale, self._matched_mass, self._chance),
            given,
            quotas,
        )
        matched, similar, scale, sampled = (np.repeat(v, np.diff(starts)) for v in (matched, similar, scale, sampled))
        mass, chance = self._matched_mass[candidates], self._chance[candidates]
        share = sums[:, SIMILAR] / similar
        return (starts, candidates), {
            "matched_weight": matched,
            "matched_count": sums[:, MATCHED],
            "matched_forward": sums[:, MATCHED] / (matched + 0.1),
            "matched_backward": sums[:, MATCHED] * scale / (mass + 0.1),
            "matched_dice": 2 * sums[:, MATCHED] * scale / (matched * scale + mass + 0.5),
            "matched_titles": sums[:, TITLES],
            "aligned_count": sums[:, ALIGNED],
            "aligned_best": sums[:, BEST],
            "aligned_forward": sums[:, ALIGNED] / (matched + 0.3),
            "aligned_backward": sums[:, ALIGNED] * scale / (mass + 0.3),
            "similar_share": share,
            "similar_lift": share / chance,
            "similar_gain": share * np.log1p(share / chance),
            "similar_left_over": sums[:, LEFT_OVER] / similar * np.log1p(sums[:, LEFT_OVER] / similar / chance),
            "similar_support": sums[:, SUPPORT],
            "similar_spread": sums[:, SUPPORT] / sampled,
            "similar_closest": sums[:, CLOSEST],
        }


@njit(cache=True, nogil=True)
def _measure(
    japanese: tuple,
    english: tuple,
    en_words: Ragged,
    alignment: tuple,
    similar: Rows,
    translated: Rows,
    totals: tuple,
    given: Ragged,
    quotas: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts, sentences, firsts, ends, in_title = japanese
    en_starts, en_terms, en_firsts, en_ends = english
    word_starts, roots = en_words
    (match_starts, matched, match_weights), cell_starts, source, target = alignment
    similar_starts, similar_sentences, similar_weights = similar
    known_starts, known_roots, known_weights = translated
    matched_total, similar_total, scale, mass, chance = totals
    capacity = len(given[1]) + quotas.sum()
    out_starts, out, out_sums = np.zeros(len(starts), np.int64), np.empty(capacity, np.int32), np.zeros((capacity, 8))
    slot, touched = np.full(len(mass), -1, np.int32), np.empty(len(mass), np.int32)
    sums, last_seen = np.empty((len(mass), 8), np.float32), np.empty((len(mass), 2), np.int64)
    explained = np.zeros(roots.max() + 1, np.float32)
    came, went = np.zeros(128), np.zeros(128)
    best, scores = np.empty((2, 16), np.int32), np.empty((2, 16), np.float32)
    size = visit = 0
    for term in range(len(starts) - 1):
        used = 0
        for at in range(starts[term], starts[term + 1]):
            sentence = sentences[at]
            for entry in range(known_starts[sentence], known_starts[sentence + 1]):
                explained[known_roots[entry]] = known_weights[entry]
            matches = match_starts[sentence + 1] - match_starts[sentence]
            for link in range(matches + similar_starts[sentence + 1] - similar_starts[sentence]):
                visit += 1
                if link < matches:
                    match = match_starts[sentence] + link
                    other, weight = matched[match], match_weights[match]
                    width = word_starts[other + 1] - word_starts[other]
                    for j in range(width):
                        came[j + 1], went[j + 1] = came[j], went[j]
                        for i in range(firsts[at], ends[at]):
                            came[j + 1] += source[cell_starts[match] + i * width + j]
                            went[j + 1] += target[cell_starts[match] + i * width + j]
                else:
                    match = similar_starts[sentence] + link - matches
                    other, weight = similar_sentences[match], similar_weights[match]
                for found in range(en_starts[other], en_starts[other + 1]):
                    place = slot[en_terms[found]]
                    if place < 0:
                        place = slot[en_terms[found]] = used
                        touched[used] = en_terms[found]
                        sums[used, :] = 0
                        last_seen[used, :] = -1
                        used += 1
                    if last_seen[place, 0] == visit:
                        continue
                    last_seen[place, 0] = visit
                    if link < matches:
                        a, b = en_firsts[found] - word_starts[other], en_ends[found] - word_starts[other]
                        fit = (came[b] - came[a]) / (b - a) * (went[b] - went[a]) / max(ends[at] - firsts[at], 1)
                        sums[place, MATCHED] += weight
                        sums[place, ALIGNED] += weight * fit
                        sums[place, BEST] = max(sums[place, BEST], weight * fit)
                        if in_title[at] and firsts[at] == 0 and a == 0:
                            whole = (cell_starts[match + 1] - cell_starts[match]) / (ends[at] * b)
                            sums[place, TITLES] = max(sums[place, TITLES], weight / whole)
                    else:
                        free = 0.0
                        for word in range(en_firsts[found], en_ends[found]):
                            free += 1 - explained[roots[word]]
                        free /= en_ends[found] - en_firsts[found]
                        sums[place, SIMILAR] += weight
                        sums[place, LEFT_OVER] += weight * free
                        sums[place, CLOSEST] = max(sums[place, CLOSEST], weight * free)
                        sums[place, SUPPORT] += last_seen[place, 1] != sentence
                        last_seen[place, 1] = sentence
            for entry in range(known_starts[sentence], known_starts[sentence + 1]):
                explained[known_roots[entry]] = 0

        best[:], scores[:] = -1, 0
        by_matches, by_similar = best[0, : quotas[term, 0]], best[1, : quotas[term, 1]]
        for place in range(used):
            phrase = touched[place]
            if sums[place, MATCHED] > 0:
                dice = sums[place, MATCHED] / (matched_total[term] + mass[phrase] / scale[term] + 0.5)
                offer(by_matches, scores[0], phrase, dice * (0.08 + sums[place, ALIGNED] / sums[place, MATCHED]))
            if sums[place, SUPPORT] > 1:
                share = (sums[place, LEFT_OVER] + 0.3 * sums[place, SIMILAR]) / similar_total[term]
                offer(by_similar, scores[1], phrase, share * np.log1p(share / chance[phrase]) * sums[place, SUPPORT])
        offered = given[0][term + 1] - given[0][term]
        for item in range(offered + 32):
            phrase = given[1][given[0][term] + item] if item < offered else best.flat[item - offered]
            if phrase >= 0 and not (slot[phrase] >= 0 and last_seen[slot[phrase], 0] == -2):
                out[size] = phrase
                if slot[phrase] >= 0:
                    for column in range(8):
                        out_sums[size, column] = sums[slot[phrase], column]
                    last_seen[slot[phrase], 0] = -2
                size += 1
        out_starts[term + 1] = size
        for place in range(used):
            slot[touched[place]] = -1
    return out_starts, out[:size], out_sums[:size]
