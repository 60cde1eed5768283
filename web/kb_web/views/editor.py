"""Editing an item's file, with a preview."""

from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from starlette.responses import Response

from kb.errors import ChangedError, KbError, UsageError
from kb_web.addresses import address
from kb_web.devices import digest
from kb_web.visit import Visit

if TYPE_CHECKING:
    from kb.api.types import Page

SIDES = ("Question", "Answer")


def show(visit: Visit) -> Response:
    page = _read(visit)
    return visit.page("editor.html", page=page, text=page.text, was=digest(page.text), lines=None)


def save(visit: Visit) -> Response:
    """`was` is the digest of the text that the editor began with."""
    page, typed = _read(visit), visit["text"]
    theirs = page.text.replace("\r\n", "\n")
    if typed != theirs:
        if visit["was"] != digest(page.text):
            return _conflict(visit, page, typed, page.text)
        try:
            text = typed.replace("\n", "\r\n") if "\r\n" in page.text else typed
            visit.base.update(page.item.id, text=text, was=page.text)
        except ChangedError as changed:
            return _conflict(visit, page, typed, changed.text)
    return visit.done("Saved.", go=address("items", page.item.id))


def preview(visit: Visit) -> Response:
    path = visit["path"] or "cards/new.md"
    sides = (f"## {side}\n{visit[side.lower()]}\n" for side in SIDES if visit[side.lower()])
    text = visit["text"] or "\n".join(sides)
    try:
        item = visit.base.parse(text, path)
    except KbError as error:
        return visit.page("parts/preview.html", problem=str(error))
    return visit.page("parts/preview.html", problem="", item=item, path=path)


def add_picture(visit: Visit) -> Response:
    """Store a pasted picture, and give the Markdown that shows it in the file at `path`."""
    above = "../" * (visit["path"].count("/") or 1)
    added = (visit.base.add_media(str(f.filename), f.file.read()) for f in visit.files("picture"))
    return visit.done(markdown="\n\n".join(f"![]({above}{path})" for path in added))


def _read(visit: Visit) -> "Page":
    page = visit.base.read(visit["id"])
    if page.item.path is None:
        raise UsageError(f"{page.item.id} is one of kb's methods, and has no file to edit.")
    return page


def _conflict(visit: Visit, page: "Page", typed: str, stored: str) -> Response:
    """Both versions, line by line, and an editor that starts with the lines of both."""
    ours, theirs = typed.splitlines(), stored.splitlines()
    lines: list[tuple[str, str]] = []
    for change, start, end, their_start, their_end in SequenceMatcher(
        None, ours, theirs
    ).get_opcodes():
        if change != "equal":
            lines += (("theirs", line) for line in theirs[their_start:their_end])
        lines += (("both" if change == "equal" else "yours", line) for line in ours[start:end])
    both = "".join(f"{line}\n" for _, line in lines)
    return visit.page("editor.html", page=page, text=both, was=digest(stored), lines=lines)
