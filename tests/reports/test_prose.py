"""Pages and reports read Markdown alike: they lose no sign, and their work is bounded."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from unswayed.pages import prose as page_prose
from unswayed.reports import as_markdown, prose
from unswayed.reports.outline import Paragraph, Prose

COMMONMARK = MarkdownIt("commonmark").enable("table")
DOORS = {
    "page": page_prose.markdown,
    "html": prose.html,
    "md": lambda text: COMMONMARK.render(as_markdown.blocks([Prose(text)])),
}


@pytest.fixture(params=DOORS)
def render(request):
    return lambda text: str(DOORS[request.param](text))


def read(shown):
    return html.unescape(re.sub("<[^>]+>", "", shown)).strip()


@pytest.mark.parametrize(
    "text",
    [
        r"\(3*400 + 2*150\)",
        r"So \[a *b* c \\ d\] and $$x_1 *y* \{z\}$$ and $a^* \, b^*$.",
        "3*400 + 2*150 and a*b + c*d and (a+b)*(c+d)*(e)",
        "2**10 + 3**4, f(*args, **kwargs) and 2**(n-1)",
        "长*宽*高",
        "COUNT(*) and COUNT(*), src/*/a/*/b, **/*.py, *.js and test_*.py",
        "__init__.py calls snake_case_name and __main__",
        r"C:\\share\.git matches \d+\.\d+",
        "\\[\na\n+ b\n- c\n\\]",
        "| a | b |\n|---|---|\n| the size |x| | last |",
    ],
)
def test_no_sign_that_was_written_is_lost(render, text):
    assert read(render(text)) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**建议：**先", "<strong>建议"),
        ("これは**「重要」**です", "重要"),
        ("**중요(x)**입니다", "<strong>중요"),
        ("先用**Redis**做，共**3**个", "<strong>Redis</strong>做，共<strong>3</strong>"),
        ("**Note:** *one* (_two_), ***three***.", "<strong>Note:</strong> <em>one</em> (<em>two"),
        ("**3*4 = 12**", "<strong>3*4 = 12</strong>"),
        ('**"a"**/**`b`**', "<strong><code>b</code></strong>"),
    ],
)
def test_emphasis_is_shown_without_its_stars(render, text, shown):
    assert shown in render(text) and "<strong>" in render(text) and "**" not in render(text)


def test_a_cell_may_break_its_line_and_hold_no_other_html(render):
    shown = render("| a |\n|---|\n| one<br>two<BR/>`<br> \\| x` <br onclick=x> <b>b</b> |")

    assert len(re.findall("<br ?/?>", shown)) == 2 and shown.count("<td") == 1
    assert "<code>&lt;br&gt; | x</code> &lt;br onclick=x&gt; &lt;b&gt;" in shown


@pytest.mark.parametrize("code", ["retry()", "List<T>", "a[0] | b", "__init__", r"C:\x", "@me"])
def test_inline_code_in_a_concern_is_code(code):
    concern = f"Is `{code}` safe at 3*4 or *this*?"
    expected = f"Is <code>{html.escape(code)}</code> safe at 3*4 or *this*?"

    assert prose.words_html(concern) == expected
    assert expected in COMMONMARK.render(as_markdown.blocks([Paragraph(concern)]))


TABLE = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250 + "\n"
VAST = {
    "links": f"[a]: https://example.com/{'x' * 100_000}\n\n" + "[a] " * 5000,
    "titles": f'[a]: /x "{"x" * 100_000}"\n\n' + "[a] " * 5000,
    "tables": TABLE * 10,
    "one table": TABLE,
    "quotes": ">" * 5000 + " end",
    "emphasis": "*a " * 2000 + "b* " * 2000,
}


@pytest.mark.parametrize("name", VAST)
def test_a_text_past_the_bound_is_shown_whole_and_plain(render, name):
    shown = render(VAST[name])

    assert len(shown) < 5 * len(VAST[name]) and read(shown).split() == VAST[name].split()


def test_an_ordinary_text_of_the_greatest_length_is_within_the_bound():
    part = (
        "## Costs\n\nWe move **billing** to `events`, as [a plan](https://example.com/a) says.\n\n"
        "- One step, which takes a day.\n- Another, for the team.\n\n"
        "| Item | Cost |\n|---|---|\n| Queue | 400 |\n| Disk | 150 |\n\n"
    )
    copies = 200_000 // len(part)

    assert page_prose.markdown(part * copies).count("<table>") == copies
