"""The gloss of a text of the collection."""

from collections.abc import Container

from taiyaku.lexicon.glossing import into_english, into_japanese
from taiyaku.lexicon.glossing.words import Segmenter

MOST_CHARACTERS = 3000  # of a body; the gloss of a longer one ends in an ellipsis


def gloss_text(segmenter: Segmenter, text: int, body: str, chosen: Container[int]) -> tuple[str, str]:
    """Of the title, and of as many sentences as `body` has: a fetched page may follow them in the corpus.

    `chosen` has the ids of the senses that the text's words take.
    """
    corpus = segmenter.corpus
    gloss = into_english.gloss_sentence if corpus.lang == "ja" else into_japanese.gloss_sentence
    first, end = corpus.text_starts[text : text + 2].tolist()
    length, read, sentences = len("".join(body.split())), 0, []
    for sentence in range(first + 1, end):
        if read >= min(length, MOST_CHARACTERS):
            sentences += ["…"] * (read < length)
            break
        words = segmenter.words(sentence, chosen)
        read += sum(len(word.surface.replace(" ", "")) for word in words)
        sentences.append(_capitalised(gloss(words)))
    return _capitalised(gloss(segmenter.words(first, chosen))), (" " * (corpus.lang == "ja")).join(
        filter(None, sentences)
    )


def _capitalised(text: str) -> str:
    """Not iPhone or eBay."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
