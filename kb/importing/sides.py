"""A card's question and answer: writing an outside text there, and their three-way merge."""

import re
from functools import lru_cache
from itertools import accumulate

from kb.markup.sections import card_body, contained, split_card

_split = lru_cache(maxsize=16)(split_card)  # one merge asks about the same few texts many times


def deck_body(question: str, answer: str, notes: str = "") -> str:
    body = card_body(contained(question), contained(answer))
    return f"{body}\n## Notes\n\n{contained(notes)}\n" if notes else body


def merge_sides(ours: str, base: str, theirs: str) -> tuple[str, list[str], list[str]]:
    """The merged body, the sides that changed, and those in which the user's own text stays."""
    changed: list[str] = []
    overruled: list[str] = []
    if theirs in (base, ours):
        return ours, changed, overruled
    for side in ("question", "answer", "notes"):
        mine, old, new = (getattr(_split(body), side) for body in (ours, base, theirs))
        if new in (old, mine):
            continue
        if side == "notes" and old in mine:  # the user's own notes stand beside the deck's
            old, new = mine, (mine.replace(old, new, 1) if old else f"{mine}\n\n{new}").strip()
        merged = replaced(ours, side, new) if mine == old else None
        (changed if merged else overruled).append(side)
        ours = merged or ours
    return ours, changed, overruled


def replaced(body: str, side: str, new: str) -> str | None:
    """The body with one side rewritten, at the place where that changes nothing else."""
    before = _parts(body)
    old = before[side]
    if old:
        ends = accumulate(len(part) + len(old) for part in body.split(old)[:-1])
        places = [end - len(old) for end in ends]
    else:
        places = [heading.end() for heading in re.finditer(rf"(?im)^#+ *{side}.*\n?", body)]
    candidates = [
        body[:at] + (new if old else f"\n{new}\n") + body[at + len(old) :] for at in places
    ]
    if not old:  # a new section, in its usual place
        later = {"question": "answer|notes|code", "answer": "notes|code", "notes": "$^"}[side]
        at = found.start() if (found := re.search(rf"(?im)^#+ *(?:{later})\b", body)) else len(body)
        above = f"{body[:at].rstrip()}\n\n".lstrip()
        candidates.append(f"{above}## {side.title()}\n\n{new}\n" + f"\n{body[at:]}" * bool(found))
    for candidate in candidates:
        if _parts(candidate) == before | {side: new}:
            return candidate
    return None


def _parts(body: str) -> dict[str, str]:
    question, answer, notes, snippet, *_ = _split(body)
    code = snippet.code if snippet else ""
    return {"question": question, "answer": answer, "notes": notes, "code": code}
