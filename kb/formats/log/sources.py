"""The line that names a paper, book, post, talk or course."""

import re

from kb.formats.log.cards import DATE
from kb.formats.log.dates import YEAR, read_date
from kb.formats.log.fields import HASHTAG, with_identifiers, with_tags
from kb.formats.log.inline import Line
from kb.formats.log.names import LABEL, VENUE, people, title_start
from kb.formats.log.notes import note
from kb.formats.log.outline import Node
from kb.formats.log.titles import cut, read_marks, source_title_end
from kb.model import Item
from kb.model.authors import OTHERS, split_authors

# Roe, J. & Doe, A. (1999). The title. The journal.
CITATION = re.compile(
    rf"(?P<authors>[^():]+)\((?P<year>{YEAR})[a-z]?\)[.,:]? "
    r"(?P<title>\w.+?(?:(?<!\bvs)[.?](?= )|$))"
)
LEADS_ON = re.compile(r"\b(?:of|with|in|to|the|for|using|uses?|and|on|an?|about|try|see)$", re.I)
CODE_TAGS = re.compile(r"(?:[ ,]{0,3}`[^`\n]{1,40}`){1,30}")
NOTE_FILE = re.compile(r"(?i)(?!\w+://).*(?:\.md|\.ipynb|/[^.]*)(?:#.*)?|#.*")


def read_source(item: Item, line: Line) -> tuple[Item, list[Node]]:
    """The source, and as a note whatever else its line says."""
    item, line = _without_code_tags(*read_marks(item, _without_badges(line)))
    item, line, before = _without_prefix(item, line)
    cited = CITATION.match(line.text)
    if cited and (OTHERS.search(cited["authors"]) or re.search(r"&|, \w\.", cited["authors"])):
        item = item._replace(authors=split_authors(cited["authors"]), year=cited["year"])
        line = line.part(cited.start("title"))
        end = min(source_title_end(line), len(cited["title"]))
    else:
        end = source_title_end(line)
    title, rest = cut(line, end)
    title = re.sub(r"^\[\[(?:[^][|]*\|)?([^][]+)\]\]$", r"\1", title)
    item = item._replace(title=title or line.text.strip())
    if line.part(0, end).is_struck():
        item = item._replace(status="struck out")
    item = _with_links(_with_citation(item, rest), line, end)
    item = with_tags(item, " ".join(re.findall(rf"(?<!\S){HASHTAG}", rest.text)))
    if named := re.match(rf"(?i)\W*(?:\b{YEAR}\W+)?((?:doi|arxiv|10\.)\S* ?\S*)", rest.text):
        item = with_identifiers(item, named[1])
    others = [link for link in line.part(0, end).links() if link.address != item.url]
    notes = [note(link.address) for link in others]
    if all(link.address == item.url for link in line.part(0, end).links()) and end < len(line.text):
        rest = _without_own_link(item, line, end, rest)
    return item, notes + [
        note(part) for part in (before, rest.markdown()) if _says_more(item, part)
    ]


def _without_own_link(item: Item, line: Line, end: int, rest: Line) -> Line:
    """What follows the title inside its link is plain text."""
    if any(link.start < end < link.end for link in line.links()):
        return rest._replace(spans=[s for s in rest.spans if s.start or s.address != item.url])
    return rest


def _without_badges(line: Line) -> Line:
    """A badge is dropped, and one that is a link becomes the word `link`."""
    for image in reversed([span for span in line.spans if span.kind == "image"]):
        around = [s for s in line.spans if s.kind == "link" and s[1:3] == image[1:3]]
        line = line.without(image.start, image.end)
        line = line._replace(spans=[span for span in line.spans if span.start < span.end])
        for link in around:
            added = link._replace(start=len(line.text) + 2, end=len(line.text) + 6)
            line = Line(f"{line.text} [link]", [*line.spans, added])
    return line


