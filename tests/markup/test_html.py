from html import escape
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.markup.html import HtmlRenderer


class Page(HtmlRenderer):
    def media_address(self, target):
        return f"/{target}"

    def item_link(self, item_id, label):
        return f'<a href="/item/{escape(item_id)}">{escape(label)}</a>'

    def code(self, source, language):
        return f"<pre>{escape(language)}: {escape(source)}</pre>"


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("$a<b$", '<p><span class="math">a&lt;b</span></p>'),
        ("```math\nx\n```", '<span class="math display">x\n</span>'),
        ("```r x\n1\n```", "<pre>r: 1\n</pre>"),
        ("![a](p.png)", '<p><img src="/p.png" alt="a"></p>'),
        ("[a](s.mp3)", '<p><audio controls src="/s.mp3"></audio></p>'),
        ("[[a#b|c]], card 4", '<p><a href="/item/a">c</a>, card <a href="/item/4">4</a></p>'),
        ("[*card 4*](https://a.org)", '<p><a href="https://a.org"><em>card 4</em></a></p>'),
        ("S[i](t) `[[a]]`", "<p>S[i](t) <code>[[a]]</code></p>"),
        ("7. a", '<ol start="7"><li>a</li></ol>'),
        ("|a|\n|-:|", '<table><thead><tr><th align="right">a</th></tr></thead></table>'),
    ],
)
def test_the_caller_says_how_things_are_written(markdown, html):
    assert Page().render(markdown).replace(">\n<", "><") == html


def test_by_default_nothing_loads():
    assert HtmlRenderer().render("![a](https://a.org/p.png) [[b]]") == "<p>[image: a] [[b]]</p>"


def test_deep_nesting_loses_nothing():
    assert "end" in HtmlRenderer().render("> " * 200 + "end")


PIECES = [
    *"\"'<>$`[]()\n ", "<script>", "<b onclick=x>", '" onclick="x', "[a](", "![a](", "[[", "]]",
    "javascript:x", "https://a.org/", ".mp3)", "```", "&lt;", "&quot;", "\n|-:|\n",
]  # fmt: skip


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_users_html_is_inert(text):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            assert tag not in ("script", "b")
            for name, value in attrs:
                assert name in ("class", "href", "src", "alt", "controls", "align")
                assert name not in ("href", "src") or value.startswith(("/", "https://"))

    for markdown in (text, f"![{text}](<{text}>) [a](<https://a.org/{text}>) ${text}$"):
        Reader().feed(Page().render(markdown))
