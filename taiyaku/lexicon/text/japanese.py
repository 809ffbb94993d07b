"""Japanese tokens, by MeCab with UniDic."""

import re
import shlex
from functools import cache
from pathlib import Path

import MeCab
import unidic_lite
from jaconv import kata2hira

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.text.corpus import Pos, TokenType
from taiyaku.spelling import is_japanese, japanese_key

_READING_IN_BRACKETS = re.compile(r"(?<=[一-鿿々])(?:[ぁ-ん]{0,2} ?\()([ぁ-んー][ぁ-んー・ ]*)(?=[)、,/])")
_READING_MARK = "reading"
# MeCab prints each token as: a space if one came before, the surface, and these UniDic fields.
_FIELDS = "%f[0]\t%f[1]\t%f[2]\t%f[7]\t%f[10]\t%f[17]\t%f[18]"  # three levels of POS, lemma, orthBase, kana, kanaBase
_UNKNOWN_FIELDS = "%f[0]\t%f[1]\t%f[2]\t\t\t\t"
# The most specific match wins.
_POS = {
    ("名詞", "固有名詞"): Pos.NAME,
    ("名詞", "数詞"): Pos.NUMBER,
    ("名詞", "助動詞語幹"): Pos.FUNCTION,
    ("名詞", "普通名詞", "サ変可能"): Pos.VERBAL_NOUN,
    ("名詞", "普通名詞", "サ変形状詞可能"): Pos.VERBAL_NOUN,
    ("名詞",): Pos.NOUN,
    ("動詞", "非自立可能"): Pos.LIGHT_VERB,
    ("動詞",): Pos.VERB,
    ("形容詞",): Pos.ADJECTIVE,
    ("形状詞", "助動詞語幹"): Pos.FUNCTION,
    ("形状詞",): Pos.ADJECTIVAL_NOUN,
    ("副詞",): Pos.ADVERB,
    ("接頭辞",): Pos.PREFIX,
    ("接尾辞",): Pos.SUFFIX,
    ("代名詞",): Pos.PRONOUN,
    ("助詞", "格助詞"): Pos.CASE_PARTICLE,
    ("助動詞",): Pos.AUXILIARY,
    ("補助記号",): Pos.PUNCTUATION,
    ("空白",): Pos.PUNCTUATION,
    ("記号",): Pos.NOUN,
    (_READING_MARK,): Pos.READING,
}
# UniDic marks these as able to support another verb, but they mostly stand alone.
_FULL_VERBS = frozenset(
    ["行く", "来る", "見る", "始める", "続ける", "続く", "終わる", "終える", "出す", "切る", "付ける", "掛ける", "得る"]
) | {"上げる", "置く", "合う", "直す", "回る", "過ぎる", "見せる", "兼ねる", "通す", "果てる", "尽くす"}


@cache
def _tagger() -> MeCab.Tagger:
    folder = Path(unidic_lite.DICDIR)
    formats = ["-O", "", "-F", f"%M\t{_FIELDS}\\n", "-U", f"%M\t{_UNKNOWN_FIELDS}\\n", "-E", ""]
    try:
        return MeCab.Tagger(shlex.join(["-r", str(folder / "mecabrc"), "-d", str(folder), *formats]))
    except RuntimeError as error:
        raise TaiyakuError(f"MeCab cannot open its dictionary in {folder}: reinstall unidic-lite") from error


def tokenise(sentence: str) -> list[str]:
    """One line a token, starting with a space if one came before. `describe` reads a line."""
    lines: list[str] = []
    done = 0
    for match in _READING_IN_BRACKETS.finditer(sentence):
        lines += _parse(sentence[done : match.start(1)])
        lines.append(f"{match[1]}\t{_READING_MARK}\t\t\t\t\t\t")
        done = match.end()
    return lines + _parse(sentence[done:])


def _parse(text: str) -> list[str]:
    return [line for line in _tagger().parse(text).split("\n") if "\t" in line]


def describe(line: str) -> TokenType:
    surface, major, minor, detail, standard, lemma, kana, lemma_kana = line.split("\t")
    standard, _, note = standard.partition("-")
    pos = next(
        (_POS[tags] for tags in ((major, minor, detail), (major, minor), (major,)) if tags in _POS), Pos.FUNCTION
    )
    if not is_japanese(surface) or not any(map(str.isalpha, surface)):
        pos = Pos.NUMBER if surface.isdigit() else Pos.LATIN if surface.isalnum() else Pos.PUNCTUATION
    elif standard in _FULL_VERBS:
        pos = Pos.VERB if pos == Pos.LIGHT_VERB else pos
    if pos not in (Pos.VERB, Pos.LIGHT_VERB, Pos.ADJECTIVE, Pos.AUXILIARY) or not lemma:
        lemma = surface
    spelled = kata2hira(surface) if re.fullmatch("[ぁ-ヶー・ ]+", surface) else ""
    reading = spelled or kata2hira(kana)
    return TokenType(
        surface=surface,
        lemma=lemma,
        key=japanese_key(lemma),
        standard=lemma if pos == Pos.NAME or not is_japanese(standard) else standard,
        reading=reading,
        lemma_reading=reading if lemma == surface else kata2hira(lemma_kana),
        loan=note if note.isascii() else "",
        pos=int(pos),
    )
