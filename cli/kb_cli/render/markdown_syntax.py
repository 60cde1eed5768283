"""The Markdown that kb shows: CommonMark with tables and formulas, and without HTML."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

BODY = r"(?:\\.|[^$`\\])"
FORMULA = re.compile(
    rf"""
      \$\$ (?P<display>{BODY}+) \$\$
    | \\\[ (?P<bracketed>(?:(?!\\\[){BODY})+?) \\\]
    | \\\( (?P<inline>(?:(?!\\\(){BODY})+?) \\\)
    # Dollars hug a formula and no digit follows it, which rules out prices and $HOME/$USER.
    | \$ (?!\s) (?P<hugged>{BODY}+) (?<![\s/:]) \$ (?!\d)
    | \$ [ ] (?=[^$]*[\\^_=]) (?P<spaced>{BODY}+) [ ] \$ (?![ ]?\w*\d)
    """,
    re.VERBOSE | re.DOTALL,
)
DEEPEST = 80  # the parser drops what is nested deeper
FENCES = {"$$": "$$", r"\[": r"\]"}


class Parser(MarkdownIt):
    """Link targets are only ever shown, so they stay as typed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def parser() -> MarkdownIt:
    markdown = Parser("commonmark", {"html": False, "maxNesting": DEEPEST + 1})
    # As a reference, a line such as `[1]: Graf` would vanish.
    markdown.disable("reference")
    markdown.inline.ruler.before("escape", "math", _inline_math)
    markdown.block.ruler.before("fence", "math", _block_math, {"alt": ["paragraph"]})
    return markdown.enable("table")


def _inline_math(state: StateInline, silent: bool) -> bool:
    match = FORMULA.match(state.src, state.pos, state.posMax)
    if not match or not match.lastgroup:
        return False
    kind, source = match.lastgroup, match[match.lastgroup]
    if kind == "bracketed" and re.fullmatch(r"\w[\w ,.–-]*", source):
        return False  # a citation with its brackets escaped
    if not silent:
        display = kind in ("display", "bracketed")
        state.push("math_display" if display else "math", "", 0).content = source
    state.pos = match.end()
    return True


def _block_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A displayed formula of several lines, any of which could pass for a list item or a rule."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()

    closing = FENCES.get(line(start)[:2])
    if not closing or closing in line(start)[2:]:
        return False
    stops = (n for n in range(start + 1, end) if closing in line(n) or not line(n))
    last = next(stops, None)
    if last is None or not line(last).endswith(closing):
        return False
    if not silent:
        source = "\n".join(line(number) for number in range(start, last + 1))
        state.push("math_block", "", 0).content = source[2:-2]
        state.line = last + 1
    return True
