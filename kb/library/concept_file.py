"""A concept's file: its name, other names and broader concepts, above any notes."""

import re
from pathlib import PurePosixPath

from kb.formats.conflicts import refuse_conflict
from kb.markup.front_matter import join_front_matter, split_front_matter
from kb.markup.header import Header
from kb.model import Concept

KEYS = ("title", "aliases", "broader")


class ConceptFile:
    """The parsed text of the file at `path`, whose name is the concept's id."""

    def __init__(self, text: str, path: str) -> None:
        self.line_end = "\r\n" if "\r\n" in text else "\n"
        text = re.sub("\r\n?", "\n", text)
        refuse_conflict(text, path)
        source, self.body, line, _ = split_front_matter(text, path, strict=True)
        self.header = header = Header(source, path, line)
        stem, heading = PurePosixPath(path).stem, re.match(r"\s*# +(\S.*)", self.body)
        title = header.text("title") or (heading[1].strip() if heading else stem)
        aliases = header.texts("aliases") + header.texts("alias")
        self.concept = Concept(stem, title, aliases, header.texts("broader"), path)

    def saying(self, concept: Concept) -> str:
        """The file's text once it says `concept`. Notes, unknown keys and comments stay."""
        changes = {
            name: getattr(concept, name)
            for name in KEYS
            if getattr(concept, name) != getattr(self.concept, name) or not self.header.nodes
        }
        if "aliases" in changes and "alias" in self.header:
            changes["alias"] = ()
        text = join_front_matter(self.header.changed(changes, KEYS), self.body)
        return text.replace("\n", self.line_end)
