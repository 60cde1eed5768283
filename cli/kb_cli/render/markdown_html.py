"""The Markdown that kb shows, as HTML in which nothing runs or loads."""

from collections.abc import Iterator, Sequence
from html import escape

from markdown_it.token import Token

from kb.graph.export import web_address
from kb.markup.links import links_in
from kb.model import key
from kb_cli.render.latex import to_unicode
from kb_cli.render.markdown_syntax import parser


def to_html(markdown: str) -> str:
    """Only the parser's own tags get through, and no attribute but a checked address."""
    return "".join(_html(parser().parse(markdown)))


def _html(tokens: Sequence[Token]) -> Iterator[str]:
    closers = []
    for token in tokens:
        match token.type:
            case "inline":
                yield from _html(token.children or ())
            case "text":
                yield from _with_links(token.content)
            case "link_open":
                target = str(token.attrs["href"])
                address = web_address(target)
                yield f'<a href="{escape(address)}">' if address else ""
                closers.append("</a>" if address else f" ({escape(target)})")
            case "link_close":
                yield closers.pop()
            case _:
                yield _element(token)


def _element(token: Token) -> str:
    match token.type:
        case "softbreak":
            return "\n"
        case "code_inline":
            return f"<code>{escape(token.content)}</code>"
        case "fence" | "code_block" if token.info.strip() != "math":
            return f"<pre>{escape(token.content)}</pre>"
        case "math":
            return f'<span class="math">{escape(to_unicode(token.content))}</span>'
        case "fence" | "math_block" | "math_display":
            return f'<span class="math display">{escape(to_unicode(token.content))}</span>'
        case "image":
            return escape(f"[image: {token.content or token.attrs['src']}]")
        case "ordered_list_open":
            return f'<ol start="{int(token.attrs.get("start", 1))}">'
    if token.hidden or not token.tag:
        return escape(token.content)
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"


def _with_links(text: str) -> Iterator[str]:
    """The page turns each `data-key` that it has a node for into a link."""
    done = 0
    for link in links_in(text):
        bare = link.bracketed and text.startswith("]]", link.end)
        yield escape(text[done : link.start - 2 * bare])
        yield f'<span data-key="{escape(key(link.id))}">{escape(link.id)}</span>'
        done = link.end + 2 * bare
    yield escape(text[done:])
