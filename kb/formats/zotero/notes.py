"""A Zotero note, which is HTML, as one bullet with its further paragraphs below it."""

import re
from collections.abc import Callable

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

from kb.model.text import printable


def note_as_bullet(html: str, picture: Callable[[str], str]) -> str:
    """`picture` gives the library's path for the key of an embedded image, or nothing."""
    soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for image in soup.find_all("img"):
        if path := picture(str(image.get("data-attachment-key", ""))):
            image.attrs = {"src": f"../{path}"}
        else:
            image.decompose()
    converter = MarkdownConverter(
        bullets="-", heading_style="atx", escape_asterisks=False, escape_underscores=False
    )
    lines: list[str] = []
    fenced = False
    for line in printable(converter.convert_soup(soup)).splitlines():
        is_fence = line.lstrip().startswith("```")
        if fenced or (line.startswith("|") and lines and lines[-1].lstrip(" -").startswith("|")):
            lines.append(f"    {line}".rstrip())
        elif re.match(r" *(?:-|\d+\.) ", line):
            lines.append(f"  {line.rstrip()}")
        elif line.strip("> \xa0"):
            lines.append("  - " + re.sub(r"^#+ (.*)", r"**\1**", line.strip()))
        fenced ^= is_fence
    if not lines:
        return ""
    first = lines.pop(0)[3:] if re.match(r"  - [^`|>]", lines[0]) else ""
    return "".join(f"{line}\n" for line in (f"- Note:{first}", *lines))
