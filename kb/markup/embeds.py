"""Pictures in a note: `![a chart](charts/a.png)`, and Obsidian's `![[a.png|300]]`."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import unquote

from kb.markup.links import CODE
from kb.markup.media import PICTURES, SOUNDS
from kb.model import plain_words

EMBED = re.compile(
    rf"{CODE}|!\[\[(?P<name>[^\[\]|#\\\n]+)(?:\\?[|#][^\[\]\n]*)?\]\]"
    r"|!\[(?P<alt>[^\[\]\n]*)\]\(<?(?P<path>(?:[^()<>\"\n]|\([^()\n]*\))+)>?"
    r"(?P<title> ?\"[^\"\n]*\")?\)",
    re.MULTILINE,
)
DIGEST = re.compile(r"-(?:[0-9a-f]{12}|missing)$")  # ends the name of a file in media/


def with_pictures(text: str, address: Callable[[str], str]) -> str:
    """The text with each local picture or sound at its new `address`, if that gives one."""

    def moved(embed: re.Match[str]) -> str:
        target = (embed["name"] or embed["path"] or "").strip()
        is_local = target.lower().endswith(PICTURES + SOUNDS) and not re.match(r"\w\w+:|//", target)
        if not (new := is_local and address(target)):
            return embed[0]
        title = f" {embed['title'].strip()}" if embed["title"] else ""
        return f"![{embed['alt'] or ''}]({new}{title})"

    return EMBED.sub(moved, text) if "![" in text else text


def picture_name(target: str) -> str:
    """What a picture is called, wherever it lies: `fig-1` for `charts/Fig 1.png` and its copy."""
    stem = DIGEST.sub("", PurePosixPath(unquote(target)).stem)
    return re.sub("[+#]", "", "-".join(plain_words(stem)))[:50].strip("-") or "picture"
