"""Search in plain words: as a page, and as the list that follows the typing."""

from typing import TYPE_CHECKING

from starlette.responses import Response

from kb_web.visit import Visit

if TYPE_CHECKING:
    from kb.api.types import Hit


def show(visit: Visit) -> Response:
    found = _found(visit, 40)
    return visit.page("search.html", hits=found, remarks=visit.base.search_hints(visit["q"]))


def hits(visit: Visit) -> Response:
    recent = [] if visit["q"].strip() else visit.base.recent()
    return visit.page("parts/hits.html", hits=_found(visit, 8), recent=recent)


def _found(visit: Visit, limit: int) -> "list[Hit]":
    text = visit["q"]
    return visit.base.search(text, limit, prefix=not text.endswith(" ")) if text.strip() else []
