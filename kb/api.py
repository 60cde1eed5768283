"""A library as Python programs and the CLI use it. Each call sees the files as they are now."""

from collections.abc import Iterable
from datetime import date, datetime
from os import PathLike, fspath
from typing import TYPE_CHECKING

from kb.errors import KbError, Problem, UsageError
from kb.index import Index
from kb.library.locate import locate
from kb.model import Event, Item, join_cloze, key, split_cloze
from kb.query import search
from kb.query.search import Found
from kb.schedule import standing, study_day

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    import networkx
    import pandas
    import rdflib

    from kb.graph.elements import Elements
    from kb.graph.gaps import Gap
    from kb.graph.neo4j.reading import Rows
    from kb.graph.neo4j.server import Server
    from kb.graph.neo4j.sync import Synced
    from kb.graph.path import Hop
    from kb.graph.plan import Lesson
    from kb.graph.related import Related
    from kb.graph.topics import Topic
    from kb.library.add_paper import Added
    from kb.library.holdings import Holdings
    from kb.library.merge import Progress, Report
    from kb.markup.sections import Sections
    from kb.review.optimize import Fit
    from kb.review.sitting import Sitting
    from kb.review.stats import Stats


Id = str | int


def _texts(values: Id | Iterable[Id]) -> tuple[str, ...]:
    return (str(values),) if isinstance(values, Id) else tuple(map(str, values))


def clock(at: datetime | date | str | None = None) -> datetime:
    """Now, or `at`, in this computer's time zone: study days turn by local time.

    A date alone means noon, since its midnight still counts towards the day before.
    """
    if at is not None and not isinstance(at, datetime):
        try:
            at = datetime.fromisoformat(f"{at}T12:00" if len(str(at)) == 10 else str(at))
        except ValueError:
            raise UsageError(f'"{at}" is no time. Write it like 2026-03-01T18:30.') from None
    if at and not 1970 < at.year < 3000:
        raise UsageError(f"The year {at.year} is out of range.")
    return (at or datetime.now()).astimezone()


