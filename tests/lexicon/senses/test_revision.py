import random

import pytest

from taiyaku.lexicon.senses.revision import MinedSense, WordSense, revise_senses


def revised(first, *mined):
    """`first` has translation, origin and probability, and `mined` translation, confidence and concept."""
    senses = [
        WordSense(number, text, text, origin, number, share) for number, (text, origin, share) in enumerate(first, 1)
    ]
    pairs = [
        MinedSense("語", "語", "", text, text, confidence, confidence, True, *concept or [-1])
        for text, confidence, *concept in mined
    ]
    return {sense.translation: sense for sense in revise_senses({"語": senses}, pairs).get("語", [])}


def test_a_mined_pair_beats_a_guess_and_is_no_surer_than_it_was_mined():
    found = revised([("ash fall", "parts", 1.0)], ("ashfall", 0.6))
    assert found["ashfall"].probability > 0.8
    assert found["ashfall"].probability * found["ashfall"].trust == pytest.approx(0.6)


def test_a_glossary_and_a_word_that_was_right_already_are_left_alone():
    assert not revised([("temblor", "glossary", 1.0)], ("earthquake", 0.99))
    assert not revised([("earthquake", "dictionary", 0.98), ("quake", "dictionary", 0.02)], ("earthquake", 0.99))


def test_a_new_translation_takes_the_sense_of_its_concept():
    first = [("port", "dictionary", 0.5), ("harbour", "dictionary", 0.5)]
    found = revised(first, ("harbour", 0.9, 7), ("harbor", 0.8, 7), ("wharf", 0.7))
    assert [found[text].number for text in ("port", "harbour", "harbor", "wharf")] == [1, 2, 2, 3]


def test_probabilities_sum_to_one_in_order_of_sense():
    rng = random.Random(0)
    for _ in range(200):
        first = [(text, rng.choice(["dictionary", "name", "sound"]), 0.5) for text in rng.sample("abcd", 2)]
        mined = [(text, rng.uniform(0.01, 1), rng.choice([-1, 1, 2])) for text in rng.sample("abcd", 3)]
        if senses := list(revised(first, *mined).values()):
            assert sum(sense.probability for sense in senses) == pytest.approx(1)
            assert all(0 <= sense.trust <= 1 for sense in senses)
            assert [sense.number for sense in senses] == sorted(sense.number for sense in senses)
