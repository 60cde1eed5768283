"""The syntax tree as a Cypher query for the keys of one library's items."""

from collections.abc import Callable

from kb.model import split_cloze
from kb.query import values
from kb.query.search import wants_methods
from kb.query.syntax import Group, Node, Not, Term, Years

# Lucene splits words unlike SQLite, and the history of reviews and reading stays on
# the user's computer.
LOCAL_FIELDS = ("text", "is", "read", "concept")
ITEM_LINKS = ("LINKS_TO", "CITES", "FROM", "REQUIRES", "MENTIONS", "RUNS", "DESCRIBED_IN")


class Statement:
    """Cypher in which the user's text appears only as parameters.

    `resolve` gives the `Found.unit` of the items that match a term of LOCAL_FIELDS.
    """

    def __init__(self, tree: Node, library: str, resolve: Callable[[Term], list[str]]) -> None:
        self.parameters: dict[str, object] = {"library": library}
        self.resolve = resolve
        self.lists: list[str] = []
        condition = self._node(tree)
        kinds = "n:Source OR n:Card" + (" OR n:Method" if wants_methods(tree) else "")
        self.cypher = "\n".join(
            [
                *self.lists,
                f"MATCH (n:Kb {{library: $library}}) WHERE n.key IS NOT NULL AND ({kinds})",
                "UNWIND coalesce([c IN n.clozes | n.key + '#c' + c], [n.key]) AS unit WITH *",
                # Inside CASE, the planner does not try each way to arrange the terms.
                f"WHERE CASE WHEN {condition} THEN true ELSE false END RETURN unit",
            ]
        )

    def bind(self, value: object) -> str:
        name = f"p{len(self.parameters)}"
        self.parameters[name] = value
        return f"${name}"

    def _like(self, text: str, patterns: list[str]) -> str:
        return f"({text} =~ {self.bind('(?s)' + '|'.join(map(values.as_regex, patterns)))})"

    def _node(self, node: Node) -> str:
        match node:
            case Group(joiner, parts):
                return f"({f' {joiner} '.join(map(self._node, parts)) or 'true'})"
            case Not(part):
                return f"(NOT {self._node(part)})"
            case Years(low, high):
                return f"({self.bind(low)} <= coalesce(n.year, -1) <= {self.bind(high)})"
            case Term(field, _) if field in LOCAL_FIELDS:
                return f"(unit IN {self.bind(self.resolve(node))})"
            case Term("type", "source"):
                return "(n:Source)"
            case Term("type", value):
                return self._like("n.type", [value])
            case Term("id", value):
                return self._like("unit" if "#" in value else "n.key", values.id_patterns(value))
            case Term(field, value):
                return f"({getattr(self, f'_{field}')(value)})"

    def _tag(self, value: str) -> str:
        tag = self._like("t.key", values.tag_patterns(value))
        return (
            f"EXISTS {{ (n)-[:TAGGED]->(t) WHERE {tag} }} OR n:Card AND EXISTS {{"
            f" (n)-[:FROM|MENTIONS|RUNS]->(subject)-[:TAGGED]->(t) WHERE {tag}"
            f" AND NOT subject:Card AND NOT t.key IN {self.bind(values.READING_STATES)} }}"
        )

    def _author(self, value: str) -> str:
        name = "' ' + substring(a.key, 7) + ' '"
        words = (self._like(name, [pattern]) for pattern in values.author_patterns(value))
        return f"EXISTS {{ (n)-[:WRITTEN_BY]->(a) WHERE {' AND '.join(words)} }}"

    def _status(self, value: str) -> str:
        return f"coalesce(n.status, '') =~ {self.bind(values.status_regex(value))}"

    def _named(self, value: str) -> str:
        """The keys that an id or a citation key names. The server holds no citation keys."""
        units = self.resolve(Term("named", value))
        return self.bind(sorted({split_cloze(unit)[0] for unit in units}))

    def _from(self, value: str) -> str:
        return f"EXISTS {{ (n)-[:FROM]->(s) WHERE s.key IN {self._named(value)} }}"

    def _method(self, value: str) -> str:
        methods = self.bind(sorted(self.resolve(Term("called", value))))
        return f"n.key IN {methods} OR {self._around_methods(methods)}"

    def _around_methods(self, methods: str) -> str:
        return (
            f"EXISTS {{ (n)-[:MENTIONS|RUNS]->(m) WHERE m.key IN {methods} }}"
            f" OR EXISTS {{ (n)<-[:DESCRIBED_IN]-(m) WHERE m.key IN {methods} }}"
        )

    def _near(self, value: str) -> str:
        keys = self._named(value)
        centre = f"c.key IN {keys}"
        # Edges that others drew on the server are no part of the library.
        link = f"-[:{'|'.join(ITEM_LINKS)}]-"
        methods = f"methods{len(self.lists)}"
        self.lists.append(
            "CALL () { MATCH (m:Kb {library: $library}) WHERE m.key STARTS WITH 'method:'"
            f" AND EXISTS {{ (m){link}(c) WHERE {centre} }} RETURN collect(m.key) AS {methods} }}"
        )
        return (
            f"NOT n.key IN {keys} AND"
            f" (EXISTS {{ (n){link}(c) WHERE {centre} }} OR {self._around_methods(methods)})"
        )
