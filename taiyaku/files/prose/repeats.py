"""Leaving out what a site's template puts on every page."""

from collections import Counter
from collections.abc import Sequence

from taiyaku.files.prose.blocks import HEADING, Block, Prose

LEAST_PAGES = 3
# Among the page's own text, a block must be on this many pages, and on this share of them.
LEAST_PAGES_IN_BODY, SHARE_IN_BODY = 8, 0.9


def without_template(pages: Sequence[Prose]) -> list[Prose]:
    """Of one language's pages. A template's text is on most of them, in elements that hold little else.

    The second condition keeps the paragraphs that near-duplicate pages share.
    """
    total = sum(any(block.place for block in page.blocks) for page in pages)
    counts = Counter(key for page in pages for key in {(each.place, each.text) for each in page.blocks if each.place})
    repeated = {key for key, count in counts.items() if count >= LEAST_PAGES and 2 * count > total}
    balance: Counter[str] = Counter()  # of each place: its repeated blocks less its others
    for key, count in counts.items():
        balance[key[0]] += count if key in repeated else -count
    own_text = Counter[str]()
    for place, text in counts.keys() - repeated:
        own_text[place] += len(text)
    body = max(own_text, key=own_text.__getitem__, default=None)

    def is_template(block: Block) -> bool:
        key = block.place, block.text
        if key not in repeated or body is None:
            return False
        if balance[block.place] > 0 and block.place != body and block.kind != HEADING:
            return True
        return counts[key] >= max(LEAST_PAGES_IN_BODY, SHARE_IN_BODY * total)

    return [page._replace(blocks=[block for block in page.blocks if not is_template(block)]) for page in pages]