def _without_code_tags(item: Item, line: Line) -> tuple[Item, Line]:
    """`code` is a tag beside a link, after punctuation or at the end, but not in a sentence."""
    for run in reversed(list(CODE_TAGS.finditer(line.text))):
        before, after = line.text[: run.start()], line.text[run.end() :]
        inside = any(s.kind != "code" and s.start < run.end() <= s.end for s in line.spans)
        beside = any(s.end == run.start() or s.start == run.end() + 1 for s in line.links())
        closing = before and not re.search(r"\w", after) and not LEADS_ON.search(before)
        if not inside and (beside or closing):
            item = with_tags(item, run[0].replace("`", ","))
            line = line.without(*run.span())
    return item, line


def _without_prefix(item: Item, line: Line) -> tuple[Item, Line, str]:
    """Also the prefix itself. A date there is the day of reading."""
    if (date := DATE.match(line.text)) and line.text[date.end() :]:
        item = item._replace(read=read_date(date[0]), status=item.status or "read")
        line = line.part(date.end())
    start = title_start(line)
    prefix = line.part(0, start).markdown().rstrip(' :,|-–—"“')
    if year := re.search(rf"\b{YEAR}\b", prefix):
        item = item._replace(year=year[0])
    if re.search(r"[.,]", prefix):
        item = item._replace(authors=people(re.sub(rf"\(?{YEAR}\)?", "", prefix)))
    return item, line.part(start), prefix


def _with_links(item: Item, line: Line, end: int) -> Item:
    """A link in a remark (`builds on [this](…)`) is some other work's; a `[pdf]` is this one's."""
    for link in line.links()[:50]:
        label = line.text[link.start : link.end]
        own = not item.url and bool(re.fullmatch(r"(?i)\W*(?:pdf|paper|arxiv|doi|link)\W*", label))
        own = own or (
            not item.url and label == link.address and line.text[: link.start][-2:] == ". "
        )
        if NOTE_FILE.fullmatch(link.address) and not link.address.startswith("www."):
            continue
        opens_line = line.text[: link.start].endswith("\n") and " " not in label and not item.url
        if own or opens_line or not _says_more(item, line.text[end : link.start]):
            item = with_identifiers(item._replace(url=item.url or link.address), link.address)
    return item


def _with_citation(item: Item, line: Line) -> Item:
    """Read `(1999)`, `(Graf et al., 1999)` or `by Graf and Schmoor` after a title."""
    rest = line.text
    if cited := re.match(rf"(?:by [^()]*)?\(([^()]*[ ,])?({YEAR})\)", rest):
        item = item._replace(year=cited[2])
        if cited[1] and (OTHERS.search(cited[1]) or "&" in cited[1]):
            item = item._replace(authors=split_authors(cited[1]))
    if by := re.match(r"by ([^\d()\[\]:—\n]+?)(?:\s[-–]\s|[\d(\[—\n]|$)", rest):
        item = item._replace(authors=split_authors(by[1]))
    if year := re.search(
        rf"(?:^|[(\[]|[,.] |(?={VENUE})\D+)({YEAR})(?=[-.,)\]]|\s*(?:$|[(\[]))", rest
    ):
        item = item._replace(year=item.year or year[1])
    plain = line.part(0, min((link.start for link in line.links()), default=None)).text
    names = re.split(r"[(\[\n]|(?<=\w\w)\. ", re.sub(rf"^\({YEAR}\)\W*", "", plain))[0]
    if re.search(r"[.,&]| and ", names.rstrip(" .,")) or OTHERS.search(names):
        item = item._replace(authors=item.authors or people(names))
    return item


def _says_more(item: Item, text: str) -> bool:
    """Whether the text has a word that is not in the item's fields."""
    for known in filter(None, (item.url, item.doi, item.arxiv, item.year, *item.authors)):
        text = text.replace(known, " ")
    return bool(re.search(r"\w", re.sub(rf"(?i)\b(?:{LABEL}|by|and)\b", "", OTHERS.sub("", text))))
