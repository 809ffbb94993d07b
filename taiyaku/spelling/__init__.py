"""One key for all the spellings of a word, or of a category's path.

Keys are stored in the database and compared by every layer, so this module lies below them all. Rules make the keys,
and the lists in this folder name the words that a rule would join to another word, or part from their own.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
# Soft hyphens, spaces of no width, and marks of direction.
UNSEEN = "\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe"
# Text from PDF files has radicals for the kanji that look like them. NFKC leaves these, or gives an old form.
_RADICALS = dict(
    zip("⺎⺒⺠⻁⻄⻆⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⼾⾭⿈⿊", "兀巳民虎西角長青食骨鬼麦黄斉歯竜亀戸青黄黒", strict=True)
)
# With the joiner and the variation selectors, which only choose a glyph.
_NO_PART_OF_A_WORD = re.compile(f"[{UNSEEN}\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef{''.join(_RADICALS)}]")
_JAPANESE = re.compile("[\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f]")
_SEPARATORS = re.compile("[・= ]")
INNER_OKURIGANA = re.compile("(?<=[一-鿿])[りきちけめみれえび](?=[一-鿿])")
# The last long vowel is optional after three morae, of which a small kana is none, and as in ドアー and ボディー.
_MORA = "(?:[ァ-ヶー](?<![ァィゥェォャュョ])[ァィゥェォャュョ]?)"
FINAL_LONG_VOWEL = re.compile(f"(?:{_MORA}{{3}}|{_MORA}{{2}}(?<=[アァィ]))ー$")
_VERB_ENDING = re.compile("[いうえきくけぎぐげしすせちつてびぶべみむめりるれ]")
_ENGLISH_WORD = re.compile(r"[^\W_]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")


def normalise(text: str) -> str:
    """NFKC, with control characters and lone surrogates as spaces, and without what is invisible."""
    if not text.isascii():
        text = _NO_PART_OF_A_WORD.sub(lambda found: _RADICALS.get(found[0], ""), text)
    return unicodedata.normalize("NFKC", _INVISIBLE.sub(" ", text))


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


@cache
def _listed(*names: str) -> dict[str, str]:
    """Each line of these lists has a spelling, and its key if that is not the spelling in lower case."""
    texts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
    rows = (line.split("\t") for text in texts for line in text.splitlines() if not line.startswith("#"))
    return {row[0]: row[-1].lower() for row in rows}


def _okurigana(found: re.Match[str]) -> str:
    """Kept where the kanji around it are another word without it, as 貼付 is and 貼付け is not."""
    text, place = found.string, found.start()
    tells_apart = text[place - 1 : place + 2] in _listed("japanese.txt") and not _VERB_ENDING.match(text, place + 2)
    return found[0] if tells_apart else ""


def japanese_key(text: str) -> str:
    """サーバ for サーバー, and 取扱い for 取り扱い, but not 預金 for 預け金. `text` is normalised."""
    text = INNER_OKURIGANA.sub(_okurigana, _SEPARATORS.sub("", text.lower()))
    if text.endswith("ー") and FINAL_LONG_VOWEL.search(text) and text not in _listed("japanese.txt"):
        return text[:-1]
    return text


def regular_singular(word: str) -> str:
    """What a lower-case word would be the plural of, by its ending alone."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def english_key(text: str) -> str:
    """Singulars joined by spaces: case, accents, hyphens and plurals do not count. But news is not new."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    listed = _listed("english.txt", "english_meanings.txt")
    return " ".join(
        listed.get(word) or listed.get(lower := word.lower()) or regular_singular(lower)
        for word in _ENGLISH_WORD.findall(text)
    )


def key(lang: str, text: str) -> str:
    return japanese_key(text) if lang == "ja" else english_key(text)


def path_steps(path: str) -> list[str]:
    """Of a category's path as people type it: with / or >, and any spaces around them."""
    return list(filter(None, map(str.strip, re.split("[/>]", path))))


def path_key(path: str) -> str:
    """One form for a path, in which case, width and underscores do not count."""
    return "/".join(path_steps(" ".join(normalise(path).casefold().replace("_", " ").split())))
