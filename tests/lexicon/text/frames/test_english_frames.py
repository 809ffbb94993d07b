import random

import pytest

from taiyaku.lexicon.text.frames import tagger
from taiyaku.lexicon.text.frames.english import clauses
from taiyaku.lexicon.text.frames.phrases import LONGEST_SENTENCE, sentences

FRAMES = {
    "The old dog slept.": "sleep:",
    "She gave him a book.": "give:np+np",
    "She gave the book to her brother.": "give:np+pp(to)",
    "They gave up the plan.": "give:prt(up)+np",
    "He turned the light off.": "turn:prt(off)+np",
    "We rely on the maps of the city.": "rely:pp(on)",
    "He said that prices rose.": "say:that rise:",
    "I think she left.": "think:that leave:",
    "They asked whether it worked.": "ask:wh work:",
    "She wants to buy a house.": "want:inf buy:np",
    "He kept talking.": "keep:ing talk:",
    "It seems very strange.": "seem:adj",
    "They haven't built the bridge.": "build:np",
    "The bridge was built by the army.": "build:np",
    "We have a garden.": "have:np",
    "Offers maps and photographs.": "offer:np",
    "The sky is blue.": "",
}


@pytest.mark.parametrize(("text", "frames"), FRAMES.items())
def test_frames(text, frames):
    assert " ".join(f"{clause.verb}:{'+'.join(clause.slots)}" for clause in clauses([text])) == frames


@pytest.mark.parametrize("text", ["The army built two bridges.", "Two bridges were built by the army."])
def test_a_passive_has_the_heads_of_its_active(text):
    (clause,) = clauses([text])
    assert set(clause.heads) == {("subj", "army"), ("obj", "bridge")}


def test_a_line_break_ends_no_sentence_but_a_blank_line_does():
    assert list(sentences("Dr. Lee doesn’t\nsing\n\nNext. One")) == [
        ["Dr.", "Lee", "does", "n't", "sing"],
        ["Next", "."],
        ["One"],
    ]


def test_text_without_full_stops_is_cut():
    assert max(map(len, sentences("word " * 5000))) == LONGEST_SENTENCE


def test_every_token_gets_a_tag_however_odd():
    words = ["She", "has", "given", "x" * 5000, "to", "地震", "😀", "``", "3.5", "."]
    tags = tagger.tag(words)
    assert len(tags) == len(words)
    assert (tags[:3], tags[4]) == (["PRP", "VBZ", "VBN"], "TO")


def test_any_order_of_words_gives_well_formed_clauses():
    words, draw = " ".join(FRAMES).split(), random.Random(1)
    found = list(clauses(" ".join(draw.choices(words, k=draw.randint(0, 15))) for _ in range(1500)))
    assert len(found) > 500
    assert all(clause.verb and all(slot and noun for slot, noun in clause.heads) for clause in found)
