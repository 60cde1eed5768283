"""The first page: what is due, and what was read lately."""

from starlette.responses import Response

from kb_web.visit import Visit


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
        mendable={each.path: name for name, each in base.broken().items() if visit.owner},
    )