class KnowledgeBase:
    """The library in `folder`; by default the one that the `kb` command would use here."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.library, self.created = locate(folder)
        self.index = Index(self.library)

    def query(self, *expression: str) -> list[Found]:
        """The items that match, as `kb query` lists them."""
        self.index.refresh()
        tree = search.read_expression(self.index, expression)
        return search.search(self.index, tree, self.today())

    def frame(self, *expression: str) -> "pandas.DataFrame":
        """The same items as a DataFrame, indexed by id, with `due` in UTC."""
        import pandas

        table = pandas.DataFrame(self.query(*expression), columns=Found._fields)
        table["due"] = pandas.to_datetime(table["due"], utc=True, format="ISO8601")
        types = {
            "year": "Int64",
            "stability": float,
            "reviews": int,
            "idea": bool,
            "suspended": bool,
            "lapses": int,
            "runnable": bool,
        }
        return table.astype(types).drop(columns=["key", "clozes"]).set_index("id")

    def bibliography(self, *expression: str) -> list[Item]:
        """The sources that match, with all their fields and a `citekey` that no other has."""
        from kb.library.citing import cited

        keys = [found.key for found in self.query(*expression)]
        with self._holdings() as holdings:
            return cited(holdings, keys)

    def elements(self, *expression: str) -> "Elements":
        """The whole graph, or the matching items with their tags, authors and methods."""
        from kb.graph.elements import elements, part

        if expression:
            items = self.query(*expression)  # which refreshes the index
            return part(elements(self.index), items)
        self.index.refresh()
        return elements(self.index)

    def graph(self, *expression: str) -> "networkx.MultiDiGraph":
        """The same elements in NetworkX."""
        from kb.graph.network import to_networkx

        return to_networkx(self.elements(*expression))

    def rdf(self, *expression: str) -> "rdflib.Graph":
        """The same elements as triples."""
        from kb.graph.rdf import to_rdf

        return to_rdf(self.index, self.elements(*expression))

    def sparql(self, query: str) -> "rdflib.query.Result":
        """Ask the triples. Unlike rdflib's own `query`, this never reaches the network."""
        from kb.graph.sparql import run_sparql

        return run_sparql(self.rdf(), query)

    def neo4j_sync(self, server: "Server | None" = None, *, history: bool = False) -> "Synced":
        """Bring the server's copy up to date. By default, the server that NEO4J_URI names."""
        from kb.graph.neo4j.sync import sync

        return sync(self.index, server, history=history)

    def neo4j_query(self, *expression: str, server: "Server | None" = None) -> list[Found]:
        """The same items as `query`, found by the server."""
        from kb.graph.neo4j.search import search as search_server

        return search_server(self.index, expression, clock(), server)

    def cypher(self, query: str, server: "Server | None" = None) -> "Rows":
        """The rows of a read-only Cypher query."""
        from kb.graph.neo4j.reading import run_cypher

        return run_cypher(self.library, query, server)

    def related(self, item_id: Id, limit: int = 10) -> "list[Related]":
        """The nearest sources and cards by personalised PageRank, each with the reason."""
        from kb.graph.related import related

        return related(self.index, self._linked(item_id), limit)

    def path(self, start_id: Id, end_id: Id) -> "list[Hop]":
        """How two items connect; empty if they do not."""
        from kb.graph.path import path

        return path(self.index, self._linked(start_id), self.get(end_id))

    def plan(self, item_id: Id) -> "list[Lesson]":
        """What to learn, prerequisites first, for a card or for the cards of a source."""
        from kb.graph.plan import plan

        return plan(self.index, self._linked(item_id), self.today())

    def topics(self) -> "list[Topic]":
        """The graph's communities, largest first."""
        from kb.graph.topics import topics

        self.index.refresh()
        return topics(self.index)

    def gaps(self, *expression: str) -> "list[Gap]":
        """What is unfinished among the items that match."""
        from kb.graph.gaps import gaps

        return gaps(self.index, self.query(*expression))

    def _linked(self, item_id: Id) -> Found:
        """An item, for work that follows links, which any file may hold."""
        self.index.refresh()
        return search.lookup(self.index, str(item_id))

    def get(self, item_id: Id) -> Found:
        """One item or method, by id."""
        self.index.refresh(only=split_cloze(key(str(item_id)))[0])
        return search.lookup(self.index, str(item_id))

    def sections(self, card_id: Id) -> "Sections":
        """A card's question, answer, notes and snippet."""
        from kb.markup.sections import split_card

        card = self.get(card_id)
        if card.type != "card" or card.path is None:
            raise KbError(f"{card.id} is a {card.type}, not a card.")
        document = self.library.document(card.path)
        return split_card(document.item.body, card.path, document.body_line)

    def history(self, card_id: Id) -> list[Event]:
        """A card's events, oldest first, without those that were undone."""
        from kb.index.reviews import Reviews

        card = self.get(card_id)
        events = standing(Reviews(self.index).of(card.key))
        slots = [card.cloze] if card.cloze else card.clozes or [1]
        return [event for event in events if event.slot in slots or event.kind in ("add", "move")]

    def due(self, *expression: str) -> list[Found]:
        """Today's queue, in order."""
        return self.sitting(*expression).waiting

    def sitting(self, *expression: str, practice: bool = False) -> "Sitting":
        """Today's queue, to be worked through; for `practice`, every card, and nothing recorded."""
        from kb.review.queue import Day
        from kb.review.sitting import Sitting

        self.index.refresh()
        among = search.read_expression(self.index, expression)
        return Sitting(Day(self.index, clock()), among, practice)

    def grade(self, card_id: Id, grade: str, at: datetime | date | str | None = None) -> Found:
        """Record again, hard, good or easy, and return the card with its new schedule."""
        from kb.review import grading

        with self.library.lock():
            event = grading.grade(self.index, str(card_id), grade, clock(at), at is not None)
            return self.get(join_cloze(event.card, event.cloze))

    def suspend(self, *card_ids: Id) -> list[Found]:
        """Keep cards out of review, and return those that were in it."""
        from kb.review.grading import set_suspended

        return set_suspended(self.index, _texts(card_ids), True, clock())

    def resume(self, *card_ids: Id) -> list[Found]:
        """Put suspended cards back, with the schedule that they had, and return them."""
        from kb.review.grading import set_suspended

        return set_suspended(self.index, _texts(card_ids), False, clock())

    def undo(self) -> Event:
        """Take back this clone's last grade, and return it."""
        from kb.review import grading

        return grading.undo(self.index, clock())

    def stats(self, *expression: str) -> "Stats":
        """The figures of `kb stats`, for the cards that match."""
        from kb.review.stats import stats

        self.index.refresh()
        return stats(self.index, expression, self.today())

    def optimize(self, *, dry_run: bool = False) -> "Fit":
        """Fit FSRS to the earlier reviews, and adopt the fit if it predicts the later better."""
        from kb.review.optimize import optimize

        self.index.refresh()
        return optimize(self.index, dry_run)

    def add_card(
        self,
        title: str = "",
        question: str = "",
        answer: str = "",
        *,
        id: Id = "",
        tags: Id | Iterable[Id] = (),
        sources: Id | Iterable[Id] = (),
        requires: Id | Iterable[Id] = (),
    ) -> str:
        """Write a new card, and return its id."""
        from kb.library.add import add, card_body

        card = Item(
            str(id), "card", " ".join((title or question).split()), body=card_body(question, answer)
        )
        linked = card._replace(
            tags=_texts(tags), sources=_texts(sources), requires=_texts(requires)
        )
        with self._holdings() as holdings:
            return add(holdings, linked, keep_title=bool(title))

    def add_paper(self, text: str, *, tags: Iterable[str] = (), offline: bool = False) -> "Added":
        """Add a source by title, URL, DOI or arXiv id. The last two are looked up online."""
        from kb.library.add_paper import add_paper

        return add_paper(self._holdings, text, _texts(tags), offline)

    def import_files(
        self,
        *paths: str | PathLike[str],
        dry_run: bool = False,
        kind: str = "",
        progress: "Progress | None" = None,
    ) -> "Report":
        """Merge outside files or folders into the library; with none, those imported before."""
        from kb.library.merge import import_files

        with self._holdings() as holdings:
            return import_files(holdings, [fspath(path) for path in paths], dry_run, kind, progress)

    def move(self, old: Id, new: Id) -> int:
        """Change an id, with its links and history. Returns how many files' links followed."""
        from kb.library.move import move

        with self._holdings() as holdings:
            return move(holdings, str(old), str(new))

    def _holdings(self) -> "AbstractContextManager[Holdings]":
        from kb.index.register import holdings

        return holdings(self.index)

    def check(self) -> list[Problem]:
        """What is wrong with the files, links and history. No code is run."""
        from kb.check import problems

        self.index.refresh()
        return problems(self.index)

    def today(self) -> date:
        """The current study day."""
        return study_day(clock(), self.index.settings.day_starts_at)
