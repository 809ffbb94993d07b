"""One key for all the spellings of a word, or of a category's path.

Keys are stored in the database and compared by every layer, so this module lies below them all.
"""

import re
import unicodedata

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
_OPTIONAL_MARKS = re.compile("[・= ]|(?<=[ァ-ヶー]{2})ー$")
_INNER_OKURIGANA = re.compile("(?<=[一-鿿])[りきちけめみれえび](?=[一-鿿])")
_ENGLISH_WORD = re.compile(r"[^\W_]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_PLURAL = ("ss", "us", "is")


def normalise(text: str) -> str:
    """NFKC, with control characters and lone surrogates as spaces, and without what is invisible."""
    if not text.isascii():
        text = _NO_PART_OF_A_WORD.sub(lambda found: _RADICALS.get(found[0], ""), text)
    return unicodedata.normalize("NFKC", _INVISIBLE.sub(" ", text))


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def japanese_key(text: str) -> str:
    """サーバ for サーバー, and 取扱い for 取り扱い. `text` is normalised."""
    return _INNER_OKURIGANA.sub("", _OPTIONAL_MARKS.sub("", text.lower()))


def english_stem(word: str) -> str:
    """One form for a lower-case singular and its regular plural: citi for city and cities, cach for cache(s)."""
    if len(word) > 3 and word[-1] == "s" and not word.endswith(_NOT_PLURAL):
        word = word[:-1]
    if len(word) > 3 and word[-1] == "y":
        return word[:-1] + "i"
    if len(word) > 4 and word.endswith(("ie", "che", "she", "sse", "xe", "oe", "use")):
        return word[:-1]
    return word


def english_key(text: str) -> str:
    """Stems joined by spaces: case, accents, hyphens and regular plurals do not count."""
    text = text.lower()
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(map(english_stem, _ENGLISH_WORD.findall(text)))


def key(lang: str, text: str) -> str:
    return japanese_key(text) if lang == "ja" else english_key(text)


def path_steps(path: str) -> list[str]:
    """Of a category's path as people type it: with / or >, and any spaces around them."""
    return list(filter(None, map(str.strip, re.split("[/>]", path))))


def path_key(path: str) -> str:
    """One form for a path, in which case, width and underscores do not count."""
    return "/".join(path_steps(" ".join(normalise(path).casefold().replace("_", " ").split())))
