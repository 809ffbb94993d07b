"""Write the lists of exceptions to the spelling rules: `python tools/make_spelling_lists.py`.

Keys are stored, so a change of a list needs a new format of the database and of the compiled dictionary.
"""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from jaconv import kata2hira
from wordfreq import iter_wordlist, zipf_frequency

from taiyaku import spelling
from taiyaku.db import jamdict

# Not those of Latin plurals, which are often other words too: media, tori.
PLURAL_ENDINGS = ("s", "men", "children", "feet", "teeth", "mice", "geese")
LEAST_ZIPF = 2.0  # once in ten million words


def japanese() -> Iterator[str]:
    """The spellings that turn into another word of JMdict when they lose their okurigana or last long vowel."""
    readings: dict[str, dict[str, bool]] = defaultdict(dict)  # of each spelling, and whether it is common so
    glosses: dict[str, set[str]] = defaultdict(set)
    for word, reading, senses, common, is_name in jamdict.builtin_entries():
        if is_name:
            break
        word, heard = spelling.normalise(word).replace("・", ""), kata2hira(reading)
        readings[word][heard] = common or readings[word].get(heard, False)
        for written in (word, reading):
            glosses[written] |= {gloss.lower() for texts, _ in senses for gloss in texts}
    for word in readings:
        if spelling.FINAL_LONG_VOWEL.search(word) and word[:-1] in glosses:
            meanings, others = ({text.split(" (")[0] for text in glosses[each]} for each in (word, word[:-1]))
            if meanings.isdisjoint(others):
                yield word
        for kana in spelling.INNER_OKURIGANA.finditer(word):
            around = word[kana.start() - 1 : kana.end() + 1]
            for bare in (around[::2], word[: kana.start()] + word[kana.end() :]):
                if _is_read_without(kana[0], readings.get(bare, {})):
                    yield around


def _is_read_without(kana: str, readings: dict[str, bool]) -> bool:
    """Whether the readings of a spelling, or its common ones if it has any, all lack this kana."""
    usual = [reading for reading, common in readings.items() if common] or list(readings)
    return bool(usual) and not any(kana in reading[1:-1] for reading in usual)


def english() -> Iterator[str]:
    """The words of which the rule does not give the singular, each with its singular."""
    lemmas: dict[str, dict[str, list[str]]] = defaultdict(dict)
    with gzip.open(str(files("lemminflect") / "resources" / "lemma_lu.csv.gz"), "rt", encoding="utf-8") as table:
        for word, part, forms in csv.reader(table):
            lemmas[word][part] = [form for form in forms.split("/") if form.isalpha() and form.islower()]
    for word, parts in lemmas.items():
        ruled, nouns = spelling.regular_singular(word), parts.get("noun", [])
        if not (word.isalpha() and word.islower()) or (not nouns and (len(word) < 4 or word[-1] != "s")):
            continue
        fitting = nouns or next(iter(parts.values()))
        if not fitting or (ruled in parts.get("verb", ()) and fitting == [word]):  # travels
            continue
        # Of cookie and cooky, or axe and axis, the one that the plural starts with, and then the commoner.
        singular = max(fitting, key=lambda form: (form != word, word.startswith(form), _zipf(form)))
        if singular == word != ruled:  # physics
            yield word
        elif singular not in (word, ruled) and word.endswith(PLURAL_ENDINGS):
            yield f"{word}\t{singular}"
    # The lexicon lacks such words as selfies and CPUs.
    for word in iter_wordlist("en"):
        if _zipf(word) < LEAST_ZIPF:
            break
        if len(word) > 3 and word[-1] == "s" and word[-2] != "s" and word.isalpha() and word not in lemmas:
            ruled = spelling.regular_singular(word)
            forms = [word[:-1], word[:-2]] if word.endswith(("oes", "uses")) else [word[:-1]]
            singular = max(forms, key=_zipf)
            if _zipf(singular) > max(_zipf(word), _zipf(ruled)) and (ruled != word or singular not in lemmas):
                yield f"{word}\t{singular}"


def _zipf(word: str) -> float:
    return zipf_frequency(word, "en")


def write(name: str, credit: str, lines: Iterable[str]) -> None:
    head = f"# Written by tools/make_spelling_lists.py, from {credit}."
    text = "".join(f"{line}\n" for line in [head, *sorted(set(lines))])
    Path(spelling.__file__).with_name(name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write("japanese.txt", "JMdict (EDRDG, CC BY-SA 4.0)", japanese())
    write("english.txt", "LemmInflect's lexicon (MIT) and wordfreq (CC BY-SA 4.0)", english())
