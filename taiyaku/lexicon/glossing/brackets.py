"""What stands in brackets or quotes is glossed by itself, and keeps its place."""

from collections.abc import Callable, Mapping

from taiyaku.lexicon.glossing.words import Segment
from taiyaku.lexicon.text.corpus import Pos

CLOSERS = {"(": ")", "[": "]", "「": "」", "『": "』", "【": "】", "〈": "〉", "《": "》", "“": "”", '"': '"'}


def fold_brackets(
    words: list[Segment], gloss: Callable[[list[Segment]], str], forms: Mapping[str, str]
) -> list[Segment]:
    """Each stretch in brackets as one noun, whose surface is the opening bracket. `forms` has a pattern for each."""
    outer: list[tuple[Segment, list[Segment]]] = []
    folded: list[Segment] = []
    for word in words:
        if outer and word.surface == CLOSERS[outer[-1][0].surface]:
            inside, (opener, folded) = gloss(folded), outer.pop()
            if inside:
                text = forms.get(opener.surface, forms[""]).format(inside)
                folded.append(opener._replace(pos=Pos.NOUN, translation=text))
        elif word.surface in CLOSERS:
            outer.append((word, folded))
            folded = []
        else:
            folded.append(word)
    return [word for _, before in outer for word in before] + folded
