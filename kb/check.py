"""What is wrong with a library: its files, links, history and snippets."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from kb.errors import Problem, did_you_mean
from kb.graph.plan import cycles, describe_cycle
from kb.index import Index
from kb.index.reviews import Reviews
from kb.library.document import Document
from kb.markup.links import links_in
from kb.markup.sections import Snippet
from kb.methods.catalog import drills, methods
from kb.model import Event, key
from kb.schedule import standing
from kb.snippets.runner import Run

MOST_HINTS = 20  # each compares its id with every other

# For each relation: the field of an item that declares it, the verb, and what it may point at.
RELATIONS = {
    "FROM": ("sources", "is from", "source", "NOT IN ('card', 'method')"),
    "REQUIRES": ("requires", "requires", "card", "= 'card'"),
    "LINKS_TO": ("links", "links to", "item", "!= 'method'"),
}


def problems(index: Index) -> list[Problem]:
    """Every fault and remark, by file and line."""
    found = [
        *index.problems(),
        *_broken_links(index),
        *_cycles(index),
        *_clashes(index),
        *_orphans(index),
        *_future_grades(index),
        *_unknown_drills(index),
    ]
    return sorted(found)


def _broken_links(index: Index) -> Iterator[Problem]:
    broken = 0
    for relation, (field, verb, noun, types) in RELATIONS.items():
        known = dict(index.rows(f"SELECT key, id FROM items WHERE type {types}"))
        sql = "SELECT path, end FROM edges JOIN items ON key = start WHERE relation = ?"
        for path, end in index.rows(sql, [relation]):
            if end not in known:
                broken += 1
                document = index.library.document(path)
                near = set(known.values()) - {document.item.id} if broken <= MOST_HINTS else ()
                hint = did_you_mean(end, near)
                written = [name for name in getattr(document.item, field) if key(name) == end]
                if written:
                    line = document.header.line(document.label(field))
                    yield Problem(path, line, f'{verb} "{written[0]}", which is no {noun}.{hint}')
                else:
                    yield _loose_mention(document, end)


def _loose_mention(document: Document, end: str) -> Problem:
    """Prose may name a paper card that is not in the library, so this is only a remark."""
    body = document.item.body
    start = next((link.start for link in links_in(body) if key(link.id) == end), None)
    line = document.header.line("title")
    if start is not None:
        line = document.body_line + body.count("\n", 0, start)
    return Problem(document.path, line, f'mentions "{end}", which is not in the library.', False)


def _cycles(index: Index) -> Iterator[Problem]:
    for cycle in cycles(index):
        document = index.library.document(str(cycle[0].path))
        yield Problem(document.path, document.header.line("requires"), describe_cycle(cycle))


def _clashes(index: Index) -> Iterator[Problem]:
    for name in methods():
        for path, item_id in index.rows("SELECT path, id FROM items WHERE key = ?", [name]):
            advice = f"Give it another: kb mv {item_id} NEW-ID"
            yield Problem(path, 1, f'has the id of the method "{name}". {advice}')


def _unknown_drills(index: Index) -> Iterator[Problem]:
    for path, name in index.rows("SELECT path, drill FROM items WHERE drill != ''"):
        if name not in drills():
            document = index.library.document(path)
            hint = did_you_mean(name, drills()) or f" There are: {', '.join(drills())}."
            message = f'names the drill "{name}", which kb does not have.{hint}'
            yield Problem(path, document.header.line("drill"), message)


def _orphans(index: Index) -> Iterator[Problem]:
    rows = index.rows(
        "SELECT key, sum(reviews), ifnull((SELECT path FROM events WHERE key = s.key), 'reviews')"
        " FROM schedules s WHERE key NOT IN (SELECT key FROM items WHERE type = 'card')"
        " AND reviews GROUP BY key"
    )
    broken = {key(Path(problem.path).stem) for problem in index.problems() if problem.serious}
    for name, reviews, path in (row for row in rows if row[0] not in broken):
        message = (
            f'"{name}" has history (reviews: {reviews}) but no card. Restore its file, or if it '
            f"has another id now: kb mv {name} THAT-ID"
        )
        yield Problem(path, 1, message, serious=False)


def _future_grades(index: Index) -> Iterator[Problem]:
    """A wrong clock or a slip in --at holds a card's memory still until that day comes."""
    latest = date.today() + timedelta(2)  # another clone may be that far ahead by its time zone
    rows = index.rows(
        "SELECT key, path, json_extract(line, '$.id') FROM events"
        " WHERE kind = 'grade' AND json_extract(line, '$.day') > ?",
        [latest.isoformat()],
    )
    reviews = Reviews(index)
    kept = {
        event.id: event for name in {row[0] for row in rows} for event in standing(reviews.of(name))
    }
    by_file: dict[str, list[Event]] = {}
    for _, path, event_id in rows:
        if event_id in kept:
            by_file.setdefault(path, []).append(kept[event_id])
    for path, events in by_file.items():
        last = max(events, key=lambda event: event.day)
        message = (
            f'holds grades in the future ({len(events):,}), the last for "{last.card}" on '
            f"{last.day}. If this computer's clock is right, correct the line with {last.id}."
        )
        yield Problem(path, 1, message, serious=False)


def run_snippets(snippets: list[Snippet], folder: Path, timeout: float) -> Iterator[Problem | None]:
    """Run each snippet in turn, and give its failure or None."""
    for snippet in snippets:
        with Run(snippet, cwd=folder, timeout=timeout) as run:
            for _ in run.output():
                pass
        yield run.failure
