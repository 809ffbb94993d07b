"""Languages as cells, headers and file names give them."""

import re
import unicodedata
from functools import lru_cache

_LABELS = {
    **dict.fromkeys(["ja", "jp", "jpn", "japanese", "日本語", "和文", "日本文", "和訳", "和名"], "ja"),
    **dict.fromkeys(["en", "eng", "english", "英語", "英文", "英訳", "英名"], "en"),
}
_REGION = "(?:[-_ ](?:jp|us|gb|uk|au|ca|japan|united.states|united.kingdom))?"
_INSIDE = re.compile(
    "|".join(f"(?<![a-z]){label}{_REGION}(?![a-z])" if label.isascii() else label for label in _LABELS)
)
_CODE_IN_NAME = re.compile(rf"(?<![a-z])(ja|en){_REGION}(?![a-z])")
_OTHERS = """
    af am ar az be bg bn bs ca cs cy da de el eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it ka kk km kn ko ku
    lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur uz vi zh
    arabic chinese dutch french german indonesian italian korean portuguese russian spanish thai vietnamese
    中国語 中文 簡体字 繁体字 韓国語 ドイツ語 フランス語 スペイン語 イタリア語 ポルトガル語 ロシア語 タイ語 ベトナム語
"""
_ALSO_WORDS = ("am", "be", "ca", "hr", "id", "is", "it", "ml", "ms", "my", "no", "uk")
_OTHER_LANGUAGES = frozenset(_OTHERS.split())


def _language_part(label: str) -> str:
    label = unicodedata.normalize("NFKC", label).lower().strip(" .")
    return re.split(r"(?:[-_](?:hans|hant|latn|jpan))?(?:[-_](?:[a-z]{2}|\d{3}))?$| ?\(", label)[0]


@lru_cache(maxsize=1024)
def labelled(label: str) -> str | None:
    """ja or en for a label such as JA, ja-JP, en_US or English."""
    return _LABELS.get(_language_part(label))


def is_code(label: str) -> bool:
    """Whether it is ja or en with or without a region. 英語 and jp may be subjects as well."""
    return _language_part(label) in ("ja", "en")


def is_other_language(label: str) -> bool:
    """Such as de, zh-Hant-TW or French."""
    return _language_part(label) in _OTHER_LANGUAGES


def split_tag(header: str) -> tuple[str, str | None]:
    """`term []` and `ja` for `term [ja-jp]`. `header` is in lower case."""
    found = {labelled(re.split("[-_ ]", label)[0]) for label in _INSIDE.findall(header)}
    return (_INSIDE.sub(" ", header), found.pop()) if len(found) == 1 else (header, None)


def language_in_name(name: str) -> str | None:
    """ja for products-ja.csv or taxonomy.ja-JP.txt. None for a name with both codes, or neither."""
    found = set(_CODE_IN_NAME.findall(name.lower()))
    return found.pop() if len(found) == 1 else None


def ends_in_other_language(stem: str) -> bool:
    """Such as products-de, zh or taxonomy.pt-BR, but not products-id."""
    found = re.search(r"(?:^|[-_. ])([a-z]{2}(?:[-_][A-Z][A-Za-z]{1,3})?)$", stem)
    return bool(found and found[1] not in _ALSO_WORDS and is_other_language(found[1]))
