import io

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku.files.prose.blocks import NoProseError
from taiyaku.files.prose.formats import read_prose
from taiyaku.files.prose.repeats import without_template


def read(content, suffix):
    return read_prose(io.BytesIO(content if isinstance(content, bytes) else content.encode()), f"a{suffix}", suffix)


def lines(content, suffix):
    return [block.text for block in read(content, suffix).blocks]


def test_every_block_of_a_page_is_kept_whole_with_its_kind_and_marks():
    page = read(
        """<title>Brewing — Tea Guide</title><div class="navheader"><a href="a.html">Prev</a></div>
        <h2><a id="brew"></a>Brewing<a class="headerlink" href="#brew">¶</a></h2>
        <p>Warm <span class="term"><b>the pot</b></span> first,
           as <a href="../ja/pots.ja.html#clay">this</a> shows.</p>
        <dl><dt>Green</dt><dd><p>Use cool water.</p><pre>brew --cool</pre>Then wait.</dd></dl>
        <div class="sidebar"><table><tr><td><img src="img/cup.png"><p>10³ ml</p></td></tr></table></div>
        <div role="navigation">Contents</div><footer>Tea Company</footer>""",
        ".html",
    )
    assert page.title == "Brewing"
    assert [block[:3] for block in page.blocks] == [
        ("Warm the pot first, as this shows.", "p", (">pots#clay",)),
        ("Green", "i", ()),
        ("Use cool water.", "p", ()),
        ("Then wait.", "p", ()),
        ("10³ ml", "c", (">cup",)),
    ]


def test_only_the_main_region_is_read_where_a_page_marks_one():
    assert lines("<div>Menu</div><main><p>Text.</p><aside>A note.</aside></main>", ".html") == ["Text.", "A note."]


def test_a_wrapper_with_a_misleading_name_keeps_its_text():
    assert lines('<div class="nav"><h1>Tea</h1><p>Text.</p></div>', ".html") == ["Text."]


def test_a_template_goes_and_a_paragraph_that_pages_share_stays():
    pages = [
        read(f"<div class=top>Tea Shop</div><p>Boil water.</p><p>Add {tea} tea, and wait.</p>", ".html")
        for tea in ("green", "black", "white", "red")
    ]
    assert without_template(pages)[1].text == "Boil water.\nAdd black tea, and wait."


@pytest.mark.parametrize("suffix", [".html", ".md", ".txt"])
def test_a_line_break_between_japanese_characters_is_nothing(suffix):
    assert lines("急須にお湯とティーバッ\nグを入れて待ちます。", suffix) == [
        "急須にお湯とティーバッグを入れて待ちます。"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Opening hours\nWe open at nine.", ["Opening hours", "We open at nine."]),
        ("緑茶\n紅茶\n麦茶", ["緑茶", "紅茶", "麦茶"]),
        ("Bring these:\n* a pot\n* two cups", ["Bring these:", "a pot", "two cups"]),
        (
            "Tea\n===\n\nThe leaves are picked in spring on the hills near\nUji, and steamed.\nThey keep.",
            ["Tea", "The leaves are picked in spring on the hills near Uji, and steamed.", "They keep."],
        ),
    ],
)
def test_only_wrapped_lines_of_plain_text_are_joined(text, expected):
    assert lines(text, ".txt") == expected


def test_the_marks_of_site_generators_are_not_text():
    page = read(
        """---\ntitle: "Tea: a guide"\n---\nimport {Tab, Tabs} from '@site/tabs';\n
:::tip[Heat]\nWarm the pot.\n:::\n
!!! warning "Hot"\n\n    Hold the lid.\n\n    ??? note\n        Use a cloth.\n
## Serving {#serving}\n\n> [!NOTE]\n> Pour slowly.\n\nimport duty is extra.\n\n```\nbrew\n```\n""",
        ".mdx",
    )
    assert page.title == "Tea: a guide"
    assert page.text.split("\n") == [
        *("Heat", "Warm the pot.", "Hot", "Hold the lid.", "Use a cloth.", "Serving", "Pour slowly."),
        "import duty is extra.",
    ]


@pytest.mark.parametrize(
    ("front", "title"),
    [('+++\ntitle = "Tea"\n+++', "Tea"), ("---\ntitle: 007\n---", "007"), ("---\ntitle: [\n---", "")],
)
def test_front_matter(front, title):
    page = read(f"{front}\nText.", ".md")
    assert (page.title, page.text) == (title, "Text.")


def test_a_word_file_with_a_table_a_footnote_and_tracked_changes():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "社外秘"
    document.add_heading("お茶の入れ方")
    paragraph = document.add_paragraph("お湯を")
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {namespace}><w:r><w:delText>捨て</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {namespace}><w:r><w:t>注ぎます。</w:t></w:r></w:ins>"))
    document.add_table(1, 2).cell(0, 1).text = "八十度"
    note = "<w:footnote><w:p><w:r><w:t>玉露は六十度。</w:t></w:r></w:p></w:footnote>"
    blob = f"<w:footnotes {namespace}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, blob, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(stream := io.BytesIO())
    prose = read(stream.getvalue(), ".docx")
    assert (prose.title, [block[:2] for block in prose.blocks]) == (
        "お茶の入れ方",
        [("お湯を注ぎます。", "p"), ("八十度", "c"), ("玉露は六十度。", "p")],
    )


def pdf(*pages):
    """Each page is a list of (height from the top, size, text)."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    stream = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), PdfPages(stream) as file:
        for page in pages:
            figure = Figure((6, 10))
            for down, size, text in page:
                figure.text(0.1, 1 - down / 720, text, size=size)
            file.savefig(figure)
    return stream.getvalue()


def test_paragraphs_of_a_pdf_are_rebuilt_across_pages_without_running_heads():
    first = [
        "The leaves are picked in spring, and then they are",
        "steamed at once, so that they stay green for a long",
        "time.",
    ]
    second = [
        "A good pot is made of clay, and has a side handle",
        "that stays cool while the water inside is still very",
    ]
    prose = read(
        pdf(
            [
                (20, 10, "Tea Guide 1"),
                (60, 18, "Green tea"),
                *((90 + 12 * row, 10, text) for row, text in enumerate(first)),
                *((140 + 12 * row, 10, text) for row, text in enumerate(second)),
            ],
            [(20, 10, "Tea Guide 2"), (60, 10, "hot.")],
        ),
        ".pdf",
    )
    assert prose.title == "Green tea"
    assert prose.text.split("\n") == [" ".join(first), " ".join([*second, "hot."])]


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [(b"%PDF-1.4 cut", ".pdf", "damaged"), (pdf([]), ".pdf", "OCR"), (b"PK\3\4", ".docx", "not a Word file")],
    ids=["cut", "scan", "word"],
)
def test_a_file_without_prose_names_the_cause(content, suffix, cause):
    with pytest.raises(NoProseError, match=cause):
        read(content, suffix)


PIECES = [
    "<p>",
    "</p>",
    "<li>",
    "<pre>",
    "<h1>",
    "<a id='a b'>",
    "\n",
    "\n\n",
    "---",
    ":::",
    "!!! a\n",
    "* ",
    "茶",
    "tea. ",
    " ",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([".html", ".md", ".txt"]))
def test_the_structure_has_a_line_for_each_line_of_text(source, suffix):
    prose = read(source, suffix)
    assert all(block.text and block.text == block.text.strip() for block in prose.blocks)
    assert prose.structure.count("\n") == prose.text.count("\n")
