"""The one door to a library, for Python programs and every front end.

Each subject has a module, and `KnowledgeBase` combines them. Each call sees the files as they are
now. Every command loads these modules, so a method imports what it needs inside itself.
"""

from kb.api.editing import Editing
from kb.api.graph import Graph
from kb.api.handle import clock
from kb.api.markdown import formula_as_text, parse_markdown
from kb.api.reviewing import Reviewing
from kb.api.running import Running

__all__ = ["KnowledgeBase", "clock", "formula_as_text", "parse_markdown"]


class KnowledgeBase(Editing, Graph, Reviewing, Running):
    """The library in `folder`; by default the one that the `kb` command would use here."""
