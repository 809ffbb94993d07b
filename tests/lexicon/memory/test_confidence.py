import numpy as np
from scipy.special import logit

from taiyaku.lexicon.memory.confidence import WEIGHTS, confidence


def test_titles_are_only_as_sure_as_their_texts_pair_and_their_words():
    found = {name: np.zeros(3) for name in WEIGHTS} | {
        "constant": np.ones(3),
        "aligned": np.full(3, 7.0),
        "texts_paired": np.full(3, logit(0.3)),
        "complete": np.array([0, 4, 0]),
    }
    bare_title, translated_title, sentence = confidence(found, 1, np.array([True, True, False]))
    assert np.isclose(bare_title, 0.3)
    assert min(translated_title, sentence) > 0.7
