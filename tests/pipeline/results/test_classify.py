import csv
import io
import json
import subprocess
import sys
from itertools import count, islice

import pytest

from taiyaku import TaiyakuError

DOG, GUITAR = "大型犬の口輪", "Strap for a bass guitar"


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))


def test_each_text_goes_into_the_other_tree_and_says_why(taiyaku, shop):
    dog, guitar = table(taiyaku("classify", DOG, GUITAR, "--db", shop.path))
    assert list(dog.values())[:3] == ["1", "Pets/Dogs", "E1"]
    assert list(guitar.values())[:3] == ["2", "楽器/ギター", "J4"]
    assert "犬 = dog" in dog["why"].lower() and "linked from: 犬と猫" in dog["why"]


def test_either_tree_can_be_asked_for(shop):
    assert [each.category for each in shop.classify([DOG, GUITAR], into="ja")] == ["ペット/犬と猫", "楽器/ギター"]
    assert [each.category for each in shop.classify([DOG, GUITAR], into="en")] == [
        "Pets/Dogs",
        "Musical Instruments/Guitars",
    ]


def test_a_word_that_the_collection_lacks_is_looked_up(shop):
    assert next(shop.classify("鸚鵡")).category == "Pets/Birds"


@pytest.mark.parametrize("text", ["", "。。。", "12345", "確定申告の期限", "quarterly tax return", "\0\ud800"])
def test_what_fits_nothing_is_nowhere(shop, text):
    (answer,) = shop.classify([text])
    assert (answer.status, answer.category) == ("nowhere", None)


def test_all_gives_rivals_best_first(shop):
    confidence = [each.confidence for each in shop.classify("犬と猫の寝床", all=True)]
    assert len(confidence) > 1 and confidence == sorted(confidence, reverse=True) and sum(confidence) <= 1


def test_an_answer_does_not_depend_on_its_batch(shop):
    alone, together = next(shop.classify(DOG)), next(shop.classify([DOG, "金魚の餌", GUITAR, "犬"]))
    assert alone._replace(confidence=0) == together._replace(confidence=0)
    assert alone.confidence == pytest.approx(together.confidence, abs=1e-4)


def test_a_decision_is_in_force_at_once(shop):
    before = next(shop.classify("ピアノの楽譜"))
    shop.reject("category", "楽器/ピアノ", "Musical Instruments/Pianos")
    assert next(shop.classify("ピアノの楽譜")).confidence < before.confidence


def test_the_api_streams(shop):
    endless = ({"id": f"n{number}", "title": DOG} for number in count())
    assert [each.id for each in islice(shop.classify(endless), 2)] == ["n0", "n1"]
    with pytest.raises(TaiyakuError, match="item 1 is neither"):
        list(shop.classify([{"name": DOG}]))


def test_standard_input_is_answered_line_by_line(shop):
    command = [sys.executable, "-m", "taiyaku", "classify", "--db", shop.path, "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for text, wanted in ((DOG, ("1", "E1")), (f"\n{GUITAR}", ("3", "J4"))):
            print(text, file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert (answer["id"], answer["category_id"]) == wanted
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "encoding", "options"),
    [
        ("a.tsv", f"id\ttext\n007\t{DOG}\n", "utf-8", []),
        ("a.csv", f"新商品\r\n\r\nSKU;商品名\r\n007;{DOG}\r\n;\r\n", "cp932", []),
        ("a.csv", f"番号,品目\n007,{DOG}\n", "utf-8-sig", ["--column", "id=番号", "--column", "title=品目"]),
        ("a.jsonl", json.dumps({"id": "007", "text": f"<p>{DOG}</p>"}), "utf-8", []),
        ("-", f"id,title\n007,{DOG}\n", "utf-8", []),
    ],
)
def test_tables_as_users_save_them(taiyaku, shop, tmp_path, name, content, encoding, options):
    (tmp_path / name).write_bytes(content.encode(encoding))
    done = taiyaku("classify", "--file", name, *options, "--db", shop.path, cwd=tmp_path, input=content)
    assert [(row["id"], row["category_id"]) for row in table(done)] == [("007", "E1")]


def test_a_text_file_has_an_item_on_each_line(taiyaku, shop, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"{DOG}\r\n\r\n金魚の餌\r\n".encode("cp932"))
    rows = table(taiyaku("classify", "--file", tmp_path / "a.txt", "--db", shop.path))
    assert [(row["id"], row["category_id"]) for row in rows] == [("1", "E1"), ("3", "E4")]


def test_a_table_without_text_is_refused(taiyaku, shop, tmp_path):
    (tmp_path / "a.csv").write_text("id,price\n1,100\n")
    done = taiyaku("classify", "--file", tmp_path / "a.csv", "--db", shop.path, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "no column named text" in done.stderr
