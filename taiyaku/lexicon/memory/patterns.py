"""What a typed word or phrase looks like in a sentence."""

import re

from taiyaku.spelling import is_japanese, normalise

# The kana that may follow a verb's or an adjective's stem, by its last kana in the dictionary form.
_ENDINGS = {
    "う": "[わいうえおっ]",
    "く": "[かきくけこいっ]",
    "ぐ": "[がぎぐげごい]",
    "す": "[さしすせそ]",
    "つ": "[たちつてとっ]",
    "ぬ": "[なにぬねのん]",
    "ぶ": "[ばびぶべぼん]",
    "む": "[まみむめもん]",
    "る": "(?:[らりるれろったて]|ま[すせし]|な[いかくけ]|よう)",
    "い": "(?:[いくさ]|かっ|けれ)",
}
_INFLECTED = re.compile(rf"(.*[一-鿿][ぁ-ん]{{0,3}}?)(する|[{''.join(_ENDINGS)}])")
_LONG_VOWEL = re.compile("(?<=[ァ-ヶー]{2})ー$")
_LETTER = "[A-Za-z0-9À-ɏ]"


def search_pattern(text: str, exact: bool) -> re.Pattern[str]:
    """For normalised text. Latin words match whole, in any case. Unless `exact`, regular inflections match too."""
    text = normalise(text).strip()
    words = text.split() if exact else re.split(r"\s+|(?<=[A-Za-z])-(?=[A-Za-z])", text)
    forms = [re.escape(word) if exact else _japanese(word) if is_japanese(word) else _english(word) for word in words]
    before = f"(?<!{_LETTER})" if re.match(_LETTER, text) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, text[-1:]) else ""
    between = r"\s*" if is_japanese(text) else r"\s+" if exact else r"[\s-]+"
    return re.compile(before + between.join(forms) + after, re.IGNORECASE)


def _english(word: str) -> str:
    if len(word) < 3 or not word.isalpha():
        return re.escape(word)
    stem, last = word[:-1], word[-1].lower()
    endings = {"e": "e[sd]?|ing", "y": "y(?:s|ed|ing)?|ie[sd]"}.get(last, f"{last}(?:e?s|{last}?(?:ed|ing))?")
    return f"{stem}(?:{endings})"


def _japanese(word: str) -> str:
    if found := _INFLECTED.fullmatch(word):
        return re.escape(found[1]) + _ENDINGS.get(found[2], "(?:する|[しさせ]|でき)")
    bare = _LONG_VOWEL.sub("", word)
    return re.escape(bare).replace("・", "・?") + "ー?" * (bare != word)
