import pytest

from taiyaku.spelling import english_key, is_japanese, key

SAME = """
サーバ=サーバー ユーザ=ユーザー コンピュータ=コンピューター ボディ=ボディー ドア=ドアー
メール・サーバ=メールサーバー 取扱い=取り扱い 振込先=振り込み先 貼付け=貼り付け 入口=入り口
Cities=city open-source_caches=Open_Source_cache Kyōto=kyoto tax=taxes inch=inches bus=buses lens=lenses quiz=quizzes
fly=flies movie=movies selfie=selfies knife=knives analysis=analyses hero=heroes shoe=shoes child=children menu=menus
CPU=CPUs PC=PCs SHOES=shoe virus=viruses window=windows hearing_aids=hearing_aid Glasses=glasses
"""
APART = """
ビル=ビール エラー=エラ スキー=スキ シャワー=シャワ ラッパー=ラッパ ドラマー=ドラマ ハッカー=ハッカ
生き物=生物 書き物=書物 ヘヤー=ヘヤ 作り物=作物 預け金残高=預金残高
C++=C customs=custom glasses=glass arms=arm economics=economic means=mean species=specie AIDS=aids HTTPS=HTTP
Windows=window skies=ski Marie=Mary booty=bootie news_feed=new_feed canoe=cano
"""


def keys(pair):
    return [key("ja" if is_japanese(text) else "en", text.replace("_", " ")) for text in pair.split("=")]


@pytest.mark.parametrize("pair", SAME.split())
def test_spellings_of_one_word_share_a_key(pair):
    one, other = keys(pair)
    assert one == other


@pytest.mark.parametrize("pair", APART.split())
def test_different_words_do_not(pair):
    one, other = keys(pair)
    assert one != other


def test_the_key_of_a_phrase_is_made_of_the_keys_of_its_words():
    words = ["AIDS", "Clinics", "and", "Children", "Goods"]
    assert english_key(" ".join(words)) == " ".join(map(english_key, words)) == "aids clinic and child goods"
