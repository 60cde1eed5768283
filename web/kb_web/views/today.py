"""The first page: what is due, what was read lately, and what is unfinished."""

from starlette.responses import Response

from kb_web.visit import Visit

MOST_GAPS = 5


def show(visit: Visit) -> Response:
    base = visit.base
    session = base.review()
    return visit.page(
        "today.html",
        today=base.today(),
        size=base.size(),
        waiting=session.waiting,
        held_back=session.day.held_back,
        subjects=base.subjects(session.waiting),
        recent=base.recent(),
        problems=base.left_out(),
    )


def gaps(visit: Visit) -> Response:
    """Apart from the page, which need not wait for it."""
    return visit.page("parts/gaps.html", gaps=visit.base.gaps()[:MOST_GAPS])
