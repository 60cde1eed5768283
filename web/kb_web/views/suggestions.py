"""Gaps and related items. They load after their pages, which need not wait for them."""

from starlette.responses import Response

from kb_web.visit import Visit

MOST_GAPS, MOST_RELATED = 5, 6
# Comparing texts holds the index, and so every grade. More items than this wait to be asked.
COMPARED_UNASKED = 2000


def gaps(visit: Visit) -> Response:
    return _uncompared(visit) or visit.page("parts/gaps.html", gaps=visit.base.gaps()[:MOST_GAPS])


def related(visit: Visit) -> Response:
    return _uncompared(visit) or visit.page(
        "parts/related.html", related=visit.base.related(visit["id"], MOST_RELATED)
    )


def compare(visit: Visit) -> Response:
    visit.base.compare()
    return visit.done("Compared. From now on, only what changes is compared again.")


def _uncompared(visit: Visit) -> Response | None:
    if (waiting := visit.base.uncompared()) > COMPARED_UNASKED:
        return visit.page("parts/uncompared.html", waiting=waiting)
    return None
