"""Japanese dates as English writes them. Word by word they would be "1996 year August twenty-first day"."""

import re
from bisect import bisect_left
from itertools import accumulate

from taiyaku.lexicon.glossing.words import Segment
from taiyaku.lexicon.text.corpus import Pos

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DATE = re.compile(r"(?<!\d)(?=\d)(?:(\d{1,4})年(?![間前後代]))?(?:(1[0-2]|[1-9])月(?:(\d{1,2})日)?)?")
_YEAR_DIGITS = 3  # a shorter number is a year of an era, or a length of time


def fold_dates(words: list[Segment]) -> list[Segment]:
    """Each date as one word, which has the surface of its unit."""
    bounds, folded, done = [0, *accumulate(len(word.surface) for word in words)], [], 0
    for date in _DATE.finditer("".join(word.surface for word in words)):
        (year, month, day), (first, end) = date.groups(), (bisect_left(bounds, edge) for edge in date.span())
        if date[0] and (bounds[first], bounds[end]) == date.span():
            year = f"year {year}" if year and len(year) < _YEAR_DIGITS else year
            text = " ".join(filter(None, [day, month and _MONTHS[int(month) - 1], year]))
            folded += [*words[done:first], Segment(date[0][-1], date[0][-1], Pos.NOUN, "", True, text)]
            done = end
    return folded + words[done:]
