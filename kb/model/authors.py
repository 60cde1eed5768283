"""Lists of authors as people type them."""

import re
from collections.abc import Sequence

from kb.model import plain_words

OTHERS = re.compile(
    r"\b(?:(?:et|at)\.? ?al+\b\.?|(?:and|&) (?:others|colleagues)\b)|…|\.{3}", re.IGNORECASE
)
SUFFIX = re.compile(r"(?:Jr|Sr|II|III)\.?")


def split_authors(text: str) -> tuple[str, ...]:
    """`Cai and Schaubel` is two authors; `Lee, C. et al.` is one."""
    parts = re.split(r";|&|\band\b", " ".join(OTHERS.sub("", text).split()))
    groups = [group for part in parts if (group := part.strip(" ,"))]
    if len(groups) > 1 and all(re.fullmatch(r"[^, ]+, [^,]+", group) for group in groups):
        return tuple(groups)  # Lee, Changhee and Zame, William
    names: list[str] = []
    for group in groups:
        for place, part in enumerate(part.strip() for part in group.split(",")):
            if place and names and (is_initials(part) or SUFFIX.fullmatch(part)):
                names[-1] += f", {part}"
            elif plain_words(part):
                names.append(part)
    return tuple(names)


def surname(author: str) -> str:
    """`lee`, for `C. Lee`, `Lee, C.` and `Lee C` alike."""
    parts = author.partition(",")[0].split()
    names = [part for part in parts if not is_initials(part) and not SUFFIX.fullmatch(part)]
    return "".join(plain_words((names or parts or [""])[-1]))


def is_initials(text: str) -> bool:
    return text.isupper() and bool(re.fullmatch(r"(?:\w\.[ -]*)*\w\.?|\w\w|\w(?:[ -]\w)+", text))


def split_author_field(text: str) -> Sequence[str]:
    """As `split_authors`, where the text may also be a single name with a comma."""
    return [text] if re.fullmatch(r"[^, ]+, [^, ]+", text) else split_authors(text)  # Lee, Changhee
