"""Telling a list of works from other bullets: remarks, tables of contents, a README's steps."""

import re
from itertools import groupby

from kb.errors import FileError
from kb.formats.citation import YEAR
from kb.formats.log.cards import starts_with_number
from kb.formats.log.fields import is_field
from kb.formats.log.layout import Placed, is_reference, place
from kb.formats.log.outline import Node, read_outline
from kb.formats.log.sections import is_bare_section

SCHOLARLY = re.compile(rf"(?i)arxiv|\b10\.\d{{4,9}}/|\bet al\b|[( ]{YEAR}\)|\.pdf\b")
LINKED = re.compile(r"(?<!!)\[[^][]*\](?:\((?!#)|\[)|\]\]|https?://|<a href=.[^#]")
CONTENTS = re.compile(r"[\W\d]*(?:\[[^][]*\]\(#[^)]*\).*|(?i:(?:table of )?contents)\W*)|\[\[#.*")
SENTENCE = re.compile(r"[.!:][*_]*$|^\*\*[^*]+(?::\*\*|\*\*:)")
READING = re.compile(r"(?i)\b(?:read(?:ing)?s?|bibliography|literature|awesome)\b")
MANUAL = re.compile(
    r"(?i)\W*(?:install(?:ation|ing)?|usage|requirements|getting started|quick ?start|set ?up)\W*"
)
HOUSEKEEPING = re.compile(r"contribut(?:e|ing|ors?|ions?)|licen[cs]e|acknowledge?ments?|contact")


def is_contents(node: Node) -> bool:
    """Whether a bullet only leads to a place in the same file."""
    return bool(CONTENTS.fullmatch(node.text[:500])) and "://" not in node.text


def points_to_a_work(node: Node) -> bool:
    """Whether a bullet has a link, a citation's marks, or fields."""
    lines = [*node.text.split("\n")[1:], *(child.text for child in node.children)]
    cited = LINKED.search(node.text) or SCHOLARLY.search(node.text) or node.is_row
    cited = cited or is_reference(node.text)
    return bool(cited) or any(is_field(line) or SCHOLARLY.search(line) for line in lines)


def works(nodes: list[Node], placed: list[Placed]) -> list[Placed]:
    """The bullets that are entries. Where no heading says so, they are judged by their company."""
    bullets = [(s, n) for s, n in placed if n.kind == "bullet" and not is_contents(n)]
    if all(section.named and section.kind != "post" for section, _ in bullets):
        return bullets  # spares the work below
    pointing = {id(node) for _, node in bullets if points_to_a_work(node)}
    mostly_linked = len(pointing) >= 5 and 2 * len(pointing) > len(bullets)
    for_reading = _says_reading(nodes) and not any(section.named for section, _ in bullets)
    found: list[Placed] = []
    for section, group in groupby(bullets, lambda bullet: bullet[0]):
        run = list(group)
        linked = [(s, node) for s, node in run if id(node) in pointing]
        if section.named and not (section.kind == "post" and _is_prose(run)):
            found += run
        elif any(map(HOUSEKEEPING.fullmatch, section.tags)):
            continue
        elif (section.kind or for_reading) and not mostly_linked and not _is_prose(run):
            found += run
        else:
            found += run if 2 * len(linked) > len(run) else linked
    return found


def _is_prose(run: list[Placed]) -> bool:
    """Whether most of the bullets are sentences, or `**Term:** what it means`."""
    return 2 * sum(bool(SENTENCE.search(node.text)) for _, node in run) > len(run)


def recognises(text: str) -> bool:
    """Whether the text is a log or a list of works, and not a document that has some bullets."""
    try:
        nodes = read_outline(text, "", is_bare_section).nodes
    except FileError:
        return True  # the reader names the line
    is_manual = any(node.kind == "heading" and MANUAL.fullmatch(node.text) for node in nodes)
    whole, says_reading = _size(nodes), _says_reading(nodes)
    placed = place(nodes)
    found = works(nodes, placed)
    share = _size([node for _, node in found]) / max(whole, 1)
    if any(section.kind == "card" and starts_with_number(node.text) for section, node in placed):
        return True
    if is_manual:
        return share > 0.7
    if any(section.named and section.kind not in ("post", "card") for section, _ in found):
        return True
    lines = (node.text for _, top in found for node in top.walk())
    cited = sum(bool(SCHOLARLY.search(line)) or is_field(line) for line in lines)
    if says_reading or any(section.kind for section, _ in found):
        return share > 0.3 or cited >= 10
    return share > 0.4 if cited else share > 0.6 and len(found) > 1


def _says_reading(nodes: list[Node]) -> bool:
    return bool(nodes and READING.search(nodes[0].text[:60]))


def _size(nodes: list[Node]) -> int:
    lines = (node for top in nodes for node in top.walk() if node.kind != "heading")
    return sum(len(node.text) for node in lines if not is_contents(node))
