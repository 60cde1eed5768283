"""The table of a query, and tidying what it lists."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from kb.errors import UsageError
from kb.model import split_cloze
from kb_web.templating import counted
from kb_web.visit import Visit

if TYPE_CHECKING:
    from kb.api.types import Found

ROWS = 100
# A row that has nothing in a column comes last, whichever way it is sorted.
SORTS: "dict[str, Callable[[Found], Any]]" = {
    "title": lambda item: item.title.casefold(),
    "id": lambda item: re.sub(r"\d+", lambda digits: digits[0].zfill(16), item.key),
    "type": lambda item: item.type,
    "tags": lambda item: ", ".join(item.tags).casefold(),
    "year": lambda item: item.year,
    "read": lambda item: item.read,
    "due": lambda item: item.due,
    "reviews": lambda item: item.reviews,
}


def show(visit: Visit) -> Response:
    try:
        items, remarks = visit.base.query(*visit.expression), visit.base.hints(*visit.expression)
    except UsageError as error:
        items, remarks = [], [str(error)]
    if value := SORTS.get(visit["sort"].removeprefix("-")):
        filled = sorted(filter(value, items), key=value, reverse=visit["sort"].startswith("-"))
        items = filled + [item for item in items if not value(item)]
    pages = max(-(-len(items) // ROWS), 1)
    page = min(max(visit.number("page"), 1), pages)
    return visit.page(
        "library.html",
        items=items[(page - 1) * ROWS : page * ROWS],
        shown=[name for name in SORTS if any(map(SORTS[name], items))],
        total=len(items),
        has_cards=any(item.type == "card" for item in items),
        remarks=remarks,
        page=page,
        pages=pages,
    )


def duplicates(visit: Visit) -> Response:
    return visit.page("duplicates.html", pairs=visit.base.duplicates()[:ROWS])


def removed(visit: Visit) -> Response:
    return visit.page("removed.html", items=visit.base.removed())


def tidy(visit: Visit) -> Response:
    """Apply one action to the chosen items, and offer the action that takes it back."""
    base, action, tag = visit.base, visit["action"], visit["tag"].strip()
    if not (chosen := visit.values("id")):
        raise UsageError("Choose some items first.")
    files = list(dict.fromkeys(split_cloze(item_id)[0] for item_id in chosen))

    def done(say: str, ids: list[str], opposite: str) -> Response:
        fields = [("action", opposite), ("tag", tag), *(("id", each) for each in ids)]
        return visit.done(say.format(counted(len(ids), "item")), undo=ids and ["/tidy", fields])

    if action in ("tag", "untag"):
        changed = base.set_tag(tag, files, action == "tag")
        if action == "tag":
            return done("Tagged {}.", changed, "untag")
        return done("Took the tag off {}.", changed, "tag")
    if action in ("suspend", "resume"):
        cards = [item_id for item_id in chosen if base.get(item_id).type == "card"]
        if action == "suspend":
            return done("Suspended {}.", [card.id for card in base.suspend(*cards)], "resume")
        return done("Resumed {}.", [card.id for card in base.resume(*cards)], "suspend")
    visit.require_owner("merge, remove or restore items")  # with them goes their code
    if action == "remove":
        return done("Removed {}.", [each.id for each in base.remove(*files)], "restore")
    if action == "restore":
        return done("Restored {}.", [base.restore(item_id) for item_id in files], "remove")
    if action == "merge" and len(files) == 2:
        keep, other = files
        base.merge(keep, other)
        return visit.done(f"Merged {other} into {keep}.")
    raise UsageError("Choose two items to merge." if action == "merge" else "Choose an action.")
